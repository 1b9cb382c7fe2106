package drift_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/record"
)

func outcomes(r drift.Repair) map[string]drift.Outcome {
	all := map[string]drift.Outcome{}
	for _, m := range r.Fields {
		all[m.Name] = m.Outcome
	}
	return all
}

func TestExampleSiteFromAnyOneRecord(t *testing.T) {
	template, pages := string(must(os.ReadFile(example("film.sift")))), examplePages("films-redesigned")
	records := extract(template, examplePages("films"))
	text, r := repair(template, records, pages)
	want := written(extract(text, pages))
	equal(t, r.Paired, 8)
	equal(t, want[len(want)-1], `{'title':'The Understudy of Harbour Street','year':2024,'tagline':'She knows every line but her own.','rating':7.1,'votes':412,`+
		`'genres':['Comedy','Drama'],'director':'Priya Ashgrove','released':'2024-02-16','budget':{'amount':'3100000','currency':'GBP'},'minutes':101,`+
		`'cast':[{'actor':'Neve Ostrander','role':'Hattie'},{'actor':'Osric Pembleton','role':'The town clerk'}]}`)
	if !strings.Contains(text, "<segment note=\"not every film has one\">\n  <p match:class=tagline><variable name=tagline></p>\n</segment>") {
		t.Errorf("the segment that still works was rewritten:\n%s", text)
	}
	equal(t, findings(check(text, records, pages)), nil)
	for i, one := range records {
		if cast, _ := one.Fields.Get("cast"); record.Absent(cast) {
			continue
		}
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			text, _ := repair(template, records[i:i+1], pages)
			equal(t, written(extract(text, pages)), want)
		})
	}
}

func TestWorkingTemplateIsLeftAlone(t *testing.T) {
	onSale := func(i int, j *jar) { j.price = fmt.Sprintf("£2.%d0</dd><dd>was <b>%s</b>", i, j.price) }
	for _, pages := range [][]drift.Page{
		render("new", jarLayout, jars(0, 8)), render("new", jarLayout, jars(20, 28)), render("new", jarLayout, jars(0, 8), onSale),
	} {
		text, r := repair(jarTemplate, jarRecords(jars(0, 5)), pages)
		equal(t, text, jarTemplate)
		equal(t, r.Changed, false)
	}
}

func TestRepairOfJars(t *testing.T) {
	const (
		labelled = `<nav><a>Price list</a></nav><h1 class=top>{name}</h1><p>Free delivery over £40.00</p><table><tr><th>Product code<td>{sku}` +
			`<tr><th>Price<td>{price}<tr><th>Maker<td>{maker}</table><div class=jar-note>{note}</div>`
		bare   = `<h2>{name}</h2><div><i>{maker}</i><b>{price}</b><tt>{sku}</tt></div><blockquote>{note}</blockquote>`
		inline = `<h2>{name}</h2><p>Maker: {maker}<br>Price: {price}<br>Code: {sku}</p><blockquote>{note}</blockquote>`
	)
	for name, c := range map[string]struct {
		earlier, now []jar
		layout       string
		change       func(int, *jar)
		price        drift.Outcome
	}{
		"values survive":          {jars(0, 3), jars(0, 6), bare, func(int, *jar) {}, drift.ByValue},
		"one record, one page":    {jars(2, 3), jars(2, 3), bare, func(int, *jar) {}, drift.ByValue},
		"prices change":           {jars(0, 3), jars(0, 6), bare, dearer, drift.ByLikeness},
		"prices change, labelled": {jars(0, 1), jars(0, 6), labelled, dearer, drift.ByLabel},
		"labels within the text":  {jars(0, 3), jars(0, 6), inline, dearer, drift.ByLabel},
		"no page has a record":    {jars(0, 5), jars(11, 16), labelled, dearer, drift.ByLabel},
		"prices double":           {jars(0, 3), jars(0, 6), bare, func(i int, j *jar) { j.price = "£1" + j.price[2:] }, drift.ByShape},
		"notes are reworded":      {jars(0, 3), jars(0, 6), bare, func(i int, j *jar) { j.note = strings.Replace(j.note, "copper", "wide steel", 1) }, drift.ByValue},
	} {
		t.Run(name, func(t *testing.T) {
			pages := render("new", c.layout, c.now, c.change)
			text, r := repair(jarTemplate, jarRecords(c.earlier), pages)
			equal(t, r.Lost(), nil)
			equal(t, written(extract(text, pages)), written(jarRecords(c.now, c.change)))
			equal(t, outcomes(r)["price"], c.price)
		})
	}
}

