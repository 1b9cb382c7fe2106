package induce

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRecordsOfOnePage(t *testing.T) {
	const menu = `<ul class=links><li><a href=/1>Home</a><li><a href=/2>Shop</a><li><a href=/3>Help</a><li><a href=/4>Jobs</a><li><a href=/5>Blog</a></ul>`
	for _, c := range []struct{ name, page, want string }{{
		name: "cards, one without a price",
		page: menu + `<div>` + each(`<div class=card><img src={1}.png><h3><a href=/{1}>{2}</a></h3>{3}<span class=maker>{4}</span></div>`,
			"k¦Copper kettle¦<b class=price>$5</b>¦Ostra", "t¦Wide toaster¦¦Pell", "w¦Wire whisk¦<b class=price>$9</b>¦Varn") + `</div>`,
		want: `{"items":[{"title":"Copper kettle","price":"$5","maker":"Ostra","image":"k.png","url":"/k"},` +
			`{"title":"Wide toaster","price":null,"maker":"Pell","image":"t.png","url":"/t"},` +
			`{"title":"Wire whisk","price":"$9","maker":"Varn","image":"w.png","url":"/w"}]}`,
	}, {
		name: "a table with a header and an empty cell",
		page: `<table><thead><tr><th>Town</th><th>Area (km²)</th></tr></thead><tbody>` +
			each(`<tr><td>{1}</td><td>{2}</td></tr>`, "Leeds¦551", "Hull¦", "York¦272") + `</tbody></table>`,
		want: `{"items":[{"town":"Leeds","area_km²":"551"},{"town":"Hull","area_km²":null},{"town":"York","area_km²":"272"}]}`,
	}, {
		name: "a column with a header and no values",
		page: `<table><tr><th>Town<th>Note<th>River<tr><td>Leeds<td><td>Aire<tr><td>York<td><td>Ouse</table>`,
		want: `{"items":[{"town":"Leeds","note":null,"river":"Aire"},{"town":"York","note":null,"river":"Ouse"}]}`,
	}, {
		name: "a table of two rows",
		page: `<table><tr><th>Town<th>River<tr><td>Leeds<td>Aire<tr><td>York<td>Ouse</table>`,
		want: `{"items":[{"town":"Leeds","river":"Aire"},{"town":"York","river":"Ouse"}]}`,
	}, {
		name: "a title row and a header of plain cells",
		page: `<table><tr><td colspan=2>Towns</td></tr><tr><td><b>Town</b></td><td><b>River</b></td></tr>` +
			each(`<tr><td>{1}</td><td>{2}</td></tr>`, "Leeds¦Aire", "Hull¦Humber", "York¦Ouse") + `</table>`,
		want: `{"items":[{"town":"Leeds","river":"Aire"},{"town":"Hull","river":"Humber"},{"town":"York","river":"Ouse"}]}`,
	}, {
		name: "a table with no header",
		page: `<table>` + each(`<tr><td>{1}</td><td>{2}</td><td>{3}</td></tr>`, "Leeds¦1207¦$5", "Hull¦¦$6", "York¦71¦$7") + `</table>`,
		want: `{"items":[{"title":"Leeds","number":"1207","price":"$5"},{"title":"Hull","number":null,"price":"$6"},{"title":"York","number":"71","price":"$7"}]}`,
	}, {
		name: "rows that start with a header cell",
		page: `<table><tr><th>Town</th><th>River</th><th>Gates</th></tr>` +
			each(`<tr><th>{1}</th><td>{2}</td><td>{3}</td></tr>`, "Leeds¦Aire¦0", "Hull¦Humber¦1", "York¦Ouse¦4") + `</table>`,
		want: `{"items":[{"town":"Leeds","river":"Aire","gates":"0"},{"town":"Hull","river":"Humber","gates":"1"},{"town":"York","river":"Ouse","gates":"4"}]}`,
	}, {
		name: "a cell that spans rows",
		page: `<table><tr><th>River</th><th>Town</th></tr><tr><td rowspan=2>Ouse</td><td>York</td></tr><tr><td>Selby</td></tr>
			<tr><td>Aire</td><td>Leeds</td></tr></table>`,
		want: `{"items":[{"river":"Ouse","town":"York"},{"river":"Ouse","town":"Selby"},{"river":"Aire","town":"Leeds"}]}`,
	}, {
		name: "a header of two rows",
		page: `<table><tr><th rowspan=2>Town</th><th colspan=2>Rain</th><th colspan=2>Sun</th></tr><tr><th>May</th><th>June</th><th>May</th><th>June</th></tr>` +
			each(`<tr><td>{1}</td><td>{2}</td><td>{3}</td><td>{4}</td><td>{5}</td></tr>`, "Leeds¦1¦2¦3¦4", "Hull¦5¦6¦7¦8") + `</table>`,
		want: `{"items":[{"town":"Leeds","rain_may":"1","rain_june":"2","sun_may":"3","sun_june":"4"},` +
			`{"town":"Hull","rain_may":"5","rain_june":"6","sun_may":"7","sun_june":"8"}]}`,
	}, {
		name: "records over sibling rows, one without its second",
		page: `<table>` + each(`<tr class=story><td><a href=/{1}>{1}</a></td></tr>{2}`,
			"Floods¦<tr><td><span class=score>12</span></td></tr>", "Harvest¦", "Comets¦<tr><td><span class=score>7</span></td></tr>",
			"Tides¦<tr><td><span class=score>40</span></td></tr>") + `</table>`,
		want: `{"items":[{"title":"Floods","url":"/Floods","score":"12"},{"title":"Harvest","url":"/Harvest","score":null},` +
			`{"title":"Comets","url":"/Comets","score":"7"},{"title":"Tides","url":"/Tides","score":"40"}]}`,
	}, {
		name: "plain rows that take turns",
		page: `<table>` + each(`<tr><td><b>{1}</b></td><td><i>{2}</i></td></tr><tr><td colspan=2>{3}</td></tr>`,
			"Kettle¦$5¦It boils", "Toaster¦$8¦It browns", "Whisk¦$9¦It beats") + `</table>`,
		want: `{"items":[{"title":"Kettle","price":"$5","text":"It boils"},{"title":"Toaster","price":"$8","text":"It browns"},` +
			`{"title":"Whisk","price":"$9","text":"It beats"}]}`,
	}, {
		name: "headings and paragraphs side by side",
		page: `<main>` + each(`<h3>{1}</h3><p class=date>{2}</p><p>{3}</p>`, "Floods¦2 May 2020¦Wet", "Harvest¦9 June 2021¦Dry", "Comets¦1 July 2022¦Far") + `</main>`,
		want: `{"items":[{"title":"Floods","date":"2 May 2020","text":"Wet"},{"title":"Harvest","date":"9 June 2021","text":"Dry"},` +
			`{"title":"Comets","date":"1 July 2022","text":"Far"}]}`,
	}, {
		name: "a grid of rows",
		page: `<div>` + each(`<div class=row><div class=tile><h4>{1}</h4><i>{2}</i></div><div class=tile><h4>{3}</h4><i>{4}</i></div></div>`,
			"Ash¦$1¦Birch¦$2", "Cedar¦$3¦Elm¦$4", "Fir¦$5¦Oak¦$6") + `</div>`,
		want: `{"items":[{"title":"Ash","price":"$1"},{"title":"Birch","price":"$2"},{"title":"Cedar","price":"$3"},` +
			`{"title":"Elm","price":"$4"},{"title":"Fir","price":"$5"},{"title":"Oak","price":"$6"}]}`,
	}, {
		name: "a grid of two table rows",
		page: `<table>` + each(`<tr><td><h4>{1}</h4><i>$1</i></td><td><h4>{2}</h4><i>$2</i></td><td><h4>{3}</h4><i>$3</i></td></tr>`,
			"Ash¦Birch¦Cedar", "Elm¦Fir¦Oak") + `</table>`,
		want: `{"items":[{"title":"Ash","price":"$1"},{"title":"Birch","price":"$2"},{"title":"Cedar","price":"$3"},` +
			`{"title":"Elm","price":"$1"},{"title":"Fir","price":"$2"},{"title":"Oak","price":"$3"}]}`,
	}, {
		name: "a plain list",
		page: `<h1>Trees</h1><ul><li>Ash<li>Birch<li>Cedar</ul>`,
		want: `{"items":["Ash","Birch","Cedar"]}`,
	}, {
		name: "a page about one thing gives its labelled values",
		page: `<h1>Kettle</h1><table><tr><th>Maker</th><td>Ostra</td></tr><tr><th>Town</th><td>Leeds</td></tr></table><p>Colour: red</p>`,
		want: `{"title":"Kettle","maker":"Ostra","town":"Leeds","colour":"red"}`,
	}} {
		t.Run(c.name, func(t *testing.T) { learnFrom(t, Options{}, c.page).expect(t, c.page, c.want) })
	}
}

func TestRelatedItemDoesNotLendItsPrice(t *testing.T) {
	paths, _ := filepath.Glob("../../../examples/shop/*.html")
	products, _ := filepath.Glob("../../../examples/shop/products/*.html")
	var pages []string
	for _, path := range append(paths, products...) {
		html, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, string(html))
	}
	l := learnFrom(t, Options{}, pages...)
	if price, _ := l.fields(t, pages[len(paths)]).Get("price"); price != "£42.00" {
		t.Errorf("the spade costs %v\n%s", price, l.text)
	}
}
