package studio

import (
	"fmt"
	"strings"
	"testing"
)

func TestClickMakesNamedTypedField(t *testing.T) {
	d := open(t, films(t)[:3], "")
	d.clicks(0, "The Salt Cartographer", "14 March 1987", "$4,200,000", "12,480", "Portugal")
	d.hasFields("title released budget votes country")
	d.has("title", "The Salt Cartographer|Night Train to Orsk Minor|Marmalade & Thunder")
	d.has("released", "1987-03-14|1962-11-02|2009-06-26")
	d.has("votes", "12480|3915|48202")

	if r := d.clicks(1, "Night Train to Orsk Minor"); r.Field != "title" || r.Fresh {
		t.Errorf("a click on a field's value gave %+v", r)
	}
}

func TestSelectedPartOfText(t *testing.T) {
	d := open(t, pagesOf("<p class=size>Weighs 12 kg boxed</p>", "<p class=size>Weighs 7 kg boxed</p>"), "")
	a := d.clickOn(0, "Weighs 12 kg boxed")
	a.Part = "12"
	d.has(d.must(a).Field, "12|7")
}

func TestTwoItemsMakeList(t *testing.T) {
	pages := pagesOf(shelf("Kettle $20.00", "Whisk $4.50", "Ladle $6.00", "Sieve $9.00"), shelf("Grater $7.00", "Pan $31.00"))
	const names, prices = "Kettle,Whisk,Ladle,Sieve|Grater,Pan", "20.00 USD,4.50 USD,6.00 USD,9.00 USD|7.00 USD,31.00 USD"
	for name, texts := range map[string][]string{
		"two names, then a price":    {"Kettle", "Whisk", "$20.00"},
		"items that are not first":   {"Sieve", "Whisk", "$6.00"},
		"a whole item, then another": {"Kettle", "$20.00", "Whisk"},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, pages, "")
			d.clicks(0, texts...)
			d.hasFields("goods goods.heading goods.price")
			d.has("goods.heading", names)
			d.has("goods.price", prices)

			d.must(action{Op: "rename", Path: "goods.heading", Text: "name"})
			d.accept(d.detail(0).Offers["goods.name"], "Add link")
			d.has("goods.link", "/p/kettle,/p/whisk,/p/ladle,/p/sieve|/p/grater,/p/pan")
			d.has("goods.name", names)
			d.has("goods.price", prices)
		})
	}

	t.Run("unless the user objects", func(t *testing.T) {
		d := open(t, pages, "")
		d.accept(d.clicks(0, "Kettle", "Whisk").Offers, "Make it a field")
		d.has("heading", "Kettle|Grater")
		d.has("heading_2", "Whisk|Pan")
		d.must(action{Op: "undo"})
		d.hasFields("heading")
	})
}

func TestTwoOddRowsMeanAllRows(t *testing.T) {
	d := open(t, pagesOf(`<table><tr><th>Town<th>Size<tr class=odd><td>Arle<td>5<tr class=even><td>Brig<td>7<tr class=odd><td>Cusk<td>9</table>`), "")
	d.clicks(0, "Arle", "Cusk", "7")
	d.has("items.town", "Arle,Brig,Cusk")
	d.has("items.size", "5,7,9")
}

func TestClickAddsMissedRows(t *testing.T) {
	d := open(t, pagesOf(strings.Replace(shelf("Kettle $20.00", "Whisk $4.50", "Ladle $6.00", "Sieve $9.00"), "class=tile", `class="tile new"`, 2)),
		"<sift:each name=goods><li match:class=new><h3><variable name=name inner></h3><img><p><variable name=price></sift:each>")
	d.clicks(0, "Ladle")
	d.has("goods.name", "Kettle,Whisk,Ladle,Sieve")
	d.has("goods.price", "$20.00,$4.50,$6.00,$9.00")
}

func TestItemOfAnotherDesignIsOffered(t *testing.T) {
	d := open(t, pagesOf(`<ul class=towns><li><b>Arle</b><li><b>Brig</b><li><span><i>Cusk</i></span><li><b>Dorn</b></ul>`), "")
	list := d.clicks(0, "Arle", "Brig").Field
	d.accept(d.clicks(0, "Cusk").Offers, "Add it to "+list)
	d.hasFields(list)
	d.has(list, "Arle,Brig,Cusk,Dorn")
}