func TestCrossedOutPriceIsNotThePrice(t *testing.T) {
	reduced := func(i int, j *jar) { j.price = j.price[:len(j.price)-2] + "00" }
	var htmls []string
	for _, j := range jars(1, 5) {
		was := j.price
		reduced(0, &j)
		htmls = append(htmls, fmt.Sprintf(`<h1>%s</h1><i>%s</i><p><del>%s</del> <ins>%s</ins></p><tt>%s</tt><p class=note>%s</p>`, j.name, j.maker, was, j.price, j.sku, j.note))
	}
	text, _ := repair(jarTemplate, jarRecords(jars(1, 5)), site("new", htmls...))
	equal(t, written(extract(text, site("new", htmls...))), written(jarRecords(jars(1, 5), reduced)))
}

func TestFieldThatIsGoneIsNamedNotGuessed(t *testing.T) {
	for name, rest := range map[string]string{
		"no price":            ``,
		"another label":       `<dl><dt>Delivery</dt><dd>£1{sku}</dd></dl>`,
		"the same everywhere": `<p>£2.50</p>`,
		"prices of teasers":   `<ul><li><a>Spoon</a><b class=price>£1{sku}</b><li><a>Lid</a><b class=price>£2{sku}</b><li><a>Tag</a><b class=price>£3{sku}</b></ul>`,
	} {
		t.Run(name, func(t *testing.T) {
			layout := `<h1>{name}</h1><i>{maker}</i><p class=note>{note}</p>` + rest
			pages := render("new", layout, jars(0, 5), func(i int, j *jar) { j.sku = fmt.Sprintf("%d.50", i) })
			text, r := repair(jarTemplate, jarRecords(jars(0, 5)), pages)
			equal(t, r.Lost(), []string{"price", "sku"})
			equal(t, written(extract(text, pages))[0], `{'name':'Fig jam','maker':'Tinker Yard','price':null,'sku':null,'note':'`+jars(0, 1)[0].note+`'}`)
		})
	}
}

func TestNothingIsFound(t *testing.T) {
	text, r := repair(jarTemplate, jarRecords(jars(0, 5)), site("new", "<p>Closed for stocktaking.</p>"))
	equal(t, text, "")
	equal(t, len(r.Lost()), 5)
}

func TestBothLayoutsServe(t *testing.T) {
	const layout = `<h2>{name}</h2><i>{maker}</i><b>{price}</b><tt>{sku}</tt><blockquote>{note}</blockquote>`
	pages := slices.Concat(render("a", jarLayout, jars(0, 4)), render("b", layout, jars(4, 8)))
	text, _ := repair(jarTemplate, jarRecords(jars(0, 8)), pages)
	equal(t, written(extract(text, pages)), written(jarRecords(jars(0, 8))))
	for line := range strings.Lines(jarTemplate) {
		if !strings.Contains(text, line) {
			t.Errorf("%s is gone from\n%s", line, text)
		}
	}
}

