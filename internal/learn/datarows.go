package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// rowRules finds the paths to the items that hold an example's rows, then learns
// the fields in the items of the best few.
func (d *dataTask) rowRules(f dataField, teachers []root, kind record.Kind) []*dataRule {
	const mostFilled = 6
	rules := d.itemRules(f, teachers)
	for _, rule := range rules {
		for _, r := range f.labelled {
			values, _, _ := d.query(r.page).Items(rule.path, r.item)
			rows, links := d.linkItems(r, f.path, values)
			rule.losses, rule.counts = append(rule.losses, d.dataListLoss(r, len(rows), len(values), links)), append(rule.counts, len(values))
		}
	}
	// Values of other kinds among the items cost nothing once they give no field.
	rules = cheapest(rules, mostFinalists, func(r *dataRule) float64 { return r.cost + slices.Min(r.losses) })
	seen := map[string]int{}
	rules = slices.DeleteFunc(rules, func(rule *dataRule) bool {
		// Paths that lead to the same items on the example pages differ only in their cost.
		var all strings.Builder
		for _, r := range slices.Concat(f.labelled, f.others) {
			values, _, _ := d.query(r.page).Items(rule.path, r.item)
			all.WriteString(identify(values))
		}
		seen[all.String()]++
		return seen[all.String()] > 1 || len(seen) > mostFilled || !d.fillItems(f, rule, kind)
	})
	weighDataShortfalls(f, rules)
	return rules
}

func (d *dataTask) itemRules(f dataField, teachers []root) (rules []*dataRule) {
	seen := map[string]bool{}
	for _, r := range teachers {
		x := r.page.embedded()
		from, tried := x.nodeOf[r.item], map[int]bool{}
		for _, row := range spread(rowsOf(r.example), 2) {
			for _, s := range d.sightings(r, f.path, row) {
				for _, node := range x.lineage(from, x.nodes[s.node].parent) {
					if tried[node] || !d.isVolatile(x, node) || !d.holds(root{page: r.page, item: x.nodes[node].value}, f.path, row) {
						continue
					}
					tried[node] = true
					for _, w := range d.ways(x, from, node, f.name, true) {
						n := syntax.EachAt(f.name, r.spell(w.trail))
						if path, err := embedded.ParsePath(n.Path); err == nil && !seen[n.Path] {
							seen[n.Path] = true
							rules = append(rules, &dataRule{node: n, path: path, cost: w.cost - namesakeGain(f.name, w.trail)/2})
						}
					}
				}
			}
		}
	}
	return cheapest(rules, mostPaths, func(r *dataRule) float64 { return r.cost })
}

// holds reports whether an item has most of a row's values that the page's data has at all.
func (d *dataTask) holds(item root, path string, row record.Object) bool {
	placed, inside := 0, 0
	eachLeaf(row, path, func(path string, value any) {
		if d.sightings(item, path, value) != nil {
			inside++
		}
		if d.found[d.lookUp(item.page, path, value)] != nil {
			placed++
		}
	})
	return 3*inside > 2*placed
}

// linkItems pairs the placed rows of an example with items.
func (d *dataTask) linkItems(r root, path string, values []*embedded.Value) ([]record.Object, []link) {
	rows := slices.DeleteFunc(rowsOf(r.example), func(row record.Object) bool { return d.sightings(r, path, row) == nil })
	rows = rows[:min(len(rows), mostRowsLinked)]
	options := make([][]int, len(rows))
	for i, row := range rows {
		for j, v := range values[:min(len(values), mostItems)] {
			if d.holds(root{page: r.page, item: v}, path, row) {
				options[i] = append(options[i], j)
			}
		}
	}
	return rows, inOrder(options)
}

// fillItems learns the fields of a rule's items, and judges it anew by those that give any.
func (d *dataTask) fillItems(f dataField, rule *dataRule, kind record.Kind) bool {
	var sheets []sheet
	var linked, others []root
	for _, r := range slices.Concat(f.labelled, f.others) {
		values, _, _ := d.query(r.page).Items(rule.path, r.item)
		rows, links := d.linkItems(r, f.path, values)
		for _, row := range rows {
			sheets = append(sheets, sheet{fields: row})
		}
		for j, v := range values {
			if len(links) > 0 && links[0].with == j {
				linked, links = append(linked, root{r.page, v, rows[links[0].item]}), links[1:]
			} else if v.Len() > 0 {
				others = append(others, root{page: r.page, item: v})
			}
		}
	}
	names := fieldNames(sheets)
	for _, name := range names {
		inner := dataField{name: name, path: f.path + "." + name, others: spread(others, mostOtherPages)}
		for _, r := range linked {
			if example, said := r.example.(record.Object).Get(name); said {
				inner.labelled = append(inner.labelled, root{r.page, r.item, example})
			}
		}
		chain, score := d.solveField(inner)
		if chain == nil {
			rule.lost, score = append(rule.lost, inner.path), lossWeight*lossList
		}
		for _, r := range chain {
			rule.node.Body, rule.lost = append(rule.node.Body, r.node), append(rule.lost, r.lost...)
		}
		rule.cost += max(score, 0) / float64(2*len(names))
	}
	if kind == record.Keyed {
		rule.node.Key, rule.node.Value = keyField, valueField
	}
	if rule.node.Body == nil || kind == record.Keyed && rule.lost != nil {
		return false
	}
	d.judgeRows(f, rule)
	return true
}

func (d *dataTask) judgeRows(f dataField, rule *dataRule) {
	var paths []*embedded.Path
	for _, n := range rule.node.Body {
		path, _ := embedded.ParsePath(n.Path) // it has been parsed before
		paths = append(paths, path)
	}
	for i, r := range f.labelled {
		values, _, _ := d.query(r.page).Items(rule.path, r.item)
		distinct := map[string]bool{}
		values = slices.DeleteFunc(values, func(item *embedded.Value) bool {
			var row strings.Builder
			for _, path := range paths {
				if found, _ := d.query(r.page).Select(path, item); found != nil {
					row.WriteString(found[0].Scalar().Raw())
				}
			}
			if row.Len() > 0 {
				distinct[row.String()] = true
			}
			return row.Len() == 0
		})
		rows, links := d.linkItems(r, f.path, values)
		rule.losses[i], rule.counts[i] = d.dataListLoss(r, len(rows), len(values), links), len(distinct)
		rule.cost += costRepeats * float64(len(values)-len(distinct)) / float64(max(len(values), 1)*len(f.labelled))
	}
	d.weighAbsence(f, rule)
}

// identify spells which values these are.
func identify(values []*embedded.Value) string {
	if len(values) == 0 {
		return ";"
	}
	return fmt.Sprintf("%d %p %p;", len(values), values[0], values[len(values)-1])
}
