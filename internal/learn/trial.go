package learn

import (
	"hash/maphash"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// A trial is a pattern compiled by the real matcher. One that the matcher
// refuses finds nothing.
type trial struct{ program *match.Program }

// try finds nothing once learning has been stopped, which soon ends every search.
func (t *task) try(pattern []*syntax.Node) trial {
	if t.options.stopped() != nil {
		return trial{}
	}
	return tryAll(nodes(syntax.Segment(pattern...)))
}

func tryAll(segments []*syntax.Node) trial {
	program, err := match.Compile(&syntax.Template{Nodes: segments}, match.Limits{})
	if err != nil || !canBeWritten(segments) {
		return trial{}
	}
	return trial{program}
}

// canBeWritten is false if a page's tag would be read back as an operator, or
// is the debris of broken markup.
func canBeWritten(pattern []*syntax.Node) bool {
	can := true
	syntax.Walk(pattern, func(n *syntax.Node) bool {
		if name := strings.TrimPrefix(n.Tag, "/"); n.Op == syntax.OpTag && element.CodeOf(name) == element.Other {
			can = can && isPlainName(name) && !strings.HasPrefix(name, "sift:")
			for op := syntax.OpVariable; op <= syntax.OpFillSpans; op++ {
				can = can && name != op.String()
			}
		}
		return can
	})
	return can
}

func (t trial) match(doc *element.Doc, url string, bindings bool) match.Match {
	if t.program != nil {
		result, err := t.program.Match(doc, match.Options{URL: url, Bindings: bindings})
		if err == nil && len(result.Matches) > 0 {
			return result.Matches[0]
		}
	}
	return match.Match{}
}

// all returns the values that the pattern binds on a page.
func (t trial) all(p *Page) []hit { return t.allIn(p.Doc, p.URL) }

func (t trial) allIn(doc *element.Doc, url string) (hits []hit) {
	for _, b := range t.match(doc, url, true).Bindings {
		if b.Value != nil {
			hits = append(hits, hit{b.Value, keyOf(b.Value), b.From, b.To, b.Attr})
		}
	}
	return hits
}

func (t trial) first(p *Page) hit {
	if hits := t.all(p); hits != nil {
		return hits[0]
	}
	return hit{}
}

// value returns the one field that the pattern fills.
func (t trial) value(p *Page) any {
	if fields := t.match(p.Doc, p.URL, false).Fields; len(fields) > 0 {
		return fields[0].Value
	}
	return nil
}

// distinct calls visit with each rule that is spelled unlike all before it,
// cheapest first, until visit returns false.
func distinct(rules []rule, seen map[uint64]bool, visit func(rule) bool) {
	for _, r := range cheapest(rules, len(rules), func(r rule) float64 { return r.cost }) {
		if spelling := fingerprint(r.scope, r.lead, r.take); !seen[spelling] {
			if seen[spelling] = true; !visit(r) {
				return
			}
		}
	}
}

// seed differs from run to run, so hashes may be compared but never ordered.
var seed = maphash.MakeSeed()

// fingerprint hashes patterns, which is much quicker than printing them.
func fingerprint(patterns ...[]*syntax.Node) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	var write func([]*syntax.Node)
	write = func(all []*syntax.Node) {
		for _, n := range all {
			type plain struct {
				op                             syntax.Op
				tag, text, when                string
				field                          syntax.Binding
				noContent, negate, lazy, inner bool
				min, max                       int
			}
			maphash.WriteComparable(&h, plain{n.Op, n.Tag, n.Text, n.When, n.Field, n.NoContent, n.Negate, n.Lazy, n.Inner, n.Min, n.Max})
			for _, test := range n.Tests {
				maphash.WriteComparable(&h, test)
			}
			for _, bind := range n.Binds {
				maphash.WriteComparable(&h, bind)
			}
			for _, tag := range n.Tags {
				maphash.WriteComparable(&h, tag)
			}
			write(n.Body)
			maphash.WriteComparable(&h, len(n.Body))
		}
	}
	for _, pattern := range patterns {
		write(pattern)
	}
	return h.Sum64()
}
