package learn_test

import (
	"testing"

	"github.com/websift/websift/internal/syntax"
)

func TestListsOfValues(t *testing.T) {
	const frame = `<ul class=menu><li>Home<li>About</ul>%s<footer><ul><li>Terms</ul></footer>`
	runScenarios(t, []scenario{{
		name: "from the first items", pages: one(fill(frame, `<ul class=tags><li>a1<li>b1<li>c1</ul>`)), examples: one(`{"tags":["a1","b1"]}`),
		unseen: fill(frame, `<ul class=tags><li>w<li>x<li>y<li>z</ul>`), want: `{"tags":["w","x","y","z"]}`,
	}, {
		name: "from one item", pages: one(fill(frame, `<div class=tags><a>a1</a><a>b1</a></div>`)), examples: one(`{"tags":["a1"]}`),
		unseen: fill(frame, `<div class=tags><a>x</a><a>y</a><a>z</a></div>`), want: `{"tags":["x","y","z"]}`,
	}, {
		name: "in groups on another page", pages: one(fill(frame, `<div class=needs><ul><li>salt<li>egg</ul></div>`)), examples: one(`{"needs":["salt","egg"]}`),
		unseen: fill(frame, `<div class=needs><h4>Dough</h4><ul><li>rye</ul><h4>Top</h4><ul><li>fig<li>nut</ul></div>`), want: `{"needs":["rye","fig","nut"]}`,
	}, {
		name:     "in several bodies of a table",
		pages:    one(`<table><thead><tr><th>Town</thead><tbody><tr><td>Leeds<tr><td>Hull<tr><td>York</tbody><tbody><tr><td>Ely</tbody></table>`),
		examples: one(`{"town":["Leeds","Hull"]}`),
		unseen:   `<table><thead><tr><th>Town</thead><tbody><tr><td>Bath</tbody><tbody><tr><td>Ripon</tbody></table>`, want: `{"town":["Bath","Ripon"]}`,
	}, {
		name:     "after a label",
		pages:    one(`<p><b>Stars:</b> <a>Ann</a>, <a>Bo</a></p><p><b>Crew:</b> <a>Cy</a></p>`),
		examples: one(`{"stars":["Ann","Bo"]}`),
		unseen:   `<p><b>Crew:</b> <a>Di</a></p><p><b>Stars:</b> <a>Ed</a>, <a>Flo</a>, <a>Gus</a></p><p><a>More</a></p>`, want: `{"stars":["Ed","Flo","Gus"]}`,
	}, {
		name: "lines", pages: one(`<h1>Soup</h1><p class=needs>1 leek<br><b>2</b> eggs<br>salt</p><p>Boil.</p>`), examples: one(`{"needs":["1 leek","2 eggs"]}`),
		unseen: `<h1>Pie</h1><p class=needs>flour<br>3 <i>red</i> plums</p><p>Bake.</p>`, want: `{"needs":["flour","3 red plums"]}`,
	}, {
		name: "attributes", pages: one(`<img src=logo.png><div class=gallery><img src=1.jpg><img src=2.jpg></div>`), examples: one(`{"photos":["1.jpg","2.jpg"]}`),
		unseen: `<img src=logo.png><div class=gallery><img src=7.jpg></div>`, want: `{"photos":["https://site.example/a/7.jpg"]}`,
	}, {
		name:     "first of each block",
		pages:    one(`<div class=hit><a>A1</a><a>more</a></div><div class=hit><a>B1</a><a>less</a></div><div class=hit><a>C1</a></div>`),
		examples: one(`{"heads":["A1","B1","C1"]}`),
		unseen:   `<div class=hit><a>X</a><a>also</a></div><div class=hit><a>Y</a></div>`, want: `{"heads":["X","Y"]}`,
	}, {
		name:     "items over two tags",
		pages:    one(`<dl class=needs><dt>2<dd>eggs<dt>1 cup<dd>milk</dl>`),
		examples: one(`{"needs":["2 eggs","1 cup milk"]}`),
		unseen:   `<dl class=needs><dt>3<dd>figs<dt>some<dd>salt<dt>1<dd>lime</dl>`, want: `{"needs":["3 figs","some salt","1 lime"]}`,
	}, {
		name:     "items of two kinds",
		pages:    one(`<div class=box><a><b>rice</b><i>buy</i></a><p>salt</p><a><b>oil</b><i>buy now</i></a><p>leek</p><p>egg</p></div>`),
		examples: one(`{"needs":["rice","salt","oil","leek","egg"]}`),
		unseen:   `<div class=box><p>fig</p><a><b>rye</b><i>order</i></a></div>`, want: `{"needs":["fig","rye"]}`,
	}, {
		name:     "the heading outlives the markup",
		pages:    one(`<h2>Ingredients</h2><div class=ingredients><ul><li>salt<li>egg</ul></div><h2>Steps</h2><ul><li>Boil</ul>`),
		examples: one(`{"ingredients":["salt","egg"]}`),
		unseen:   `<h3>Pie ingredients</h3><ul><li>fig<li>rye</ul><h3>Steps</h3><ul><li>Bake</ul>`, want: `{"ingredients":["fig","rye"]}`,
	}, {
		name: "absent", pages: one(fill(frame, `<h1>A</h1><ul class=tags><li>a1<li>b1</ul>`)), examples: one(`{"title":"A","tags":["a1","b1"]}`),
		unseen: fill(frame, `<h1>B</h1>`), want: `{"title":"B","tags":[]}`,
	}})
}

