package learn_test

import (
	"testing"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/syntax"
)

func TestValuesAreFoundAsTyped(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "entities, spaces and quotes", pages: one(`<h1>Tom &amp;  Tib&rsquo;s&nbsp;Day</h1>`), examples: one(`{"title":"tom & tib's day"}`),
		unseen: `<h1>Night</h1>`, want: `{"title":"Night"}`,
	}, {
		name: "copied from the source", pages: one(`<h1>Salt &amp; Ash</h1>`), examples: one(`{"title":"Salt &amp; Ash"}`),
		unseen: `<h1>Night</h1>`, want: `{"title":"Night"}`,
	}, {
		name: "fraction", pages: one(`<p class=dose>½ cup</p>`), examples: one(`{"dose":"1/2 cup"}`),
		unseen: `<p class=dose>2 cups</p>`, want: `{"dose":"2 cups"}`,
	}, {
		name: "across inline tags", pages: one(`<p>Menu</p><p class=lead><b>Fr</b>ance is <i>large</i></p>`), examples: one(`{"lead":"France is large"}`),
		unseen: `<p>Menu</p><p class=lead>Peru is high</p>`, want: `{"lead":"Peru is high"}`,
	}, {
		name: "spaces that markup leaves", pages: one(`<p class=cost><sup>$</sup> 12 <sup>.99</sup></p>`), examples: one(`{"cost":"$12.99"}`),
		unseen: `<p class=cost><sup>$</sup> 7 <sup>.50</sup></p>`, want: `{"cost":"$7.50"}`,
	}, {
		name: "parts of a text", pages: one(`<h1>Metropolis (1927)</h1>`), examples: one(`{"title":"Metropolis","year":"1927"}`),
		unseen: `<h1>The Last Laugh (1924)</h1>`, want: `{"title":"The Last Laugh","year":"1924"}`,
	}, {
		name: "label in the same text", pages: one(`<p>Colour: red</p><p>Weight: 3 kg</p>`), examples: one(`{"weight":"3 kg"}`),
		unseen: `<p>Size: L</p><p>Colour: blue</p><p>Weight: 12.5 kg</p>`, want: `{"weight":"12.5 kg"}`,
	}, {
		name: "unit after", pages: one(`<p>by Ann</p><p>312 pages</p>`), examples: one(`{"pages":"312"}`),
		unseen: `<p>New!</p><p>by Bo</p><p>96 pages</p>`, want: `{"pages":"96"}`,
	}, {
		name: "attribute", pages: one(`<meta name=a content=b><meta itemprop=sku content=K-17><h1>Pan</h1>`), examples: one(`{"sku":"K-17"}`),
		unseen: `<meta itemprop=sku content=Z-2>`, want: `{"sku":"Z-2"}`,
	}, {
		name: "resolved address", pages: one(`<img src=logo.png><img class=poster src="../p/1.jpg">`), examples: one(`{"poster":"https://site.example/p/1.jpg"}`),
		unseen: `<img src=logo.png><img class=poster src="/p/2.jpg">`, want: `{"poster":"https://site.example/p/2.jpg"}`,
	}, {
		name: "address as written", pages: one(`<a href=/>Home</a><a rel=next href="2.html">More</a>`), examples: one(`{"next":"2.html"}`),
		unseen: `<a href=/>Home</a><a rel=next href="3.html">More</a>`, want: `{"next":"https://site.example/a/3.html"}`,
	}, {
		name:     "in a script",
		pages:    one(`<script>var a=1</script><script type="application/ld+json">{"name":"Pan","gtin":"4006381","x":"y"}</script>`),
		examples: one(`{"gtin":"4006381"}`),
		unseen:   `<script type="application/ld+json">{"gtin":"777","name":"Pot"}</script>`, want: `{"gtin":"777"}`,
	}, {
		name: "no spaces between words", pages: one(`<p>監督：山田太郎</p><p>上映時間：95分</p>`), examples: one(`{"監督":"山田太郎","時間":"95"}`),
		unseen: `<p>原作：無</p><p>監督：佐藤花子</p><p>上映時間：120分</p>`, want: `{"監督":"佐藤花子","時間":"120"}`,
	}, {
		name: "line of an address", pages: one(`<address>1 Quay St<br>Port Ember<br>555-0101</address>`), examples: one(`{"town":"Port Ember"}`),
		unseen: `<address>9 Hill Rd<br>Low Fen<br>555-0199</address>`, want: `{"town":"Low Fen"}`,
	}, {
		name: "over a line break", pages: one(`<p><b>Address:</b> 1 Quay St<br>Port Ember</p><p>Other</p>`), examples: one(`{"address":"1 Quay St Port Ember"}`),
		unseen: `<p><b>Address:</b> Flat 2<br>9 Hill Rd<br>Low Fen</p><p>Other</p>`, want: `{"address":"Flat 2 9 Hill Rd Low Fen"}`,
	}})
}

