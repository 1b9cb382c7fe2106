package learn

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// The costs of paths, in the units of costs.go.
const (
	costDeclared = 1.3 // JSON-LD
	costState    = 2.0 // an app's own data
	costAside    = 1.0 // under a key such as "related"
	costKey      = 0.03
	costEvery    = 0.25 // [*]
	costFilter   = 0.4  // [?@.type=='…']
	costFirst    = 0.5  // [0]
	costFlag     = 0.9  // [?@.selected==true]
	costSearch   = 0.9  // ..key
	costAnyKey   = 1.2  // [*] for a key that looks steady
	costIDKey    = 4.0
	costFewer    = 1.0 // it finds none of the further items that another path finds
	costRepeats  = 3.0 // all its items come twice

	mostPaths      = 300
	mostRowsLinked = 24
)

// A way is a path that leads to a node on one page, and may do so on others.
type way struct {
	trail embedded.Trail
	cost  float64
}

// ways returns the cheapest ways from one node to another: step by step, and
// by a search for one of the last keys. With many, the last step takes a list.
func (d *dataTask) ways(x *dataIndex, from, to int, name string, many bool) []way {
	const mostWays, mostPerSearch, lastKeys = 40, 3, 3
	line := x.lineage(from, to)
	choices := make([][]way, len(line))
	var keys []int
	for i, node := range line {
		choices[i] = d.steps(x, node, name)
		if many && i == len(line)-1 {
			choices[i] = slices.DeleteFunc(choices[i], func(w way) bool { return w.trail[0].Kind == embedded.ByKey || w.trail[0].Kind == embedded.ByIndex })
		} else if x.nodes[node].step.Kind == embedded.ByKey && !d.isVolatile(x, node) {
			keys = append(keys, i)
		}
	}
	all := joinWays(choices, mostWays)
	// A search stays within one script, or one type of declared item.
	top := 0
	if from == 0 && x.page.Data().Self() == nil {
		top = 2
	}
	for k := max(len(keys)-lastKeys, 0); k < len(keys); k++ {
		search := []way{{embedded.Trail{{Kind: embedded.AnyDepth, Key: x.nodes[line[keys[k]]].step.Key}}, costSearch}}
		starts := []int{top}
		if k > 0 && keys[k-1] >= top { // as in offers..price, for one offer or many
			starts = append(starts, keys[k-1]+1)
		}
		for _, start := range starts {
			if start <= keys[k] {
				all = append(all, joinWays(slices.Concat(choices[:start], [][]way{search}, choices[keys[k]+1:]), mostPerSearch)...)
			}
		}
	}
	if from == 0 {
		for i := range all {
			all[i].cost += sourceCost(x, line)
		}
	}
	return all
}

func joinWays(choices [][]way, most int) []way {
	all := []way{{}}
	for _, options := range choices {
		var longer []way
		for _, w := range all {
			for _, next := range options {
				longer = append(longer, way{w.trail.With(next.trail...), w.cost + next.cost})
			}
		}
		all = cheapest(longer, most, func(w way) float64 { return w.cost })
	}
	return all
}

var asideKeys, formerKeys = lexicon.Of("data.aside"), lexicon.Of("data.former")

// sourceCost says how likely a part of the data is to keep its shape, and to be
// about the page's subject.
func sourceCost(x *dataIndex, line []int) (cost float64) {
	switch {
	case x.page.Data().Self() != nil:
	case x.nodes[line[0]].step.Key == embedded.SchemaKey:
		cost = costDeclared
	default:
		cost = costState
	}
	if slices.ContainsFunc(line, func(node int) bool { return asideKeys.Among(lexicon.NameWords(x.nodes[node].step.Key)) }) {
		cost += costAside
	}
	return cost
}

// isVolatile reports whether the step to a node is an index, or a key that holds an id.
func (d *dataTask) isVolatile(x *dataIndex, node int) bool {
	n := x.nodes[node]
	return n.step.Kind == embedded.ByIndex || embedded.IsID(n.step.Key) || n.value.IsKeyedBy(n.step.Key) || n.value.Len() > 0 && d.data[fold(n.step.Key)]
}

// steps returns the steps that lead to a node from its parent.
func (d *dataTask) steps(x *dataIndex, node int, name string) []way {
	n := x.nodes[node]
	siblings := x.nodes[n.parent].value.Len()
	own, every := way{trail: embedded.Trail{n.step}}, way{embedded.Trail{{Kind: embedded.Every}}, costEvery}
	switch {
	case !d.isVolatile(x, node) && (n.value.Len() == 0 || n.parent == 0):
		return []way{{own.trail, costKey}}
	case !d.isVolatile(x, node):
		return []way{{own.trail, costKey}, {every.trail, costAnyKey}}
	case n.step.Kind == embedded.ByKey:
		own.cost = costIDKey
	case siblings == 1:
		return []way{{own.trail, costKey}, every}
	case n.step.Index == 0:
		own.cost = costFirst
	default:
		own.cost = costPosition + costPerPosition*float64(min(n.step.Index, wholeList))
	}
	return append(d.filters(n.value, name), own, every)
}

var kindKeys, labelKeys = lexicon.Of("data.kind"), lexicon.Of("data.label")

// filters pick an object by what it says that it is.
func (d *dataTask) filters(object *embedded.Value, name string) (filters []way) {
	const most = 3
	for key, v := range object.Members() {
		words, text := lexicon.NameWords(key), v.Raw()
		literal, cost := embedded.Quote(text), costFilter
		switch {
		case len(words) == 0 || text == "" || len(text) > longestLabel || d.data[fold(text)] || embedded.IsID(text):
			continue
		case v.Kind() == embedded.Bool && text == "true":
			literal, cost = text, costFlag
		case v.Kind() != embedded.String:
			continue
		case kindKeys.Has(words[len(words)-1]):
		case labelKeys.Has(words[len(words)-1]):
			cost = costLabel - gainNamesake*layout.NameLikeness(name, text)
		default:
			continue
		}
		test := embedded.Trail{{Key: key}}.From("@") + "==" + literal
		filters = append(filters, way{embedded.Trail{{Kind: embedded.Filtered, Key: test}}, cost})
	}
	return cheapest(filters, most, func(w way) float64 { return w.cost })
}

// namesakeGain says how well the last keys of a trail echo a field's name.
func namesakeGain(name string, trail embedded.Trail) (gain float64) {
	var keys []string
	for _, step := range trail {
		if step.Kind == embedded.ByKey || step.Kind == embedded.AnyDepth {
			keys = append(keys, step.Key)
		}
	}
	if keys == nil {
		return 0
	}
	last, both := keys[len(keys)-1], strings.Join(keys[max(len(keys)-2, 0):], " ")
	gain = gainNamesake * max(layout.NameLikeness(name, last), layout.NameLikeness(name, both))
	// A price and the one before a sale are equal in most examples.
	if formerKeys.Among(lexicon.NameWords(both)) && !formerKeys.Among(lexicon.NameWords(name)) {
		gain -= gainNamesake
	}
	return gain
}
