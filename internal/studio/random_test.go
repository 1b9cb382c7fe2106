package studio

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A snapshot is a template as the matcher alone reads it, without the session's caches.
type snapshot struct {
	text string
	// cells has the values of each path, by page; a page that fails has none.
	cells []map[string]string
	// segments has the typed text of each segment, and the paths that it fills.
	segments map[string][]string
}

func (d desk) snapshot() snapshot {
	d.Helper()
	s := snapshot{text: d.draft().text, cells: make([]map[string]string, len(d.sheets)), segments: map[string][]string{}}
	_, program, err := compile(s.text)
	if err != nil {
		d.Fatalf("%v\n%s", err, s.text)
	} else if program == nil {
		return s
	}
	for _, p := range readScript(s.text).parts {
		s.segments[p.typed] = pathsIn(p.node)
	}
	for i, sheet := range d.sheets {
		if result, _ := program.Match(element.Scan(sheet.HTML), match.Options{URL: sheet.URL}); len(result.Matches) > 0 {
			s.cells[i] = map[string]string{}
			walkShape(program.Shape(), "", func(path string, c record.Column) {
				if c.Kind != record.Objects {
					s.cells[i][path] = spell(valuesAt(result.Matches[0].Fields, path))
				}
			})
		}
	}
	return s
}

func (d desk) randomAction(random *rand.Rand) action {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	paths := append(pathsIn(d.outcome.template.Nodes...), "none")
	a := action{
		Op: pick(strings.Fields("point point point point point point absent widen drop rename retype delete keep relax loosen " +
			"repair products list find datum paginate compare move move split section section unuse")...),
		Page: random.IntN(len(d.sheets)), Other: random.IntN(len(d.sheets)), Path: pick(paths...), Paths: []string{pick(paths...)},
		Text: pick("", "", "int", "price"), As: pick("", "", "value", "value", "item", "field"), Item: random.IntN(3),
		Edge: pick("start", "end"), By: 2*random.IntN(2) - 1,
	}
	// Most clicks are on a text, as a person's are.
	doc := d.sheets[a.Page].doc
	for range 8 {
		if a.Element = random.IntN(doc.Len()); doc.Elements[a.Element].IsText() {
			break
		}
	}
	if sections := d.comparisonView().Sections; len(sections) > 0 {
		a.Line = sections[random.IntN(len(sections))].To - 1
	}
	return a
}

// namedBy returns the top-level fields that an action may touch.
func (d desk) namedBy(a action, r reply, before snapshot) (names []string) {
	all := slices.Concat(slices.Collect(maps.Values(before.segments))...)
	switch a.Op {
	case "loosen", "repair", "relax":
		names = all
	case "keep":
		names = slices.DeleteFunc(all, func(path string) bool { return under(path, a.Paths) })
	case "delete":
		names = a.Paths
	case "products", "list":
		names = d.history[d.at-1].guessed
	case "move", "split", "section", "unuse":
		for _, s := range d.history[d.at-1].comparison.sections {
			_, body := s.context.find(readScript(before.text))
			names = append(names, pathsIn(body...)...)
		}
	case "point", "find", "datum", "paginate":
		names = slices.Collect(maps.Keys(r.Moved))
	default:
		names = []string{a.Path}
	}
	names = append(slices.Clone(names), r.Field)
	for i := range names {
		names[i], _, _ = strings.Cut(names[i], ".")
	}
	return names
}

// keepsTheRule checks a step against the one before it.
func (d desk) keepsTheRule(a action, r reply, before, after snapshot) {
	d.Helper()
	named := d.namedBy(a, r, before)
	for typed, paths := range before.segments {
		isOwn := slices.ContainsFunc(paths, func(path string) bool { return under(path, named) })
		if len(paths) > 0 && !isOwn && !strings.Contains(after.text, typed) {
			d.Errorf("it rewrote\n%s", typed)
		}
	}
	for page, cells := range before.cells {
		for path, was := range cells {
			now := after.cells[page][r.Moved.follow(path)]
			isTold := slices.ContainsFunc(d.changed, func(c cellChange) bool { return c.Page == page && c.Path == r.Moved.follow(path) })
			if now != was && (!under(path, named) || !isTold) {
				d.Errorf("%s on page %d went from %q to %q; it named %q, and told of it: %v", path, page, was, now, named, isTold)
			}
		}
	}
	for page, cells := range after.cells {
		for path, want := range cells {
			if got := spell(d.outcome.values(page, path)); got != want {
				d.Errorf("%s on page %d is shown as %q, but match gives %q", path, page, got, want)
			}
		}
	}
}

// Whatever is asked in whatever order, an action leaves alone the fields that
// it does not name, and tells of each cell that it changes. One that is refused
// changes nothing, and undo gives the text back.
func TestRandomActions(t *testing.T) {
	shop := pagesOf(shelf("Copper\u00a0Kettle $20.00", "Balloon\u00a0Whisk $14.50", "Soup\u00a0Ladle $16.00"), shelf("Box\u00a0Grater $7.00", "Frying\u00a0Pan $31.00"))
	starts := []struct {
		pages []page.Page
		// template is "" for the opening guess.
		template string
	}{{films(t)[:3], typed}, {films(t)[:3], ""}, {films(t)[:3], "<h1><variable name=title>"}, {shop, ""}}
	const rounds, steps = 12, 25
	done := 0
	for seed := range uint64(rounds) {
		random, start := rand.New(rand.NewPCG(seed, 17)), starts[int(seed)%len(starts)]
		d := guessing(t, start.pages)
		if start.template != "" {
			d.must(action{Op: "text", Text: start.template})
		}
		for step := range steps {
			a, before, at := d.randomAction(random), d.snapshot(), d.at
			r, err := d.do(t.Context(), a)
			after := d.snapshot()
			if err != nil || d.at == at {
				d.reads(before.text)
			} else {
				done++
				d.keepsTheRule(a, r, before, after)
				d.must(action{Op: "undo"})
				d.reads(before.text)
				d.must(action{Op: "redo"})
				d.reads(after.text)
			}
			if _, err := json.Marshal([]any{d.state(), d.detail(a.Page), d.problems(a.Page)}); err != nil || t.Failed() {
				t.Fatalf("seed %d, step %d (%v): %+v said %q, and turned\n%s\ninto\n%s", seed, step, err, a, r.Message, before.text, after.text)
			}
		}
	}
	if done < rounds*steps/4 {
		t.Errorf("only %d actions were carried out", done)
	}
}