func TestFieldsAreIndependent(t *testing.T) {
	const facts = `<h1>%s</h1><table><tr><th>Born<td>%s<tr><th>Died<td>%s<tr><th>Home<td>%s</table>`
	learned := scenario{pages: one(fill(facts, "Ada", "1815", "1852", "London")), examples: one(`{"name":"Ada","died":"1852","home":"London"}`)}
	var all []scenario
	for _, c := range [][3]string{
		{"row missing", `<h1>Bo</h1><table><tr><th>Born<td>1990<tr><th>Home<td>Oslo</table>`, `{"name":"Bo","died":null,"home":"Oslo"}`},
		{"cell empty", fill(facts, "Bo", "1990", "", "Oslo"), `{"name":"Bo","died":null,"home":"Oslo"}`},
		{"cell missing", `<h1>Bo</h1><table><tr><th>Died<tr><th>Home<td>Oslo</table>`, `{"name":"Bo","died":null,"home":"Oslo"}`},
		{"rows swapped", `<table><tr><th>Home<td>Oslo<tr><th>Died<td>2001</table>`, `{"name":null,"died":"2001","home":"Oslo"}`},
	} {
		learned.name, learned.unseen, learned.want = c[0], c[1], c[2]
		all = append(all, learned)
	}
	runScenarios(t, all)
}

func TestAnchorsAreChosenToLast(t *testing.T) {
	const menu = `<nav><a>Lisbon</a><a>Porto</a><a>Faro</a></nav><div class=box><em>%s</em></div>`
	runScenarios(t, []scenario{{
		name: "not a generated class", pages: one(`<div class=facts><i>x</i><b class="css-1x9k2q">Teal</b></div>`), examples: one(`{"colour":"Teal"}`),
		unseen: `<b>Sale</b><div class=facts><i>y</i><b class="css-77ab3z">Rust</b></div>`, want: `{"colour":"Rust"}`,
	}, {
		name:     "not another field's value",
		pages:    one(`<div class=credits><b>Ann Vale</b><i>Editor</i></div>`),
		examples: one(`{"who":"Ann Vale","job":"Editor"}`),
		unseen:   `<div class=credits><b>Bo Lind</b><i>Grip</i></div>`, want: `{"who":"Bo Lind","job":"Grip"}`,
	}, {
		name: "not an attribute that holds the value", pages: one(`<p class=by><a class=writer-ann-vale>Ann Vale</a></p>`), examples: one(`{"writer":"Ann Vale"}`),
		unseen: `<p class=by><a class=writer-bo>Bo</a></p>`, want: `{"writer":"Bo"}`,
	}, {
		name: "not the menu, which unlabelled pages show to be fixed", pages: []string{fill(menu, "Lisbon"), fill(menu, "Faro"), fill(menu, "Porto")},
		examples: one(`{"city":"Lisbon"}`), unseen: fill(menu, "Braga"), want: `{"city":"Braga"}`,
	}, {
		name:     "null rules out a near miss",
		pages:    []string{`<s class=price>9</s><b class=price>7</b>`, `<b class=price>5</b>`},
		examples: []string{`{"was":"9"}`, `{"was":null}`},
		unseen:   `<b class=price>4</b>`, want: `no match`,
	}, {
		name:     "two layouts",
		pages:    []string{`<span id=deal>7.00</span>`, `<p>Our price:</p><b>5.25</b>`},
		examples: []string{`{"price":"7.00"}`, `{"price":"5.25"}`},
		unseen:   `<b>Hi</b><p>Our price:</p><b>1.10</b>`, want: `{"price":"1.10"}`,
	}, {
		name:     "a fallback",
		pages:    []string{`<meta itemprop=sku content=A1><p><b>SKU:</b> A1</p>`, `<meta itemprop=sku content=B2><p><b>SKU:</b> B2</p>`},
		examples: []string{`{"sku":"A1"}`, `{"sku":"B2"}`},
		unseen:   `<meta itemprop=sku content=C3>`, want: `{"sku":"C3"}`,
	}, {
		name: "a label in the plural", pages: one(`<p><b>Director:</b><a>Ann</a></p>`), examples: one(`{"director":"Ann"}`),
		unseen: `<p><b>Directors:</b><a>Bo</a>, <a>Cy</a></p>`, want: `{"director":"Bo"}`,
	}})
}

