package layout

import (
	"strings"
	"testing"

	"github.com/antchfx/htmlquery"

	"github.com/websift/websift/internal/element"
)

// The oracle is x/net/html, which builds a browser's tree.
func TestXPathsSelectInABrowsersTree(t *testing.T) {
	const b = `<b>x</b>`
	for name, markup := range map[string]string{
		"no html or body":      `<!doctype html><title>t</title><style></style><div></div><div>` + b + `</div>`,
		"an unclosed head":     `<html><head><meta charset=utf-8><script></script><o:p>` + b + `</o:p>`,
		"after the body":       `<html><body><div></div></body></html><div>` + b + `</div>`,
		"no tbody":             `<table><thead><tr><th>h</thead><tr><td>a<tr><td>a<td>` + b + `</table>`,
		"a second tbody":       `<table><tr><td>a</tr><tbody><tr><td>a</tbody><tr><td>` + b + `</table>`,
		"no row":               `<table><td>a<td>` + b + `</table>`,
		"a form around rows":   `<table><tr><td>a</tr><form><tr><td>` + b + `</td></tr></form></table>`,
		"a form in a form":     `<form><div></div><form><div>` + b + `</div></form></form>`,
		"a cell with no table": `<div><td><span>` + b + `</span></td></div>`,
		"a stray end":          `<div><p><div></div></p><p>` + b + `</p></div>`,
		"a list":               `<ul><li><i></i>` + b + `<li>` + b + `<li><s>` + b + `</s></ul><ul><li><b>other</b></ul>`,
	} {
		p := Of(element.Scan([]byte(markup)))
		var tags []int
		for i := range p.Tags(Root, "b") {
			if p.Text(i) == "x" {
				tags = append(tags, i)
			}
		}
		root, err := htmlquery.Parse(strings.NewReader(markup))
		if err != nil {
			t.Fatal(err)
		}
		path, got := p.XPaths().Of(tags...), ""
		for _, n := range htmlquery.Find(root, path) {
			got += htmlquery.OutputHTML(n, true)
		}
		if got != strings.Repeat(b, len(tags)) || got == "" {
			t.Errorf("%s: %s selects %q", name, path, got)
		}
	}
}
