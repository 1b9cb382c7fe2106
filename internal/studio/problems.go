package studio

import (
	"fmt"
	"slices"

	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A problem says why a page failed, or why it lacks some fields.
type problem struct {
	// Fatal says that the page gives no record because of it.
	Fatal  bool     `json:"fatal"`
	Fields []string `json:"fields"`
	// Message is for anyone. Detail and Hint speak of tags, for those who edit the template.
	Message string `json:"message"`
	Detail  string `json:"detail"`
	Hint    string `json:"hint"`
	// Line is in the template. Element is where the match stopped, or -1.
	Line    int     `json:"line"`
	Element int     `json:"element"`
	Fixes   []offer `json:"fixes"`
}

// problems explains a page that fails, or else the gaps of some top-level
// fields; with none, all of them.
func (s *Session) problems(page int, names ...string) []problem {
	o, problems := s.outcome, []problem{}
	if err := o.errs[page]; err != nil && o.program != nil {
		return append(problems, problem{Fatal: true, Fields: []string{}, Message: err.Error(), Element: -1, Fixes: []offer{}})
	}
	gaps := slices.DeleteFunc(o.names(), func(name string) bool {
		return !record.Absent(o.held(page, name)) || names != nil && !slices.Contains(names, name)
	})
	if o.program == nil || len(gaps) == 0 && !o.failed[page] {
		return problems
	}
	fixer := fixer{Session: s, page: page, values: o.found(page), alignments: map[int][]diff.Section{}}
	failures := o.explain(page, gaps)
	blocked := slices.ContainsFunc(failures, func(f match.Failure) bool { return f.Segment == nil || f.Segment.Required })
	for _, f := range failures {
		p := problem{
			Fatal: f.Segment == nil || f.Segment.Required || o.failed[page] && !blocked, Fields: []string{},
			Message: inWords(f, o.template.Nodes), Detail: f.Message(), Hint: f.Hint, Line: f.Expected[0].Pos.Line, Element: -1, Fixes: []offer{},
		}
		if f.Found != "" {
			p.Element = s.sheets[page].doc.IndexAt(f.Offset)
		}
		gaps = slices.DeleteFunc(gaps, func(name string) bool {
			concerned := f.Segment == nil || slices.Contains(pathsIn(f.Segment), name)
			if concerned {
				p.Fields = append(p.Fields, name)
			}
			return concerned
		})
		switch {
		case f.Segment == nil:
			p.Fixes = []offer{{"Learn each field on its own", action{Op: "loosen", Page: page}}}
		case f.Segment.Required && !slices.ContainsFunc(o.units, func(u *unit) bool { return len(u.results[page].Matches) > 0 }):
			p.Fixes = fixer.fixes(p.Fields)
		case f.Segment.Required:
			p.Fixes = append(fixer.fixes(p.Fields), offer{"Make the segment optional", action{Op: "relax", Page: page}})
		default:
			p.Fixes = fixer.fixes(p.Fields)
		}
		if p.Fatal && 2*o.failures() > len(s.sheets) {
			p.Fixes = append([]offer{repairOffer}, p.Fixes...)
		}
		if len(p.Fields) > 0 || p.Fatal && (blocked || len(problems) == 0) {
			problems = append(problems, p)
		}
	}
	for _, name := range gaps {
		problems = append(problems, problem{
			Fields: []string{name}, Message: "its place is there, but holds no value of its type", Element: -1, Fixes: fixer.fixes([]string{name}),
		})
	}
	return problems
}

// explain returns the failures of the required segments, and of those that fill some fields.
func (o *outcome) explain(page int, names []string) []match.Failure {
	var nodes []*syntax.Node
	for _, n := range o.template.Nodes {
		isFirst := nodes == nil && o.failed[page]
		if !n.Op.IsDirective() && (n.Op != syntax.OpSegment || n.Required || isFirst || (&part{node: n}).fills(names)) {
			nodes = append(nodes, n)
		}
	}
	program, err := o.compile(nodes)
	if err != nil {
		return nil
	}
	return program.Explain(o.sheets[page].doc)
}

// inWords says what a failure means to someone who reads the page, not its markup.
func inWords(f match.Failure, pattern []*syntax.Node) string {
	expected, passed := f.Expected[0], ""
	if f.Segment != nil {
		pattern = f.Segment.Body
	}
	syntax.Walk(pattern, func(n *syntax.Node) bool {
		if n.Op == syntax.OpText && n.Pos.Offset < expected.Pos.Offset {
			passed = n.Text
		}
		return n.Op != syntax.OpOptional && n.Op != syntax.OpAlternative
	})
	switch {
	case expected.ReadsData():
		return "the page's data has nothing at " + expected.Path
	case expected.Op == syntax.OpText:
		return fmt.Sprintf("the template looks for the text “%s”, and does not find it there", shorten(expected.Text, longestQuote))
	case passed != "":
		return fmt.Sprintf("the page has “%s”, but what follows is laid out in another way", shorten(passed, longestQuote))
	case f.Matched > 0:
		return "the place where the template looks is laid out in another way here"
	}
	return "the page has no place like the one where the template looks"
}

// A fixer proposes values for a page's gaps: whatever stands where a page that
// works has its value, when the two are aligned.
type fixer struct {
	*Session
	page       int
	values     []found
	alignments map[int][]diff.Section
}

func (x *fixer) fixes(names []string) []offer {
	fixes, doc := []offer{}, x.sheets[x.page].doc
	for _, name := range names {
		if x.outcome.fields[name].Kind != record.Scalar {
			continue
		}
		if at := x.counterpart(name); at >= 0 {
			label := fmt.Sprintf("Use “%s” as %s", shorten(doc.Text(at), longestQuote), name)
			fixes = append(fixes, offer{label, action{Op: "point", As: "value", Page: x.page, Path: name, Element: at}})
		}
	}
	return fixes
}

// counterpart returns the text that may be a field's value, or -1.
func (x *fixer) counterpart(name string) int {
	const mostAlignments, longestSection = 3, 12
	good := 0
	for good < len(x.sheets) && record.Absent(x.outcome.value(good, name)) {
		good++
	}
	if good == len(x.sheets) {
		return -1
	}
	ours, theirs := x.sheets[x.page].doc, x.sheets[good].doc
	if x.alignments[good] == nil && len(x.alignments) < mostAlignments {
		x.alignments[good] = diff.Align(theirs, ours, diff.Options{}).Sections()
	}
	spot, ok := x.outcome.example(good, name).(learn.Spot)
	if !ok || spot.Attr != "" {
		return -1
	}
	for _, s := range x.alignments[good] {
		if s.A0 >= spot.To || spot.From >= s.A1 || s.A1-s.A0 > longestSection || s.B1-s.B0 > longestSection {
			continue
		}
		for i := s.B0; i < s.B1; i++ {
			if !ours.Elements[i].IsText() || ours.Elements[i].Hidden() ||
				slices.ContainsFunc(x.values, func(f found) bool { return pointing.Overlap(f.spot, pointing.Whole(layout.Of(ours), i)) }) {
				continue
			}
			if pointing.CouldStandFor(layout.Of(ours), i, layout.Of(theirs), spot) {
				return i
			}
		}
	}
	return -1
}