func keep(path string, b syntax.Binding) learn.Options {
	return learn.Options{Keep: map[string]syntax.Binding{path: b}}
}

func TestConversions(t *testing.T) {
	runScenarios(t, []scenario{{
		name: "number", pages: one(`<p class=votes>12,500 votes</p>`), examples: one(`{"votes":12500}`),
		unseen: `<p class=votes>1,000,001 votes</p>`, want: `{"votes":1000001}`,
	}, {
		name: "exponent", pages: one(`<p class=votes>12,500 votes</p>`), examples: one(`{"votes":1.25e4}`),
		unseen: `<p class=votes>3 votes</p>`, want: `{"votes":3}`,
	}, {
		name: "second number of a text", pages: one(`<p class=score>8.5 from 120 reviews</p>`), examples: one(`{"reviews":120}`),
		unseen: `<p class=score>7 from 31 reviews</p>`, want: `{"reviews":31}`,
	}, {
		name: "price", pages: one(`<html lang=de><p class=p>1.299,00 €</p>`), examples: one(`{"price":{"amount":"1299","currency":"EUR"}}`),
		unseen: `<html lang=de><p class=p>4,50 €</p>`, want: `{"price":{"amount":"4.50","currency":"EUR"}}`,
	}, {
		name: "raised cents", pages: one(`<p class=p>$19<sup>99</sup></p>`), examples: one(`{"price":{"amount":"19.99","currency":null}}`),
		unseen: `<p class=p>€5<sup>25</sup></p>`, want: `{"price":{"amount":"5.25","currency":"EUR"}}`,
	}, {
		name: "the example settles a date's order", pages: one(`<p class=day>03/04/2021</p>`), examples: one(`{"day":"2021-04-03"}`),
		options: keep("day", syntax.Binding{Type: "date"}), unseen: `<p class=day>05/06/2022</p>`, want: `{"day":"2022-06-05"}`,
	}, {
		name: "a date as the page spells it", pages: one(`<p class=day>3 April 2021</p>`), examples: one(`{"day":"3 April 2021"}`),
		options: keep("day", syntax.Binding{Type: "date"}), unseen: `<p class=day>5 June 2022</p>`, want: `{"day":"2022-06-05"}`,
	}, {
		name: "a kept substitution", pages: one(`<p class=code>12 34 56</p>`), examples: one(`{"code":"12-34-56"}`),
		options: keep("code", syntax.Binding{Sub: "s/ /-/g"}), unseen: `<p class=code>7 8</p>`, want: `{"code":"7-8"}`,
	}, {
		name: "an expression that no longer fits", pages: one(`<p class=year>1927</p>`), examples: one(`{"year":1927}`),
		options: keep("year", syntax.Binding{Regex: `\((\d+)\)`, Type: "int"}), unseen: `<p class=year>1931</p>`, want: `{"year":1931}`,
	}, {
		name: "markup", pages: one(`<div class=body><p>A <b>bold</b> plan</p></div>`), examples: one(`{"body":"<p>A <b>bold</b> plan</p>"}`),
		options: keep("body", syntax.Binding{Type: "html"}), unseen: `<div class=body><p>x</p><p>y</p></div>`, want: `{"body":"<p>x</p><p>y</p>"}`,
	}})
}

func TestStaleExamples(t *testing.T) {
	const offer = `<b class=now>%d</b><ul class=history><li>%d<li>%d</ul>`
	runScenarios(t, []scenario{{
		name:     "changed values",
		pages:    []string{fill(offer, 10, 1, 2), fill(offer, 20, 3, 4), fill(offer, 30, 5, 6), fill(offer, 45, 7, 40), fill(offer, 55, 8, 9)},
		examples: []string{`{"v":"10"}`, `{"v":"20"}`, `{"v":"30"}`, `{"v":"40"}`, `{"v":"50"}`},
		options:  learn.Options{Stale: true}, unseen: fill(offer, 60, 11, 12), want: `{"v":"60"}`,
	}})
}

func TestAWordCutsOnlyAsAWord(t *testing.T) {
	runScenarios(t, []scenario{{
		name:     "at",
		pages:    []string{`<h1>Pastry Chef at Orrery Labs</h1>`, `<h1>Senior Site Surveyor at Acme</h1>`},
		examples: []string{`{"job":"Pastry Chef","firm":"Orrery Labs"}`, `{"job":"Senior Site Surveyor","firm":"Acme"}`},
		unseen:   `<h1>Data attendant at Northwind Mills</h1>`, want: `{"job":"Data attendant","firm":"Northwind Mills"}`,
	}})
}
