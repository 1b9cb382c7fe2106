package learn

import (
	"math"
	"slices"
	"sort"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A dataTask learns a field as paths. A value, a list and the items of a list
// are each a path; the fields of those items are learned with the items as roots.
type dataTask struct {
	*task
	queries    map[*Page]*embedded.Query
	converters map[conversion]func(*embedded.Value) any
	found      map[*want][]sighting
	// sighted holds the source and text of each example value that is in the data.
	sighted map[[2]string]bool
}

type conversion struct {
	page *Page
	read syntax.Binding
}

// A root is where paths start: a page's data, or one item in it.
type root struct {
	page *Page
	item *embedded.Value
	// example is what the field is there, if the root is labelled.
	example any
}

// A dataField is the learned field, or one inside it.
type dataField struct {
	name, path       string
	labelled, others []root
}

// A dataRule is a candidate, with its loss on each labelled root.
type dataRule struct {
	node   *syntax.Node
	path   *embedded.Path
	cost   float64
	losses []float64
	counts []int
	lost   []string
}

func newDataTask(t *task) *dataTask {
	return &dataTask{t, map[*Page]*embedded.Query{}, map[conversion]func(*embedded.Value) any{}, map[*want][]sighting{}, map[[2]string]bool{}}
}

func (d *dataTask) solve(lessons []lesson, others []*Page) (s solution) {
	f := dataField{name: d.name, path: d.path}
	for _, l := range lessons {
		f.labelled = append(f.labelled, root{page: l.page, example: l.value})
	}
	for _, p := range others {
		f.others = append(f.others, root{page: p})
	}
	chain, score := d.solveField(f)
	for _, r := range chain {
		s.patterns, s.score, s.lost = append(s.patterns, nodes(r.node)), score, chain[0].lost
	}
	return s
}

// solveField returns a rule and its fallbacks, or nil.
func (d *dataTask) solveField(f dataField) ([]*dataRule, float64) {
	kind := record.Scalar
	var labelled, teachers []root
	for _, r := range f.labelled {
		switch {
		case record.Absent(r.example):
			labelled = append(labelled, r)
		case d.sightings(r, f.path, r.example) == nil: // it teaches nothing
			f.others = append(f.others, r)
		default:
			of, _ := new(task).inspect(r.example, r.page)
			if kind == record.Scalar {
				kind = of
			}
			labelled, teachers = append(labelled, r), append(teachers, r)
		}
	}
	if f.labelled, teachers = labelled, spread(teachers, mostTeachers); teachers == nil || d.options.stopped() != nil {
		return nil, 0
	}
	if f.path == d.path {
		kind = d.kind
	}
	if kind == record.Objects || kind == record.Keyed {
		return bestDataChain(d.rowRules(f, teachers, kind))
	}
	rules := d.valueRules(f, teachers)
	for _, r := range rules {
		if kind == record.List {
			d.judgeList(f, r)
		} else {
			d.judgeValue(f, r)
		}
	}
	if kind == record.List {
		weighDataShortfalls(f, rules)
	}
	return bestDataChain(rules)
}

// sightings returns where the values of an example stand inside a root.
func (d *dataTask) sightings(r root, path string, example any) (all []sighting) {
	x := r.page.embedded()
	from, inside := x.nodeOf[r.item]
	if !inside && r.item != nil {
		return nil
	}
	eachLeaf(example, path, func(path string, value any) {
		w := d.lookUp(r.page, path, value)
		found, known := d.found[w]
		if !known {
			found = x.find(w, d.forValue(path, value).keep)
			d.found[w], d.sighted[[2]string{r.page.Source, w.text}] = found, found != nil
		}
		firstFrom := func(node int) int { return sort.Search(len(found), func(i int) bool { return found[i].node >= node }) }
		found = found[firstFrom(from):firstFrom(x.nodes[from].end)]
		all = append(all, found[:min(len(found), 2*mostSpotsTried)]...)
	})
	return all
}

// valueRules proposes paths to the first value of each teacher's example.
func (d *dataTask) valueRules(f dataField, teachers []root) (rules []*dataRule) {
	seen := map[[2]any]bool{}
	for _, r := range teachers {
		var found []sighting
		for _, item := range items(r.example) {
			if found = d.sightings(r, f.path, item); found != nil {
				break
			}
		}
		x := r.page.embedded()
		for _, s := range found {
			for _, c := range d.cuts(r.page, s.before, s.text, s.after) {
				for _, w := range d.ways(x, x.nodeOf[r.item], s.node, f.name, false) {
					n := &syntax.Node{Op: syntax.OpData, Field: s.read, Path: r.spell(w.trail)}
					if n.Field.Name = f.name; c.regex != "" {
						n.Field.Regex = c.regex
					}
					if path, err := embedded.ParsePath(n.Path); err == nil && !seen[[2]any{n.Path, n.Field}] {
						seen[[2]any{n.Path, n.Field}] = true
						rules = append(rules, &dataRule{node: n, path: path, cost: s.cost + c.cost + w.cost - namesakeGain(f.name, w.trail)})
					}
				}
			}
		}
	}
	return cheapest(rules, mostPaths, func(r *dataRule) float64 { return r.cost })
}

func (r root) spell(trail embedded.Trail) string {
	if r.item == nil {
		return trail.String()
	}
	return trail.From("@")
}

func (d *dataTask) query(p *Page) *embedded.Query {
	if d.queries[p] == nil {
		d.queries[p] = p.Data().Query()
	}
	return d.queries[p]
}

// hits converts what a path found, as far as that is needed to judge it.
func (d *dataTask) hits(p *Page, values []*embedded.Value, read syntax.Binding, most int) (hits []hit) {
	key := conversion{p, read}
	if d.converters[key] == nil {
		d.converters[key] = p.dataConverter(read)
	}
	for _, v := range values {
		if v.HasText() && len(hits) < most {
			value := d.converters[key](v)
			hits = append(hits, hit{value: value, key: keyOf(value)})
		}
	}
	return hits
}

func gives(h hit, w *want) bool { return w.equals(h) || h.found() && h.key == trimZeros(w.key) }

func distinctKeys(hits []hit) int {
	keys := map[string]bool{}
	for _, h := range hits {
		keys[h.key] = true
	}
	return len(keys)
}

func (d *dataTask) judgeValue(f dataField, rule *dataRule) {
	run := func(r root) []hit {
		values, _ := d.query(r.page).Select(rule.path, r.item)
		if hits := d.hits(r.page, values, rule.node.Field, mostRivals); hits != nil && hits[0].found() {
			return hits
		}
		return nil
	}
	var firsts []hit
	for _, r := range f.labelled {
		hits, loss := run(r), lossWrong
		switch absent := record.Absent(r.example); {
		case hits == nil && absent, hits != nil && !absent && gives(hits[0], d.lookUp(r.page, f.path, r.example)):
			loss = 0
		case hits == nil:
			loss = lossMissing
		}
		rule.losses, rule.counts = append(rule.losses, loss*d.lossWeight()), append(rule.counts, len(hits))
		if hits != nil { // would another value have matched, had it come first?
			rule.cost += costAmbiguous * math.Log2(float64(distinctKeys(hits))) / float64(len(f.labelled))
			firsts = append(firsts, hits[0])
		}
	}
	if !slices.Contains(rule.losses, 0) {
		return
	}
	for _, r := range f.others {
		if hits := run(r); hits != nil {
			firsts = append(firsts, hits[0])
		} else {
			rule.cost += costDissent * lossStranger / float64(len(f.others)+1)
		}
	}
	if distinctKeys(firsts) == 1 {
		rule.cost += costConstant * (1 - 1/float64(len(firsts)))
	}
}

// judgeList makes a rule for one value into one for all that its path leads to.
func (d *dataTask) judgeList(f dataField, rule *dataRule) {
	read := rule.node.Field
	rule.node = syntax.EachAt("", rule.node.Path, &syntax.Node{Op: syntax.OpData, Field: read})
	for _, r := range f.labelled {
		values, _, _ := d.query(r.page).Items(rule.path, r.item)
		hits := slices.DeleteFunc(d.hits(r.page, values, read, 2*mostItems), func(h hit) bool { return !h.found() })
		var options [][]int
		for _, item := range items(r.example) {
			if w := d.lookUp(r.page, f.path, item); d.found[w] != nil {
				options = append(options, slices.DeleteFunc(indices(len(hits)), func(j int) bool { return !gives(hits[j], w) }))
			}
		}
		rule.losses = append(rule.losses, d.dataListLoss(r, len(options), len(hits), inOrder(options)))
		rule.counts = append(rule.counts, distinctKeys(hits))
		rule.cost += costRepeats * float64(len(hits)-distinctKeys(hits)) / float64(max(len(hits), 1)*len(f.labelled))
	}
	d.weighAbsence(f, rule)
}

// dataListLoss compares a number of items with the placed ones of an example, which may stop early.
func (d *dataTask) dataListLoss(r root, placed, found int, links []link) float64 {
	weight := d.lossWeight()
	switch {
	case placed == 0 && found == 0:
		return 0
	case placed == 0:
		return weight * lossWrong
	case len(links) == 0 && found == 0:
		return weight * lossList
	case len(links) == 0:
		return weight * lossList * lossWrong
	}
	// An item that the data spells otherwise is one fault, not a miss and a stranger.
	excused := max(len(items(r.example)), placed) - len(links)
	end := links[len(links)-1].with + 1
	stranger := lossStranger
	if d.options.Stale {
		stranger = lossCousin
	}
	faults := float64(placed-len(links)) + stranger*float64(max(end-len(links)-excused, 0))
	loss := lossList*max(faults/max(float64(placed), faults, wholeList), float64(placed-len(links))/float64(placed)) + lossImperfect*min(faults, 1)
	if placed >= wholeList && end+excused < found && !d.options.Stale {
		loss += lossOverrun
	}
	return weight * loss
}

// weighAbsence charges a list for the unlabelled roots that lack it.
func (d *dataTask) weighAbsence(f dataField, rule *dataRule) {
	if !rule.servesSome() {
		return
	}
	for _, r := range f.others {
		if values, _, _ := d.query(r.page).Items(rule.path, r.item); len(values) == 0 {
			rule.cost += costDissent * lossStranger / float64(len(f.others)+1)
		}
	}
}

func (r *dataRule) servesSome() bool {
	return slices.ContainsFunc(r.counts, func(n int) bool { return n > 0 })
}

// weighDataShortfalls charges for stopping early after a short example, where
// another path fits as well and goes on: the first of several groups.
func weighDataShortfalls(f dataField, rules []*dataRule) {
	for i := range f.labelled {
		most := 0
		for _, r := range rules {
			if r.losses[i] == 0 {
				most = max(most, r.counts[i])
			}
		}
		for _, r := range rules {
			if r.counts[i] < most {
				r.cost += costFewer * (1 - float64(r.counts[i])/float64(most)) / float64(len(f.labelled))
			}
		}
	}
}

// bestDataChain picks the best rule, and fallbacks for the roots where it finds nothing.
func bestDataChain(rules []*dataRule) (chain []*dataRule, score float64) {
	scoreOf := func(chain []*dataRule) float64 {
		score := costSegment * float64(len(chain)-1)
		for _, r := range chain {
			score += r.cost / float64(len(chain))
		}
		for i := range chain[0].losses {
			score += chain[max(slices.IndexFunc(chain, func(r *dataRule) bool { return r.counts[i] > 0 }), 0)].losses[i]
		}
		return score
	}
	score = math.Inf(1)
	for start := chain; len(start) < mostSegments; start = chain {
		for _, next := range rules {
			with := append(slices.Clip(start), next)
			// A fallback that is cheaper than the rules before it must still earn its place.
			if next.servesSome() && !slices.Contains(start, next) && scoreOf(with) < score && (start == nil || fillsGap(start, next)) {
				chain, score = with, scoreOf(with)
			}
		}
		if len(chain) == len(start) {
			break
		}
	}
	return chain, score
}

func fillsGap(chain []*dataRule, next *dataRule) bool {
	for i, count := range next.counts {
		if count > 0 && next.cost < dearestLink && !slices.ContainsFunc(chain, func(r *dataRule) bool { return r.counts[i] > 0 }) {
			return true
		}
	}
	return false
}