func TestRows(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "table with a header",
		pages:    one(`<table id=t><tr><th>Item<th>Left<th>Bin<tr><td>Nut<td>4<td>A<tr><td>Bolt<td>4<td>B<tr><td>Pin<td>9<td>C</table>`),
		examples: one(`{"stock":[{"item":"Nut","bin":"A"},{"item":"Bolt","bin":"B"}]}`),
		unseen:   `<table id=t><tr><th>Item<th>Left<th>Bin<tr><td>Cog<td><td>D<tr><td>Rod<td>1<td></table>`,
		want:     `{"stock":[{"item":"Cog","bin":"D"},{"item":"Rod","bin":null}]}`,
	}, {
		name:     "from one row",
		pages:    one(`<main><div class=card><h3>Pan</h3><p class=cost>9</p></div><div class=card><h3>Pot</h3><p class=cost>12</p></div></main>`),
		examples: one(`{"wares":[{"name":"Pan","cost":9}]}`),
		unseen:   `<main><div class=card><h3>Cup</h3></div><div class=card><h3>Jug</h3><p class=cost>5</p></div></main>`,
		want:     `{"wares":[{"name":"Cup","cost":null},{"name":"Jug","cost":5}]}`,
	}, {
		name:     "from one row of a wider table",
		pages:    one(`<table class=t><tr><td>Nut</td><td>A</td><td>4</td><td>new</td></tr><tr><td>Pin</td><td>C</td><td>9</td><td>old</td></tr></table>`),
		examples: one(`{"stock":[{"item":"Nut","bin":"A"}]}`),
		unseen:   `<table class=t><tr><td>Cog</td><td>D</td><td>1</td><td>new</td></tr></table>`, want: `{"stock":[{"item":"Cog","bin":"D"}]}`,
	}, {
		name:     "a lone pair of siblings",
		pages:    one(`<dl class=faq><dt>Why?</dt><dd>Because.</dd><dt>When?</dt><dd>Soon.</dd></dl>`),
		examples: one(`{"faq":[{"q":"Why?","a":"Because."}]}`),
		unseen:   `<dl class=faq><dt>Who?</dt><dd>Us.</dd><dt>How?</dt><dd>Thus.</dd></dl>`, want: `{"faq":[{"q":"Who?","a":"Us."},{"q":"How?","a":"Thus."}]}`,
	}, {
		name: "past the first row of a grid",
		pages: one(`<table id=shelf><tr><td class=ware><b>Pan</b><i>9</i><td class=ware><b>Pot</b><i>7</i>` +
			`<tr><td class=ware><b>Cup</b><i>2</i><td class=ware><b>Jug</b><i>5</i></table>`),
		examples: one(`{"w":[{"n":"Pan","c":"9"},{"n":"Pot","c":"7"}]}`),
		unseen:   `<table id=shelf><tr><td class=ware><b>Tin</b><i>1</i><tr><td class=ware><b>Lid</b><i>3</i></table>`,
		want:     `{"w":[{"n":"Tin","c":"1"},{"n":"Lid","c":"3"}]}`,
	}, {
		name:     "on the item's own tag",
		pages:    one(`<div class=pager><a href=/1>One</a><a href=/2>Two</a></div>`),
		examples: one(`{"links":[{"url":"/1","text":"One"},{"url":"/2","text":"Two"}]}`),
		unseen:   `<div class=pager><a href=/7>Seven</a></div>`, want: `{"links":[{"url":"https://site.example/7","text":"Seven"}]}`,
	}, {
		name:     "over sibling tags",
		pages:    one(`<dl class=faq><dt>Why?</dt><dd>Because.</dd><dt>When?</dt><dd>Soon.</dd></dl>`),
		examples: one(`{"faq":[{"q":"Why?","a":"Because."},{"q":"When?","a":"Soon."}]}`),
		unseen:   `<dl class=faq><dt>Who?</dt><dt>How?</dt><dd>Thus.</dd></dl>`, want: `{"faq":[{"q":"Who?","a":null},{"q":"How?","a":"Thus."}]}`,
	}, {
		name: "over sibling rows",
		pages: one(`<table><tr class=story><td><a>Tides</a></td></tr><tr class=meta><td><i>12</i></td></tr><tr class=gap></tr>` +
			`<tr class=story><td><a>Moons</a></td></tr><tr class=meta><td><i>7</i></td></tr></table>`),
		examples: one(`{"news":[{"title":"Tides","votes":"12"},{"title":"Moons","votes":"7"}]}`),
		unseen:   `<table><tr class=story><td><a>Ads</a></td></tr><tr class=story><td><a>Suns</a></td></tr><tr class=meta><td><i>3</i></td></tr></table>`,
		want:     `{"news":[{"title":"Ads","votes":null},{"title":"Suns","votes":"3"}]}`,
	}, {
		name:     "a tag and the text after it",
		pages:    one(`<p class=cast><b>Ann</b> as Queen<br><b>Bo</b> as Fool<br></p>`),
		examples: one(`{"cast":[{"actor":"Ann","role":"Queen"},{"actor":"Bo","role":"Fool"}]}`),
		unseen:   `<p class=cast><b>Cy</b> as Old King<br></p>`, want: `{"cast":[{"actor":"Cy","role":"Old King"}]}`,
	}, {
		name:     "in one text",
		pages:    one(`<ul class=cast><li>Ann - Queen<li>Bo Lind - Fool</ul>`),
		examples: one(`{"cast":[{"actor":"Ann","role":"Queen"},{"actor":"Bo Lind","role":"Fool"}]}`),
		unseen:   `<ul class=cast><li>Cy Ray-Oak - Old King</ul>`, want: `{"cast":[{"actor":"Cy Ray-Oak","role":"Old King"}]}`,
	}, {
		name:     "nested",
		pages:    one(`<section class=disc><h2>One</h2><ol><li>a1<li>b1</ol></section><section class=disc><h2>Two</h2><ol><li>c1</ol></section>`),
		examples: one(`{"discs":[{"name":"One","tracks":["a1","b1"]},{"name":"Two","tracks":["c1"]}]}`),
		unseen:   `<section class=disc><h2>X</h2></section><section class=disc><h2>Y</h2><ol><li>p<li>q<li>r</ol></section>`,
		want:     `{"discs":[{"name":"X","tracks":[]},{"name":"Y","tracks":["p","q","r"]}]}`,
	}, {
		name:     "keys from the page",
		pages:    one(`<table class=specs><tr><th>Width:<td>3 m<tr><th>Height:<td>2 m<tr><th>Mass:<td>9 t</table>`),
		examples: one(`{"specs":{"Width":"3 m","Height":"2 m"}}`),
		unseen:   `<table class=specs><tr><th>Depth:<td>1 m<tr><th>Width:<td>4 m</table>`, want: `{"specs":{"Depth":"1 m","Width":"4 m"}}`,
	}, {
		name:     "typed in the page's language",
		pages:    one(`<html lang=de><ul class=l><li><b>Rad</b><i>1.200</i><li><b>Helm</b><i>45</i></ul>`),
		examples: one(`{"l":[{"was":"Rad","zahl":1200},{"was":"Helm","zahl":45}]}`),
		options:  keep("l.zahl", syntax.Binding{Type: "int"}),
		unseen:   `<html lang=de><ul class=l><li><b>Zelt</b><i>2.500</i></ul>`, want: `{"l":[{"was":"Zelt","zahl":2500}]}`,
	}})
}
