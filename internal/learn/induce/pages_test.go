package induce

import (
	"strings"
	"testing"
)

// Each case learns from its pages and states the whole record of the last, or of an unseen one.
func TestFieldsOfSimilarPages(t *testing.T) {
	for _, c := range []struct {
		name   string
		pages  []string
		unseen string
		want   string
	}{{
		name: "a missing row does not take its neighbour's value",
		pages: fill(`<h1>{1}</h1><table>{2}<tr><td>Colour</td><td>{3}</td></tr></table>`,
			"Kettle¦<tr><td>Weight</td><td>light</td></tr>¦red", "Toaster¦<tr><td>Weight</td><td>heavy</td></tr>¦blue",
			"Whisk¦<tr><td>Weight</td><td>slight</td></tr>¦grey", "Ladle¦¦green"),
		want: `{"title":"Ladle","weight":null,"colour":"green"}`,
	}, {
		name: "an empty value does not take the next label",
		pages: fill(`<h1>{1}</h1><p><b>Maker:</b> {2}<br><b>Town:</b> {3}</p>`,
			"Kettle¦Ostra¦Leeds", "Toaster¦Pell¦Hull", "Whisk¦Varn¦York"),
		unseen: `<h1>Ladle</h1><p><b>Maker:</b> <br><b>Town:</b> Bath</p>`,
		want:   `{"title":"Ladle","maker":null,"town":"Bath"}`,
	}, {
		name: "rows in another order",
		pages: fill(`<h1>{1}</h1><dl>{2}</dl>`,
			"Kettle¦<dt>Maker<dd>Ostra<dt>Town<dd>Leeds", "Toaster¦<dt>Maker<dd>Pell<dt>Town<dd>Hull", "Whisk¦<dt>Town<dd>York<dt>Maker<dd>Varn"),
		want: `{"title":"Whisk","maker":"Varn","town":"York"}`,
	}, {
		name: "labels in any script",
		pages: fill(`<h1>{1}</h1><ul><li><span>Режиссёр:</span> {2}</li><li><span>価格：</span>{3}</li><li>Année de sortie : {4}</li></ul>`,
			"Один¦Анна¦300円¦1999", "Два¦Борис¦450円¦2004", "Три¦Вера¦1200円¦2011"),
		want: `{"title":"Три","режиссёр":"Вера","価格":"1200","année_de_sortie":"2011"}`,
	}, {
		name: "labels and units inside a run of text",
		pages: fill(`<h1>{1}</h1><p>Height: {2} cm | Team: {3}</p><p>{4} reviews</p>`,
			"Ash¦181¦Owls¦12", "Birch¦175¦Foxes, West¦7", "Cedar¦190¦Hares¦31"),
		want: `{"title":"Cedar","height":"190","team":"Hares","reviews":"31"}`,
	}, {
		name:   "a value in another unit stays whole",
		pages:  fill(`<h1>{1}</h1><p><b>Weight:</b> {2}</p>`, "Ash¦12 kg", "Birch¦7 kg", "Cedar¦31 kg"),
		unseen: `<h1>Twig</h1><p><b>Weight:</b> 300 g</p>`,
		want:   `{"title":"Twig","weight":"300 g"}`,
	}, {
		name: "names from itemprop, classes and headers",
		pages: fill(`<h1>{1}</h1><span itemprop=dateCreated>{2}</span><div class="col-6 listPrice">{3}</div>
			<table><tr><th>Rooms<th>Floor<tr><td>{4}<td>{5}</table>`,
			"Mill¦spring¦£5¦2¦top", "Barn¦autumn¦£8¦3¦ground", "Loft¦winter¦£9¦7¦second"),
		want: `{"title":"Loft","date_created":"winter","list_price":"£9","rooms":"7","floor":"second"}`,
	}, {
		name: "one or several values after a label",
		pages: fill(`<h1>{1}</h1><div>{2}</div><div><b>Town:</b> <a>{3}</a></div>`,
			"Kettle¦<b>Makers:</b> <a>Ostra</a>, <a>Pell</a>¦Leeds", "Toaster¦<b>Makers:</b> <a>Varn</a> and <a>Quill</a>¦Hull",
			"Whisk¦<b>Maker:</b> <a>Rudd</a>¦York"),
		want: `{"title":"Whisk","makers":["Rudd"],"town":"York"}`,
	}, {
		name: "one label under several headings",
		pages: fill(`<h1>{1}</h1><h2>Area:</h2><p>{2}</p><h2>Coast:</h2><p><i>total:</i> {3}</p>`,
			"Ys¦<i>total:</i> vast¦long", "Mu¦<i>total:</i> tiny¦short", "Oz¦<i>total:</i> fair¦none"),
		unseen: `<h1>Ur</h1><h2>Area:</h2><p></p><h2>Coast:</h2><p><i>total:</i> rocky</p>`,
		want:   `{"title":"Ur","area_total":null,"coast_total":"rocky"}`,
	}, {
		name: "alternative markup for one value",
		pages: fill(`<h1>{1}</h1><dl><dt>Maker</dt><dd>{2}</dd></dl>`,
			"Kettle¦<a>Ostra</a>", "Toaster¦Pell", "Whisk¦<i>Varn</i>"),
		want: `{"title":"Whisk","maker":"Varn"}`,
	}, {
		name: "a sentence with links is one value",
		pages: fill(`<h1>{1}</h1><p class=summary>{2} <a>More</a></p>`,
			"Kettle¦It boils <a>water</a> faster than any other that we have tried.", "Toaster¦It browns bread.",
			"Whisk¦A cook beats <i>eggs</i> and <a>cream</a> with it until they stand up."),
		want: `{"title":"Whisk","summary":"A cook beats eggs and cream with it until they stand up."}`,
	}, {
		name: "free writing is one value, whatever its markup",
		pages: fill(`<h1>{1}</h1><div class=about><h2>About</h2>{2}</div>`,
			"Mill¦<p>"+long("wheel")+"</p><p>Note:</p><p>"+long("race")+"</p>", "Barn¦"+long("hay")+"<br><br>"+long("owl")+"<ul><li>dry</ul>",
			"Loft¦<p>"+long("beam")+"</p><p>"+long("dust")+"</p>"),
		unseen: `<h1>Shed</h1><div class=about><h2>About</h2>Small.<p>Has <b>tools</b>.</div><p>Elsewhere</p>`,
		want:   `{"title":"Shed","about":"Small. Has tools."}`,
	}, {
		name: "a phone number after any number of lines",
		pages: fill(`<h1>{1}</h1><div id=contact>{2}<br>{3}</div>`,
			"Mill¦1 Race Lane<br>Leeds¦(555) 010-2001", "Barn¦Hull¦(555) 010-2002", "Loft¦Top floor<br>3 Dock Road<br>York¦(555) 010-2003"),
		want: `{"title":"Loft","contact":["Top floor","3 Dock Road","York","(555) 010-2003"],"phone":"(555) 010-2003"}`,
	}, {
		name: "noise and copies are left out",
		pages: fill(`<title>{1} | Shop</title><script>t="{2}"</script><nav><a>Next: {3}</a></nav><div class=advert>{3} is great</div>
			<h1>{1}</h1><p class=price>{4}</p><h2>Reviews of {1}</h2><span class=price-again>{4}</span><span class=trace>{2}</span>
			<footer>Made in {5} ms</footer>`,
			"Kettle¦a8f3k2j9d0s7h4g1x5¦Soap¦$5¦11", "Toaster¦b7e2l1k8c9r6g3f0y4¦Tea¦$8¦14", "Whisk¦c6d1m0l7b8q5f2e9z3¦Jam¦$9¦12"),
		want: `{"title":"Whisk","price":"$9"}`,
	}, {
		name: "a page with no classes or labels",
		pages: fill(`<title>{1}</title><table><tr><td><font>{1}</font></td></tr><tr><td>{2}</td><td>{3}</td></tr></table>`,
			"Kettle¦boils¦$5", "Toaster¦browns¦$8", "Whisk¦beats¦$9"),
		want: `{"title":"Whisk","text":"beats","price":"$9"}`,
	}, {
		name: "lists nest",
		pages: fill(`<h1>{1}</h1><h2>Menu</h2><div>{2}</div>`,
			"Mill¦"+courses("Soups¦<li>Leek<li>Pea<li>Miso", "Pies¦<li>Pork<li>Plum", "Teas¦<li>Mint"),
			"Barn¦"+courses("Fish¦<li>Cod<li>Eel", "Buns¦<li>Iced<li>Bath<li>Bao", "Ices¦<li>Lime<li>Fig"),
			"Loft¦"+courses("Nuts¦<li>Pecan", "Ales¦<li>Pale<li>Mild")),
		want: `{"title":"Loft","menu":[{"title":"Nuts","dishes":["Pecan"]},{"title":"Ales","dishes":["Pale","Mild"]}]}`,
	}} {
		t.Run(c.name, func(t *testing.T) {
			if c.unseen == "" {
				c.unseen = c.pages[len(c.pages)-1]
			}
			learnFrom(t, Options{}, c.pages...).expect(t, c.unseen, c.want)
		})
	}
}

func courses(rows ...string) string {
	return each(`<section class=course><h3>{1}</h3><ul class=dishes>{2}</ul></section>`, rows...)
}

func long(word string) string { return strings.Repeat(word+" and ", 15) + word }
