package drift_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/websift/websift/internal/drift"
)

func findings(r drift.Report) (all []string) {
	for _, f := range r.Findings {
		all = append(all, strings.TrimSpace(f.Field+" "+f.Kind))
	}
	return all
}

func TestCheck(t *testing.T) {
	swap := func(old, replacement string) string { return strings.Replace(jarLayout, old, replacement, 1) }
	set := func(change func(j *jar)) func(int, *jar) { return func(_ int, j *jar) { change(j) } }
	for name, c := range map[string]struct {
		earlier, now []jar
		layout       string
		change       func(int, *jar)
		want         []string
	}{
		"the same pages":          {earlier: jars(0, 10), now: jars(0, 10)},
		"other pages":             {earlier: jars(0, 10), now: jars(10, 30)},
		"all prices change":       {earlier: jars(0, 10), now: jars(0, 10), change: dearer},
		"a sale shows old prices": {earlier: jars(0, 10), now: jars(0, 10), change: set(func(j *jar) { j.price = "£2." + j.sku[5:] + "</dd><dd><s>" + j.price + "</s>" })},
		"a few sell out": {earlier: jars(0, 20), now: jars(0, 20), change: func(i int, j *jar) {
			if i%5 == 0 {
				j.price = "Sold out"
			}
		}},
		"one page loses its note":  {earlier: jars(0, 1), now: jars(0, 1), change: set(func(j *jar) { j.note = "" })},
		"one other page has none":  {earlier: jars(0, 10), now: jars(20, 21), change: set(func(j *jar) { j.note = "" })},
		"one maker's jars":         {earlier: jars(0, 20), now: jars(20, 40), change: set(func(j *jar) { j.maker = "Tinker Yard" })},
		"no records, a whole page": {now: jars(0, 1)},

		"nothing matches":           {earlier: jars(0, 5), now: jars(0, 5), layout: "<h2>{name}</h2>", want: []string{"unmatched"}},
		"no records, no note":       {now: jars(0, 6), layout: swap("class=note", ""), want: []string{"note empty"}},
		"one page, one record":      {earlier: jars(0, 1), now: jars(0, 1), layout: swap("class=note", ""), want: []string{"note missed"}},
		"emptied on other pages":    {earlier: jars(0, 10), now: jars(10, 20), layout: swap("Price", "Cost"), want: []string{"price empty"}},
		"moved and changed":         {earlier: jars(0, 4), now: jars(0, 4), layout: swap("Price", "Cost"), change: set(func(j *jar) { j.price = "£20" }), want: []string{"price empty"}},
		"another type":              {earlier: jars(0, 10), now: jars(10, 20), change: func(i int, j *jar) { j.price = fmt.Sprint(i+1, " March 2024") }, want: []string{"price shape"}},
		"another pattern":           {earlier: jars(0, 10), now: jars(10, 20), change: func(i int, j *jar) { j.sku = fmt.Sprint(i, " left (hurry)") }, want: []string{"sku shape"}},
		"one constant":              {earlier: jars(0, 10), now: jars(10, 20), layout: "<h1>Jar shop</h1>" + jarLayout, want: []string{"name constant"}},
		"a constant of its type":    {earlier: jars(0, 10), now: jars(0, 10), change: set(func(j *jar) { j.price = "£4.99" }), want: []string{"price constant"}},
		"the heading is the shop's": {earlier: jars(0, 1), now: jars(0, 1), layout: "<h1>Jar shop</h1>" + jarLayout, want: []string{"name missed"}},
		"a neighbour's value":       {earlier: jars(0, 10), now: jars(10, 20), change: set(func(j *jar) { j.maker = j.name }), want: []string{"maker neighbour"}},
		"two fields trade places": {
			earlier: jars(0, 1), now: jars(0, 1), change: set(func(j *jar) { j.maker, j.sku = j.sku, j.maker }),
			want: []string{"maker neighbour", "sku neighbour"},
		},
		"a new layout on some pages": {earlier: jars(0, 20), now: jars(0, 20), want: []string{"note missed"}, change: func(i int, j *jar) {
			if i%4 == 0 {
				j.note = "</p><p>" + j.note
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.layout == "" {
				c.layout = jarLayout
			}
			if c.change == nil {
				c.change = func(int, *jar) {}
			}
			report := check(jarTemplate, jarRecords(c.earlier), render("new", c.layout, c.now, c.change))
			equal(t, findings(report), c.want)
			equal(t, report.Drift, c.want != nil)
		})
	}
}

// Two samples of a site that has not changed differ by chance alone.
func TestFalseAlarmsAreRare(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 5))
	const rounds, allowed = 200, 2
	alarms := 0
	for range rounds {
		all, filled := jars(0, 100), random.Float64()
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for i := range all {
			if random.Float64() > filled {
				all[i].note = ""
			}
		}
		earlier, now := 1+random.IntN(15), 1+random.IntN(15)
		if report := check(jarTemplate, jarRecords(all[:earlier]), render("new", jarLayout, all[earlier:earlier+now])); report.Drift {
			alarms++
			t.Log(earlier, now, report.Findings)
		}
	}
	if alarms > allowed {
		t.Errorf("%d false alarms in %d rounds", alarms, rounds)
	}
}

