package learn

import (
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A dataIndex is a page's embedded data laid out in order, so that what is
// inside a value is a run of nodes. Node 0 is the root.
type dataIndex struct {
	page  *Page
	nodes []dataNode
	// nodeOf gives the first node of an array or object; references repeat some.
	nodeOf map[*embedded.Value]int
	byKey  sync.Map // syntax.Binding → func() map[string][]int
}

type dataNode struct {
	value       *embedded.Value
	step        embedded.Step
	parent, end int
}

// readData leaves out meta tags and microdata, which are learned as markup.
func (p *Page) readData() *dataIndex {
	x := &dataIndex{page: p, nodeOf: map[*embedded.Value]int{}}
	whole := p.Doc.Whole()
	var open []int
	p.Data().Root().Walk(func(trail embedded.Trail, v *embedded.Value) bool {
		if at := v.Element(); at >= 0 && trail[0].Key != embedded.AttributesKey && !whole.HasName(at, "script") {
			return false
		}
		node := dataNode{value: v, end: len(x.nodes) + 1}
		if open = open[:len(trail)]; len(trail) > 0 {
			node.step, node.parent = trail[len(trail)-1], open[len(open)-1]
		}
		if _, seen := x.nodeOf[v]; !seen && v.Len() > 0 {
			x.nodeOf[v] = len(x.nodes)
		}
		open, x.nodes = append(open, len(x.nodes)), append(x.nodes, node)
		return true
	})
	for _, node := range slices.Backward(x.nodes) {
		x.nodes[node.parent].end = max(x.nodes[node.parent].end, node.end)
	}
	return x
}

// lineage returns the nodes on the way down from one node to another, without the first.
func (x *dataIndex) lineage(from, to int) (nodes []int) {
	for ; to > from; to = x.nodes[to].parent {
		nodes = append(nodes, to)
	}
	slices.Reverse(nodes)
	return nodes
}

// converted returns the nodes, in order, by the key of what a binding makes of them.
func (x *dataIndex) converted(read syntax.Binding) map[string][]int {
	index, _ := x.byKey.LoadOrStore(read, sync.OnceValue(func() map[string][]int {
		index, convert, of := map[string][]int{}, x.page.dataConverter(read), read.RecordType()
		isFigure := read.Regex == "" && (of == record.Int || of == record.Number || of == record.Price || of == record.Date)
		for i, node := range x.nodes {
			raw := node.value.Raw()
			if raw == "" || isFigure && (len(raw) > longestLabel || !lexicon.HasDigit(raw)) || of == record.URL && !strings.ContainsAny(raw, "/.?") {
				continue
			}
			if value := convert(node.value); value != nil {
				index[keyOf(value)] = append(index[keyOf(value)], i)
			}
		}
		return index
	}))
	return index.(func() map[string][]int)()
}

// dataConverter is converter for the values that paths find.
func (p *Page) dataConverter(read syntax.Binding) func(*embedded.Value) any {
	byFormat := map[string]func(text, attr string) any{}
	return func(v *embedded.Value) any {
		own := read
		if own.Format = match.DataFormat(v, read); byFormat[own.Format] == nil {
			byFormat[own.Format] = p.converter(own)
		}
		return byFormat[own.Format](match.DataText(v, read), "")
	}
}

// A sighting is a node that gives an example value.
type sighting struct {
	node int
	read syntax.Binding
	cost float64
	// before and after are what else its text holds.
	before, text, after string
}

// find returns the sightings of a value, in order. keep is the field's conversion.
func (x *dataIndex) find(w *want, keep syntax.Binding) (found []sighting) {
	add := func(read syntax.Binding, key string, cost float64) {
		for _, node := range x.converted(read)[key] {
			s, raw := sighting{node: node, read: read, cost: cost}, x.nodes[node].value.Raw()
			switch of := read.RecordType(); {
			case of == record.Text && raw != w.text:
				s.cost += costRespelled
			case (of == record.Int || of == record.Number || of == record.Price) && lexicon.HasLetter(raw):
				s.cost += costPart
			}
			found = append(found, s)
		}
	}
	plain := keep
	plain.Regex, plain.Sub = "", ""
	if add(plain, w.key, 0); w.alias != "" && w.alias != w.key {
		add(plain, w.alias, 0)
	}
	if found == nil && plain != keep {
		add(keep, w.key, 0)
	}
	if plain.Type == "" && plain.Follow == "" {
		// The data may spell it otherwise: 36.0 for 36, a moment for its day, a link without its host.
		switch of := record.GuessType([]string{w.text}); {
		case of == record.Int || of == record.Number:
			add(syntax.Binding{Type: record.Number.String()}, trimZeros(w.key), costPart)
		case found == nil && (of == record.Date || of == record.URL):
			add(syntax.Binding{Type: of.String()}, w.key, costRespelled)
		}
		if found == nil && !slices.ContainsFunc(w.spots, spot.isWhole) {
			found = x.findParts(w.key)
		}
	}
	slices.SortStableFunc(found, func(a, b sighting) int { return a.node - b.node })
	return found
}

// findParts finds a text amid others, in short strings.
func (x *dataIndex) findParts(key string) (found []sighting) {
	for whole, nodes := range x.converted(syntax.Binding{}) {
		at := strings.Index(whole, key)
		if key == "" || at < 0 || len(whole) > len(key)+longestAffix {
			continue
		}
		for _, node := range nodes {
			text := x.nodes[node].value.Text()
			from, to := unfold(text, at, at+len(key))
			s := sighting{node: node, before: text[:from], text: text[from:to], after: text[to:]}
			if s.cost = costPart + costPartPerByte*float64(len(text)-len(s.text)); !splitsWord(s.before, s.text) && !splitsWord(s.text, s.after) {
				found = append(found, s)
			}
		}
	}
	return found
}