func TestLeaveItemOut(t *testing.T) {
	const advert = `<ul class=tags><li class=promoted>Buy now</li>`
	d := open(t, pagesOf(advert+`<li class=tag>red<li class=tag>green<li class=tag>blue</ul>`, advert+`<li class=tag>pink<li class=tag>grey</ul>`),
		`<segment><ul><sift:within><sift:each><li><variable name=tags inner></sift:each></sift:within></segment>`)
	d.must(action{Op: "drop", Path: "tags", Item: 0})
	d.has("tags", "red,green,blue|pink,grey")
	d.refuses(action{Op: "drop", Path: "tags", Item: 3}, "no item 4")
}

func TestLeaveOutOneOfTwoEqualTexts(t *testing.T) {
	d := open(t, pagesOf(`<div><b>Director:</b><a>Ilse</a></div><div><b>Writer:</b><a>Ilse</a></div><div><b>Star:</b><a>Odo</a></div>`),
		`<sift:each><a><variable name=people></sift:each>`)
	d.must(action{Op: "drop", Path: "people", Item: 1})
	d.has("people", "Ilse,Odo")
	if marks := d.detail(0).Marks; marks[0].From > 6 {
		t.Errorf("the director was left out: %+v", marks)
	}
}

func TestCorrection(t *testing.T) {
	facts := func(rows ...string) string {
		return "<dl><dt>" + strings.ReplaceAll(strings.Join(rows, "</dd><dt>"), "=", "</dt><dd>") + "</dd></dl>"
	}
	pages := pagesOf(facts("Author=Ines", "Pages=90"), facts("Series=Tides", "Author=Odo", "Pages=120"),
		facts("Series=Moss", "Author=Pia"), facts("Author=Quill", "Pages=77"))
	const first = `<segment><dd><variable name=author></segment>`

	t.Run("of a wrong value", func(t *testing.T) {
		d := open(t, pages, first)
		likewise := d.offered(d.corrects(1, "author", "Odo").Offers, "Correct the others")
		d.has("author", "Ines|Odo|Moss|Quill")
		d.accept(d.asks(likewise, "from “Moss” to “Pia”"), "Change these too")
		d.has("author", "Ines|Odo|Pia|Quill")
	})
	t.Run("of a field that is wrong everywhere", func(t *testing.T) {
		d := open(t, pages, first)
		likewise := d.offered(d.asks(d.correction(0, "author", "90"), "would also change"), "Correct the others")
		d.accept(d.asks(likewise, "on 3 of 4 pages"), "Change these too")
		d.has("author", "90|120||77")
	})
	t.Run("of a gap keeps the other pages and the type", func(t *testing.T) {
		d := open(t, pagesOf("<b class=cost>$5.00</b>", "<h2>Sale</h2><em class=offer>$3.00</em>", "<b class=cost>$8.00</b>"),
			`<segment><b match:class=cost><variable name=cost type=price></segment>`)
		d.corrects(1, "cost", "$3.00")
		d.has("cost", "5.00 USD|3.00 USD|8.00 USD")
	})
	t.Run("of a value that should be absent", func(t *testing.T) {
		d := open(t, append(pages[1:3:3], pages[0], pages[3]), `<segment><dd><variable name=series></segment>`)
		d.accept(d.asks(action{Op: "absent", Page: 2, Path: "series"}, "remove 1 cell, series on 4.html"), "Change these too")
		d.has("series", "Tides|Moss||")
	})
	t.Run("of a cell", func(t *testing.T) {
		d := open(t, pagesOf(shelf("Kettle $20.00", "Whisk $4.50", "Ladle $6.00"), strings.ReplaceAll(shelf("Pan $31.00", "Pot $8.00"), "p class=price", "p class=sale")), "")
		d.clicks(0, "Kettle", "Whisk", "$20.00")
		d.corrects(1, "goods.price", "$8.00")
		d.has("goods.price", "20.00 USD,4.50 USD,6.00 USD|31.00 USD,8.00 USD")
	})
}

func TestCorrectionOfWholeColumn(t *testing.T) {
	sale := strings.ReplaceAll(shelf("Kettle $20.00", "Whisk $4.00", "Ladle $6.00"), "0</p>", "0</p><p class=stock>N left</p>")
	for _, n := range []string{"3", "8", "5"} {
		sale = strings.Replace(sale, "N left", n+" left", 1)
	}
	d := open(t, pagesOf(sale), "<sift:each name=goods><h3><variable name=name inner></h3><img><p><variable name=stock></sift:each>")
	d.corrects(0, "goods.stock", "8 left")
	d.has("goods.stock", "3 left,8 left,5 left")
	d.has("goods.name", "Kettle,Whisk,Ladle")
}