func TestFailuresAreGrouped(t *testing.T) {
	report := check("<h1><variable name=title></h1>\n<p><variable name=text></p>", nil,
		site("p", "<h1>a</h1><p>b</p>", "<h1>a</h1><div>b</div>", "<h2>a</h2>", "<h1>c</h1><ul>"))
	var groups []string
	for _, g := range report.Failures {
		groups = append(groups, fmt.Sprint(g.Line, g.Sources))
	}
	equal(t, groups, []string{"2 [p/1 p/3]", "1 [p/2]"})
	equal(t, findings(report), []string{"unmatched"})
}

func TestListsAndRows(t *testing.T) {
	const template = `<segment><sift:each name=rows min=1><tr><td><variable name=name></td><td><variable name=maker></td></sift:each></segment>
		<segment><ul><repeated><li><variable name=tags></li></repeated></segment>`
	pages := func(row, separator string, from, to int) []drift.Page {
		var htmls []string
		for n := from; n < to; n++ {
			html := "<table>"
			for _, j := range jars(4*n, 4*n+4) {
				html += fmt.Sprintf(row, j.name, j.maker)
			}
			htmls = append(htmls, html+fmt.Sprintf("</table><ul><li>sweet %d</li>%s<li>sharp %[1]d</li></ul>", n, separator))
		}
		return site(fmt.Sprint(from), htmls...)
	}
	const row = "<tr><td>%s</td><td>%s</td>"
	records := extract(template, pages(row, "", 0, 8))
	equal(t, findings(check(template, records, pages(row, "", 8, 16))), nil)
	equal(t, findings(check(template, records, pages("<tr><td>%[2]s</td><td>%[1]s</td>", "", 8, 16))), []string{"rows.name neighbour"})
	equal(t, findings(check(template, records, pages(row, "<hr>", 8, 16))), []string{"tags shortened"})
}

func TestRecordsOfAnotherTemplate(t *testing.T) {
	for line, want := range map[string]string{
		`{"colour": "red"}`:    "in none of the template's fields",
		`{"name": {"a": "b"}}`: "another kind of value",
	} {
		if _, err := drift.NewBaseline(compile(jarTemplate), parse(line), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func TestBrandBeforeANameIsNoDrift(t *testing.T) {
	pages := render("old", jarLayout, jars(0, 1), func(_ int, j *jar) { j.name = j.maker + " " + j.name })
	equal(t, findings(check(jarTemplate, jarRecords(jars(0, 6)), pages)), nil)
}

func TestWholeNumbersFromASpreadsheet(t *testing.T) {
	const template = `<h1><variable name=grams type=int>`
	for _, cell := range []string{"2041", "2041.0", "2.041", "2,041"} {
		report := check(template, parse(`{"grams":"`+cell+`"}`), site("new", "<h1>2041</h1>"))
		equal(t, report.Fields[0].EarlierSample, "2041")
	}
}