func TestRepairs(t *testing.T) {
	const rows = `<segment><sift:each name=rows min=1><tr><td><variable name=name></td><td><variable name=price type=price></td></sift:each></segment>`
	const table = `<table><tr><td>Fig jam</td><td>£4.20</td><tr><td>Plum jam</td><td>£3.80</td><tr><td>Quince jelly</td><td>£5.10</td></table>`
	tiles := func(cells ...string) string {
		html := "<nav><a>Home</a><a>Jars</a></nav><main>"
		for pair := range slices.Chunk(cells, 2) {
			html += fmt.Sprintf("<div class=tile><b>£%s</b><h3>%s</h3><button>Add</button></div>", pair[1], pair[0])
		}
		return html + "</main>"
	}
	row := func(name, amount string) string {
		return fmt.Sprintf("{'name':'%s','price':{'amount':'%s','currency':'GBP'}}", name, amount)
	}
	list := func(rows ...string) []string { return []string{"{'rows':[" + strings.Join(rows, ",") + "]}"} }
	for name, c := range map[string]struct {
		template, old, now string
		want               []string
		keeps              string
	}{
		"rows reordered, every price changed": {
			template: rows, old: table, now: tiles("Quince jelly", "5.25", "Sloe gin", "9.00", "Fig jam", "3.80", "Plum jam", "4.20"),
			want: list(row("Quince jelly", "5.25"), row("Sloe gin", "9.00"), row("Fig jam", "3.80"), row("Plum jam", "4.20")),
		},
		"no old row is left": {
			template: rows, old: table, now: tiles("Sloe gin", "9.00", "Pear butter", "4.60", "Rowan syrup", "6.15"),
			want: list(row("Sloe gin", "9.00"), row("Pear butter", "4.60"), row("Rowan syrup", "6.15")),
		},
		"columns trade places": {
			template: strings.Replace(rows, " type=price", "", 1), old: table,
			now:  `<table><tr><td>£4.20</td><td>Fig jam</td><tr><td>£3.80</td><td>Plum jam</td><tr><td>£5.10</td><td>Quince jelly</td></table>`,
			want: list("{'name':'Fig jam','price':'£4.20'}", "{'name':'Plum jam','price':'£3.80'}", "{'name':'Quince jelly','price':'£5.10'}"),
		},
		"a record for each match": {
			template: `<tr><td><variable name=name></td><td><variable name=price type=price></td>`, old: table,
			now:  tiles("Plum jam", "3.95", "Sloe gin", "9.00", "Fig jam", "4.20"),
			want: []string{row("Plum jam", "3.95"), row("Sloe gin", "9.00"), row("Fig jam", "4.20")},
		},
		"a pattern": {
			template: `<h1><variable name=title></h1><p><variable name=year type=int></p>`, old: `<h1>The Long Harvest</h1><p>2016</p>`,
			now: `<div><time>2016</time><h1>The Long Harvest</h1></div>`, want: []string{`{'title':'The Long Harvest','year':2016}`},
		},
		"half of a segment": {
			template: `<segment><h1><variable name=title></h1><p><variable name=by></p></segment>`, old: `<h1>The Long Harvest</h1><p>Ilse Varnhagen</p>`,
			now:  `<h1>The Long Harvest</h1><p>16 March 2020</p><address>Ilse Varnhagen</address>`,
			want: []string{`{'title':'The Long Harvest','by':'Ilse Varnhagen'}`}, keeps: `<h1><variable name=title></h1><p><variable></p>`,
		},
		"regex, sub and format": {
			template: `<segment><h1><variable name=code regex="No\. ([\w-]+)" sub="s/-/./g"></segment><segment><p><variable name=day type=date format=dmy></segment>`,
			old:      `<h1>No. 12-77-AB, boxed</h1><p>03/04/2020</p>`, now: `<span class=d>03/04/2020</span><div class=c>No. 12-77-AB, boxed</div>`,
			want: []string{`{'code':'12.77.AB','day':'2020-04-03'}`}, keeps: `sub="s/-/./g"`,
		},
		"directives": {
			template: `<ignore tags=wbr><segment><h1><variable name=title></h1></segment><segment><p><variable name=by></segment>`,
			old:      `<h1>The Long Har<wbr>vest</h1><p>Ilse Varnhagen</p>`, now: `<h1>The Long Har<wbr>vest</h1><cite>Ilse Varnhagen</cite>`,
			want: []string{`{'title':'The Long Harvest','by':'Ilse Varnhagen'}`}, keeps: `<ignore tags=wbr>`,
		},
		"labels as keys": {
			template: `<segment><sift:each name=facts key=k value=v min=1><dt><variable name=k></dt><dd><variable name=v></sift:each></segment>`,
			old:      `<dl><dt>Capital</dt><dd>Port Selwyn</dd><dt>Language</dt><dd>Tarrowese</dd><dt>People</dt><dd>41,200</dd></dl>`,
			now:      `<table><tr><th>People<td>41,950<tr><th>Capital<td>Port Selwyn<tr><th>Anthem<td>None<tr><th>Language<td>Tarrowese</table>`,
			want:     []string{`{'facts':{'People':'41,950','Capital':'Port Selwyn','Anthem':'None','Language':'Tarrowese'}}`},
		},
		"addresses": {
			template: `<segment><h1><variable name=title></segment><segment><img match:id=cover bind:src=image></segment>`,
			old:      `<h1>The Long Harvest</h1><img id=cover src=/covers/harvest.jpg>`,
			now:      `<img src=/logo.png><h1>The Long Harvest</h1><img class=poster src=/covers/harvest.jpg>`,
			want:     []string{`{'title':'The Long Harvest','image':'https://shop.example/covers/harvest.jpg'}`},
		},
		"items are reworded": {
			template: `<segment><ul><repeated min=1><li><variable name=parts></li></repeated></segment>`,
			old:      `<ul><li>250 g unsalted butter</li><li>80 g cocoa powder, sifted</li><li>4 large eggs, beaten</li></ul>`,
			now:      `<p>Melt the unsalted butter.</p><div class=need><p>80g cocoa powder</p><p>250g butter (unsalted)</p><p>1 orange</p><p>4 large eggs</p></div>`,
			want:     []string{`{'parts':['80g cocoa powder','250g butter (unsalted)','1 orange','4 large eggs']}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pages := site("new", c.now)
			text, r := repair(c.template, extract(c.template, site("old", c.old)), pages)
			if text == "" || r.Lost() != nil || !strings.Contains(text, c.keeps) {
				t.Fatalf("%v\n%s", r, text)
			}
			equal(t, written(extract(text, pages)), c.want)
		})
	}
}

func TestFollowedLinkIsFoundByItsText(t *testing.T) {
	const template = `<segment><h1><variable name=title></segment><segment><dd><a bind:href=director follow:href=person.sift></segment>`
	records := parse(`{"title": "The Long Harvest", "director": {"name": "Ilse Varnhagen", "born": 1941}}`)
	text, r := repair(template, records, site("new", `<a href=/>Home</a><h1>The Long Harvest</h1><p class=by><a href=/people/iv>Ilse Varnhagen</a></p>`))
	got, _ := extract(text, site("new", `<a href=/>Home</a><h1>Other</h1><p class=by><a href=/people/bt>B. T.</a></p>`))[0].Fields.Get("director")
	equal(t, fmt.Sprint(got), "{https://shop.example/people/bt person.sift}")
	for _, report := range []fmt.Stringer{r, check(text, records, site("new", `<h1>Other</h1>`))} {
		if !strings.Contains(report.String(), "Of director, only the link was looked at.") {
			t.Errorf("the report is silent on the followed template:\n%s", report)
		}
	}
}

func TestTeaserIsNotPairedWithItsRecord(t *testing.T) {
	all := jars(0, 3)
	layout := `<h1>{name}</h1><i>{maker}</i><b>{price}</b><tt>{sku}</tt><blockquote>{note}</blockquote>` +
		fmt.Sprintf("<aside><a>%s</a><u>%s</u><u>%s</u></aside>", all[0].name, all[0].price, all[0].sku)
	pages := render("new", layout, jars(1, 3))
	text, r := repair(jarTemplate, jarRecords(all[:2]), pages)
	equal(t, r.Paired, 1)
	equal(t, written(extract(text, pages)), written(jarRecords(all[1:])))
}

func TestValuesThatStillLookRight(t *testing.T) {
	const template = `<segment><h1><variable name=job></segment><segment><p><variable name=firm></segment>` +
		`<segment><address><variable name=town></segment><segment><time><variable name=day type=date></segment>` +
		`<segment><repeated min=1><li><variable name=skills></li></repeated></segment>`
	const old = `<html lang=en-GB><h1>Pastry Chef</h1><p>Orrery Labs</p><address>Cardiff</address><time>3 April 2024</time><li>Baking</li><li>Welsh</li>`
	records := extract(template, site("old", old))
	for name, c := range map[string]struct {
		from, to, finding string
		remains           bool
	}{
		"two fields in one text": {from: "</p><address>Cardiff</address>", to: " · Cardiff</p>", finding: "firm"},
		"day and month swapped":  {from: "3 April 2024", to: "04/03/2024", finding: "day"},
		"a list in one text":     {from: "</li><li>", to: ", ", finding: "skills", remains: true},
	} {
		t.Run(name, func(t *testing.T) {
			pages := site("new", strings.Replace(old, c.from, c.to, 1))
			if report := check(template, records, pages); !report.Drift || report.Findings[0].Field != c.finding {
				t.Errorf("check says\n%s", report)
			}
			text, r := repair(template, records, pages)
			if c.remains {
				equal(t, strings.Contains(r.String(), "Still unlike the earlier records:\n  skills: ") || r.Lost() != nil, true)
				return
			}
			equal(t, written(extract(text, pages)), written(records))
			equal(t, len(r.Remaining), 0)
		})
	}
}
