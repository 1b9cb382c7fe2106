package match

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/syntax"
)

// naive is the thesis's engine: plain backtracking over the tree, in
// exponential time. It defines which match is right.
type naive struct {
	doc    *element.Doc
	lo, hi int
	bound  []string
	fuel   *int
}

type continuation func(pos int) bool

func (o *naive) sequence(nodes []*syntax.Node, pos int, then continuation) bool {
	if *o.fuel--; *o.fuel < 0 {
		return false
	}
	if len(nodes) == 0 {
		return then(pos)
	}
	n := nodes[0]
	return o.node(n, pos, func(end int) bool {
		before := len(o.bound)
		if n.Op == syntax.OpWithin {
			inside := naive{doc: o.doc, lo: pos, hi: end, fuel: o.fuel}
			inside.find(n.Body, pos)
			o.bound = append(o.bound, inside.bound...)
		} else if n.Field.Name != "" && n.Op != syntax.OpRepeated && n.Op != syntax.OpEach {
			o.bound = append(o.bound, fmt.Sprint(n.Field.Name, " ", pos, " ", end))
		}
		if o.sequence(nodes[1:], end, then) {
			return true
		}
		o.bound = o.bound[:before]
		return false
	})
}

func (o *naive) node(n *syntax.Node, pos int, then continuation) bool {
	isText := pos < o.hi && o.doc.Elements[pos].IsText()
	switch {
	case n.Op == syntax.OpTag:
		return pos < o.hi && o.doc.Name(pos) == n.Tag && then(pos+1)
	case n.Op == syntax.OpText:
		return isText && o.doc.Text(pos) == n.Text && then(pos+1)
	case n.Op == syntax.OpDocStart:
		return pos == o.lo && then(pos)
	case n.Op == syntax.OpDocEnd:
		return pos == o.hi && then(pos)
	case n.Inner || n.Op == syntax.OpWithin:
		return then(min(o.doc.InnerEnd(pos-1), o.hi))
	case n.When != "":
		return isText && regexp.MustCompile(n.When).MatchString(o.doc.Text(pos)) && then(pos+1)
	case n.Op == syntax.OpVariable:
		longer := func() bool { return pos < o.hi && o.allows(n, pos) && o.node(n, pos+1, then) }
		return n.Lazy && then(pos) || longer() || !n.Lazy && then(pos)
	case n.Op == syntax.OpOptional:
		return o.sequence(n.Body, pos, then) || then(pos)
	case n.Op == syntax.OpAlternative:
		return slices.ContainsFunc(n.Body, func(branch *syntax.Node) bool { return o.sequence(branch.Body, pos, then) })
	case n.Op == syntax.OpVarstart:
		return o.sequence(n.Body, pos, then)
	}
	return o.repeat(n, 0, pos, then)
}

func (o *naive) allows(n *syntax.Node, pos int) bool {
	name := o.doc.Name(pos)
	if name == "" {
		return !n.NoContent
	}
	return n.Negate != (slices.Contains(n.Tags, name) || slices.Contains(n.Tags, strings.TrimPrefix(name, "/")))
}

func (o *naive) repeat(n *syntax.Node, count, pos int, then continuation) bool {
	body := n.Body
	if n.Op == syntax.OpEach {
		body = append([]*syntax.Node{syntax.Skip()}, body...)
	}
	again := func() bool {
		return count != n.Max && o.sequence(body, pos, func(end int) bool {
			return (end > pos || count < n.Min) && o.repeat(n, count+1, end, then)
		})
	}
	if count < n.Min {
		return again()
	}
	return n.Lazy && then(pos) || again() || !n.Lazy && then(pos)
}

func (o *naive) find(nodes []*syntax.Node, from int) (start, end int, ok bool) {
	for start = from; start <= o.hi; start++ {
		if o.sequence(nodes, start, func(pos int) bool { end = pos; return true }) {
			return start, end, true
		}
	}
	return 0, 0, false
}

