package drift_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/websift/websift/internal/drift"
)

const (
	jarState = `<div id=app></div><script id=state type=application/json>{"related":[{"name":"Sloe gin"}],` +
		`"jar":{"name":"{name}","maker":"{maker}","price":"{price}","code":"{sku}","note":"{note}"}}</script>`
	jarPaths = `<segment><sift:data name=name path=$.scripts.state.jar.name></segment>
<segment><sift:data name=maker path=$.scripts.state.jar.maker></segment>
<segment><sift:data name=price path=$.scripts.state.jar.price></segment>
<segment><sift:data name=sku path=$.scripts.state.jar.code></segment>
<segment><sift:data name=note path=$.scripts.state.jar.note></segment>
`
)

func TestMovesBetweenMarkupAndData(t *testing.T) {
	renamed := strings.NewReplacer(`"jar":`, `"item":`, `"name":"{`, `"title":"{`).Replace(jarState)
	for _, c := range []struct{ name, template, old, now string }{
		{"to data", jarTemplate, jarLayout, jarState}, {"to markup", jarPaths, jarState, jarLayout}, {"to other keys", jarPaths, jarState, renamed},
	} {
		records := extract(c.template, render("old", c.old, jars(0, 8)))
		equal(t, findings(check(c.template, records, render("new", c.old, jars(4, 12)))), nil)
		for _, first := range []int{0, 20} { // the same jars, and others
			t.Run(fmt.Sprint(c.name, " ", first), func(t *testing.T) {
				pages := render("new", c.now, jars(first, first+8))
				equal(t, check(c.template, records, pages).Drift, true)
				text, _ := repair(c.template, records, pages)
				equal(t, written(extract(text, render("next", c.now, jars(40, 42)))), written(extract(jarTemplate, render("next", jarLayout, jars(40, 42)))))
			})
		}
	}
}

func TestPathThatNowLeadsElsewhere(t *testing.T) {
	records := extract(jarPaths, render("old", jarState, jars(0, 8)))
	moved := strings.Replace(jarState, `"note":"{note}"`, `"note":"Keep it cool once open, {maker} says.","story":"{note}"`, 1)
	equal(t, check(jarPaths, records, render("new", moved, jars(0, 8))).Drift, true)
}

func TestRowsMoveBetweenMarkupAndData(t *testing.T) {
	type layout struct{ template, around, row, between string }
	list := layout{`<ul><sift:within><sift:each name=jars><li><b><variable name=name></b><i><variable name=sku></i></sift:each></sift:within>`,
		`<ul>%s</ul>`, `<li><b class=name>%s</b><i class=sku>%s</i></li>`, ""}
	answer := layout{`<sift:each name=jars path=$.hits><sift:data name=name path=@.name><sift:data name=sku path=@.code></sift:each>`,
		`{"hits":[%s]}`, `{"name":%q,"code":%q}`, ","}
	nested := layout{"", `{"facets":[{"name":"Jam"},{"name":"Curd"}],"data":{"edges":[%s]}}`, `{"node":{"title":%q,"sku":%q}}`, ","}
	page := func(l layout, first int) []drift.Page {
		var rows []string
		for _, j := range jars(first, first+6) {
			rows = append(rows, fmt.Sprintf(l.row, j.name, j.sku))
		}
		return site("shop", fmt.Sprintf(l.around, strings.Join(rows, l.between)))
	}
	for i, move := range [][2]layout{{list, nested}, {answer, list}, {answer, nested}} {
		for _, first := range []int{2, 20} {
			t.Run(fmt.Sprint(i, " ", first), func(t *testing.T) {
				text, _ := repair(move[0].template, extract(move[0].template, page(move[0], 0)), page(move[1], first))
				equal(t, written(extract(text, page(move[1], 40))), written(extract(list.template, page(list, 40))))
			})
		}
	}
}
