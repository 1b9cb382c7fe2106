package induce

import "testing"

const (
	townHeader = `<tr><th>Town</th><th>Area</th><th>River</th></tr>`
	townRows   = `<tr><td>Leeds</td><td>551</td><td>Aire</td></tr><tr><td>York</td><td>272</td><td>Ouse</td></tr><tr><td>Bath</td><td>29</td><td>Avon</td></tr>`
	towns      = `{"town":"Leeds","area":"551","river":"Aire"},{"town":"York","area":"272","river":"Ouse"},{"town":"Bath","area":"29","river":"Avon"}`
	elyRow     = `<tr><td>Ely</td><td>59</td><td>Cam</td></tr>`
	ely        = `{"town":"Ely","area":"59","river":"Cam"}`
)

func TestOddRowsInAndPastTheSample(t *testing.T) {
	regular := learnFrom(t, Options{}, `<table>`+townHeader+townRows+`</table>`)
	for _, c := range []struct{ name, row, want string }{
		{"short", `<tr><td>Ely</td><td>59</td></tr>`, `,{"town":"Ely","area":"59","river":null}`},
		{"one cell", `<tr><td>Ely</td></tr>`, `,{"town":"Ely","area":null,"river":null}`},
		{"spanning", `<tr><td colspan=2>Ely</td><td>Cam</td></tr>`, `,{"town":"Ely","area":"Ely","river":"Cam"}`},
		{"a title", `<tr><td colspan=3>Fens</td></tr>` + elyRow, "," + ely},
		{"the header again", townHeader + elyRow, "," + ely},
	} {
		t.Run(c.name, func(t *testing.T) {
			page, want := `<table>`+townHeader+townRows+c.row+`</table>`, `{"items":[`+towns+c.want+`]}`
			learnFrom(t, Options{}, page).expect(t, page, want)
			regular.expect(t, page, want)
			if n := regular.Unread([]byte(page), regular.fields(t, page)); n != 0 {
				t.Errorf("%d rows are reported as unread", n)
			}
		})
	}
}

func TestTablesOfOnePage(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{{
		name: "a row headed by another tag",
		page: `<table>` + townHeader + townRows + `<tr><th>Ely</th><td>59</td><td>Cam</td></tr></table>`,
		want: towns + "," + ely,
	}, {
		name: "several bodies",
		page: `<table><thead>` + townHeader + `</thead><tbody>` + townRows + `</tbody><tbody>` + elyRow + `</tbody></table>`,
		want: towns + "," + ely,
	}, {
		name: "plain cells in thead",
		page: `<table><thead><tr><td>Town</td><td>Area</td><td>River</td></tr></thead><tbody>` + townRows + `</tbody></table>`,
		want: towns,
	}, {
		name: "two tables with one header",
		page: `<h2>North</h2><table>` + townHeader + townRows + `</table><h2>East</h2><table>` + townHeader + elyRow + `</table>`,
		want: towns + "," + ely,
	}, {
		name: "plain header rows with spans",
		page: `<table><tr><td rowspan=2>Town</td><td colspan=2>Rain</td></tr><tr><td>2020</td><td>2021</td></tr>` +
			each(`<tr><td>{1}</td><td>{2}</td><td>{3}</td></tr>`, "Leeds¦1¦2", "Hull¦3¦4") + `</table>`,
		want: `{"town":"Leeds","rain_2020":"1","rain_2021":"2"},{"town":"Hull","rain_2020":"3","rain_2021":"4"}`,
	}, {
		name: "a row of units",
		page: `<table><tr><td>Town</td><td>Area</td></tr><tr><td></td><td>km</td></tr>` +
			each(`<tr><td>{1}</td><td>{2}</td></tr>`, "Leeds¦551", "York¦272") + `</table>`,
		want: `{"town":"Leeds","area_km":"551"},{"town":"York","area_km":"272"}`,
	}, {
		name: "a first row of words is data",
		page: `<table><tr><td>Town</td><td>Area</td></tr>` + each(`<tr><td>{1}</td><td>{2}</td></tr>`, "Ely¦unknown", "Leeds¦551", "York¦272") + `</table>`,
		want: `{"town":"Ely","area":"unknown"},{"town":"Leeds","area":"551"},{"town":"York","area":"272"}`,
	}} {
		t.Run(c.name, func(t *testing.T) { learnFrom(t, Options{}, c.page).expect(t, c.page, `{"items":[`+c.want+`]}`) })
	}
}

func TestItemsThatGiveNoRecordAreCounted(t *testing.T) {
	cards := each(`<li><h3>{1}</h3><b class=price>{2}</b></li>`, "Kettle¦$5", "Whisk¦$6", "Sieve¦$7")
	for _, c := range [][2]string{
		{`<ul>` + cards + `</ul>`, `<ul>` + cards + `<li>Sold out</li><li></li></ul>`},
		{`<table>` + townHeader + townRows + `</table>`, `<table>` + townHeader + townRows + `<tr><th>Ely</th><td>59</td></tr></table>`},
	} {
		l := learnFrom(t, Options{}, c[0])
		for want, page := range c {
			if got := l.Unread([]byte(page), l.fields(t, page)); got != want {
				t.Errorf("%d unread, want %d, in %s", got, want, page)
			}
		}
	}
}