// naiveMatches returns false if the backtracker would take too long.
func naiveMatches(nodes []*syntax.Node, doc *element.Doc, all bool) ([]string, bool) {
	fuel := 200_000
	var matches, empty []string
	for from := 0; ; {
		o := naive{doc: doc, hi: doc.Len(), fuel: &fuel}
		start, end, ok := o.find(nodes, from)
		spelled := fmt.Sprint(start, end, o.bound)
		if ok && start < end {
			matches = append(matches, spelled)
		} else if ok && empty == nil {
			empty = []string{spelled}
		}
		if !ok || !all {
			if matches == nil {
				matches = empty
			}
			return matches, fuel >= 0
		}
		from = max(end, start+1)
	}
}

type generator struct {
	*rand.Rand
	names int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name() string {
	g.names++
	return g.pick("", fmt.Sprint(" name=n", g.names), fmt.Sprint(" name=n", g.names))
}

func (g *generator) piece() string {
	return g.pick("<a>", "<b>", "<b>", "</b>", "<x-y>", "<br>x", "<br>y")
}

func (g *generator) template(depth int) (out string) {
	for range 1 + g.IntN(3) {
		counts := g.pick("", "", " min=1", " min=2", " max=2", " min=1 max=3", " max=0")
		switch kind := g.IntN(7 + 8*min(depth, 1)); kind {
		case 0, 1, 2:
			out += g.piece()
		case 3, 4, 5:
			tags := g.pick("", " allowed_tags=b", " allowed_tags=a,/b,br", " allowed_tags=x-y")
			out += "<variable" + g.name() + tags + g.pick("", " negate") + g.pick("", "", " no_content") + g.pick("", "", " lazy") + ">"
		case 6:
			out += g.pick("<docstart>", "<docend>", "<variable when=x"+g.name()+">", "<b><variable inner"+g.name()+">")
		case 7, 8:
			out += "<optional>" + g.template(depth-1) + "</optional>"
		case 9, 10, 11:
			out += "<repeated" + g.name() + counts + g.pick("", "", " lazy") + ">" + g.template(depth-1) + "</repeated>"
		case 12:
			out += "<alternative>" + g.template(depth-1) + "<altitem>" + g.pick("", g.template(depth-1)) + "</alternative>"
		case 13:
			out += "<varstart" + g.name() + ">" + g.template(depth-1) + "</varstart>"
		default:
			body := g.template(depth - 1)
			out += g.pick("<sift:each"+counts+">"+body+"</sift:each>", "<b><sift:within>"+body+"</sift:within>")
		}
	}
	return out
}

func TestMatchAgreesWithNaiveBacktracking(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(5, 6))}
	compared, matched := 0, 0
	for range 4000 {
		source := g.template(3)
		program := compile(t, source)
		for range 6 {
			page := ""
			for range g.IntN(12) {
				page += g.piece()
			}
			doc, all := element.Scan([]byte(page)), g.IntN(2) == 0
			want, finished := naiveMatches(program.Template().Nodes, doc, all)
			if !finished {
				continue
			}
			result, _ := program.Match(doc, Options{All: all, Bindings: true})
			var got []string
			for _, m := range result.Matches {
				var bound []string
				for _, b := range m.Bindings {
					bound = append(bound, fmt.Sprint(b.Name, " ", b.From, " ", b.To))
				}
				got = append(got, fmt.Sprint(m.From, m.To, bound))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("template %s\npage %s\nall %v\n got %q\nwant %q", source, page, all, got, want)
			}
			if failures := program.Explain(doc); (failures == nil) != (want != nil) {
				t.Fatalf("template %s\npage %s\ngives %q, and yet the failures %v", source, page, want, failures)
			}
			compared, matched = compared+1, matched+min(len(want), 1)
		}
	}
	if compared < 20_000 || matched < compared/4 {
		t.Errorf("only %d pairs were compared, and %d of them match", compared, matched)
	}
}