func TestWiden(t *testing.T) {
	d := open(t, pagesOf("<p class=plot>A <i>long</i> walk.</p><p>More</p>", "<p class=plot>No <b>end</b> in sight.</p><p>More</p>"), "")
	d.clicks(0, "A")
	d.accept(d.detail(0).Offers["plot"], "Take more")
	d.has("plot", "A long walk.|No end in sight.")
}

func TestClickUnderDirectives(t *testing.T) {
	d := open(t, pagesOf("<!-- a --><h1>One</h1><p class=by><b>A</b>da<!-- b --></p>", "<h1>Two</h1><!-- c --><p class=by><b>B</b>ea</p>"),
		"<ignore tags=!--,b>\n<h1><variable name=title></h1>")
	d.has(d.clicks(0, "da").Field, "Ada|Bea")
	d.has("title", "One|Two")
	for _, m := range d.detail(0).Marks {
		if got := d.sheets[0].doc.Visible(m.From, m.To); got != "One" && got != "Ada" {
			t.Errorf("%s is marked on %q", m.Path, got)
		}
	}
}

func TestBadClicks(t *testing.T) {
	d := open(t, pagesOf("<h1>One</h1><hr>"), "")
	d.refuses(action{Op: "point", Element: 99}, "not on the page")
	d.refuses(action{Op: "point", Element: -1}, "not on the page")
	d.refuses(action{Op: "point", Element: 3}, "no text there")
	d.refuses(action{Op: "point", Element: 0, Attr: "href"}, "has no href")
	d.refuses(action{Op: "point", Element: 1, As: "item"}, "select the field")
	d.refuses(action{Op: "point", Page: 1}, "no page 2")
	d.refuses(action{Op: "fly"}, "no action")
}

func TestFailedPageOffersFixes(t *testing.T) {
	pages := pagesOf("<h1>One</h1><p>by <b>Ada</b></p>", "<h1>Two</h1><p>by <i>Bea</i></p>", "<h1>Three</h1><p>by <b>Cy</b></p>")
	const required = "<segment><h1><variable name=title></segment>\n<segment required>by<b><variable name=author></segment>"
	failure := func(d desk) problem {
		t.Helper()
		problems := d.problems(1)
		if len(problems) != 1 || !problems[0].Fatal || !strings.Contains(problems[0].Message, "the page has “by”, but what follows") {
			t.Fatalf("the problems are %+v", problems)
		}
		return problems[0]
	}

	d := open(t, pages, required)
	d.accept(failure(d).Fixes, "Use “Bea” as author")
	d.has("author", "Ada|Bea|Cy")

	d = open(t, pages, required)
	d.accept(failure(d).Fixes, "Make the segment optional")
	d.has("title", "One|Two|Three")

	d = open(t, pages, "<h1><variable name=title></h1><p>by<b><variable name=author></b>")
	d.accept(failure(d).Fixes, "Learn each field")
	d.has("title", "One|Two|Three")
}

func TestNoFixForWhatPageLacks(t *testing.T) {
	d := open(t, films(t)[:2], "<segment><h1></segment><segment><dt>Budget</dt><dd><variable name=budget></segment>")
	if problems := d.problems(1); len(problems) != 1 || problems[0].Fatal || len(problems[0].Fixes) > 0 {
		t.Errorf("the problems are %+v", problems)
	}
}

func TestProductsAreMarkedAndAdopted(t *testing.T) {
	d := open(t, pagesOf(shelf("Copper\u00a0Kettle $20.00", "Balloon\u00a0Whisk $14.50", "Soup\u00a0Ladle $16.00", "Flour\u00a0Sieve $19.00")), "")
	var marked []string
	view, _ := d.productsView(t.Context())
	for _, m := range view.Pages[0].Marks {
		marked = append(marked, m.Path+"="+d.sheets[0].doc.Visible(m.From, m.To))
	}
	if len(marked) != 8 || marked[2] != "name=Balloon Whisk" || marked[3] != "price=$14.50" {
		t.Errorf("marked %q", marked)
	}
	d.must(action{Op: "products"})
	d.has("products.name", "Copper Kettle,Balloon Whisk,Soup Ladle,Flour Sieve")
	d.has("products.price", "20.00 USD,14.50 USD,16.00 USD,19.00 USD")
}

