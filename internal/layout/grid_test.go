package layout

import (
	"strings"
	"testing"

	"github.com/websift/websift/internal/page"
)

// drawGrids writes each data table as "title: header / row / row".
func drawGrids(t *testing.T, html string) string {
	p := Read(page.Page{HTML: []byte(html)})
	var tables []string
	for i := range p.Len() {
		if !p.IsTable(i) {
			continue
		}
		g, ok, err := p.DataGrid(i)
		if err != nil {
			t.Fatal(err)
		}
		if !ok {
			continue
		}
		lines := []string{g.Title() + ": " + strings.Join(g.Columns(), "|")}
		for _, row := range g.Body {
			var texts []string
			for _, cell := range row {
				texts = append(texts, p.CellText(cell))
			}
			lines = append(lines, strings.Join(texts, "|"))
		}
		tables = append(tables, strings.Join(lines, " / "))
	}
	return strings.Join(tables, "\n")
}

func TestGrids(t *testing.T) {
	for _, c := range []struct{ name, html, want string }{
		{"spans", `<table><caption>Rain</caption><tr><th rowspan=2>Town<th colspan=2>mm<tr><th>May<th>June
			<tr><td rowspan=2>Orle<td>1<td>2<tr><td colspan=2>3</table>`, "Rain: Town|mm May|mm June / Orle|1|2 / Orle|3|3"},
		{"the heading above", `<h2>Ports<a href="#ports">¶</a></h2><p>Two.<table><tr><th>A<th>A<th><tr><td>1<td>2<td>3<tr><td>4</table>`,
			"Ports: A|A 2|Column 3 / 1|2|3 / 4||"},
		{"a title across the top", `<table><tr><th colspan=2>Crew<tr><td><b>Name</b><td><b>Post</b><tr><td>Ada<td>mate</table>`, "Crew: Name|Post / Ada|mate"},
		{"words above numbers", `<table><tr><td>Town<td>May<td>June<tr><td>Orle<td>41<td>7</table>`, ": Town|May|June / Orle|41|7"},
		{"labels and values", `<table><tr><th>Hull<td>oak<tr><th>Length<td>9 m</table>`, ": Column 1|Column 2 / Hull|oak / Length|9 m"},
		{"marks and keys", `<table><tr><th>Area<sup><a href=#a>a</a></sup><th>km<sup>2</sup><th>Ok
			<tr><td><span style="display:none">007</span>7<sup>[1]</sup><td>10<sup>6</sup><td hidden>key<td><img alt=yes></table>`, ": Area|km2|Ok / 7|10⁶|yes"},
		{"a footer, a repeated header and blanks", `<table><thead><tr><td>A<td><td>B<tfoot><tr><td>Sum<td><td>3
			<tbody><tr><td>x<td><td>1<tr><td><td><td><tr><td>A<td><td>B<tr hidden><td>none<tr><td>y<td><td>2</table>`, ": A|B / x|1 / y|2 / Sum|3"},
		{"in a hidden tab", `<div hidden><table><tr><th>A<th>B<tr><td><b>1</b><i hidden>0</i><td>2</table></div>`, ": A|B / 1|2"},
		{"roles", `<div role=table><div role=row><i role=columnheader>A</i><i role=columnheader>B</i></div>
			<div role=row><i role=cell>1</i><i role=cell>2</i></div></div>`, ": A|B / 1|2"},
		{"inside a layout", `<table><tr><td><a href=/>Home</a><td><table><tr><th>Town<th>May<tr><td>Orle<td>41</table><tr><td>c<td>d</table>`, ": Town|May / Orle|41"},
		{"a menu", `<table><tr><td><a href=a>A</a><td><a href=b>B</a><tr><td><a href=c>C</a><td><a href=d>D</a></table>`, ""},
		{"one row", `<table><tr><td>Logo<td>Welcome</table>`, ""},
	} {
		if got := drawGrids(t, c.html); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}