func TestValuesUnderFarLabelsAreNoList(t *testing.T) {
	sheet := func(coast, climate string) string {
		row := `<tr><td><div><a>%s</a>:</div></td><td><a><img src=i.gif></a></td></tr><tr><td><div class=fact>%s</div></td></tr>`
		return "<table>" + fmt.Sprintf(row, "Coast", coast) + fmt.Sprintf(row, "Climate", climate) + "</table>"
	}
	d := open(t, pagesOf(sheet("rocky", "mild"), sheet("flat", "dry")), "")
	d.clicks(0, "rocky", "mild")
	d.hasFields("coast climate")
	d.has("climate", "mild|dry")
}

func TestLabelledListFromItsSecondItem(t *testing.T) {
	d := open(t, pagesOf(`<p>Tags: <a>red</a> <a>tin</a> <a>old</a></p>`), "")
	r := d.clicks(0, "tin", "red")
	d.has(r.Field, "red,tin,old")
	if !strings.Contains(r.Message, "This page has 3 items.") {
		t.Error(r.Message)
	}
}

func TestClickOnAPieceOfAPrice(t *testing.T) {
	for name, c := range map[string]struct{ first, second, click string }{
		"raised cents": {`$19<sup>99</sup>`, `$7<sup>50</sup>`, "$19"},
		"the cents":    {`$19<sup>99</sup>`, `$7<sup>50</sup>`, "99"},
		"a tag each":   {`<i>$</i><b>19<u>.</u></b><i>99</i>`, `<i>$</i><b>7<u>.</u></b><i>50</i>`, "19"},
		"reduced":      {`<del>$24.00</del> <ins>$19.99</ins>`, `$7.50`, "$19.99"},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, pagesOf("<h1>Pan</h1><p class=cost>"+c.first+"</p>", "<h1>Lid</h1><p class=cost>"+c.second+"</p>"), "")
			d.clicks(0, c.click)
			d.has("price", "19.99 USD|7.50 USD")

			d = open(t, pagesOf("<ul><li><h3>Pan</h3><p class=cost>"+c.first+"</p><li><h3>Lid</h3><p class=cost>"+c.second+"</p></ul>"), "")
			d.clicks(0, "Pan", "Lid", c.click)
			d.has("items.price", "19.99 USD,7.50 USD")
		})
	}
}

func TestColumnsAreCountedByItem(t *testing.T) {
	d := open(t, pagesOf(`<li><h3>Pan</h3><b>new</b><li><h3>Lid</h3><li><h3>Pot</h3>`),
		`<sift:each name=goods><li><h3><variable name=name></h3><optional><b><variable name=badge></optional></sift:each>`)
	var got []string
	for _, f := range d.state().Fields {
		got = append(got, fmt.Sprintf("%s %d/%d", f.Path, f.Found, f.Of))
	}
	if want := "goods 1/1, goods.name 3/3, goods.badge 1/3"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWordsAfterAValueNameIt(t *testing.T) {
	d := open(t, pagesOf(`<h2><a>Ann Hale</a> (Author)</h2><p>412 votes</p>`), "")
	d.clicks(0, "Ann Hale", "412 votes")
	d.hasFields("author votes")
}

func TestLinesAreItems(t *testing.T) {
	d := open(t, pagesOf(`<h2>Ingredients for a quick soup</h2><p>2 leeks<br><b>1 hen</b><br>salt</p><p>Boil it all.</p>`), "")
	d.clicks(0, "2 leeks", "1 hen")
	d.has("ingredients", "2 leeks,1 hen,salt")
}

func TestFirstItemsAreSpecial(t *testing.T) {
	const special, plain = `<li><h3><span class=promoted>%s</span></h3><p>Arle</p>`, `<li><h3><span>%s</span></h3><p>Brig</p>`
	d := open(t, pagesOf("<ul>"+fmt.Sprintf(special+special+plain+plain, "Baker", "Welder", "Pilot", "Ranger")+"</ul>"), "")
	d.has(d.clicks(0, "Baker", "Welder").Field, "Baker,Welder,Pilot,Ranger")
}
