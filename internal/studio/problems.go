package studio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A problem says why a page failed, or why it lacks some fields.
type problem struct {
	// Fatal says that the page gives no record because of it.
	Fatal   bool     `json:"fatal"`
	Fields  []string `json:"fields"`
	Message string   `json:"message"`
	Hint    string   `json:"hint"`
	// Line is in the template. Element is where the match stopped, or -1.
	Line    int     `json:"line"`
	Element int     `json:"element"`
	Fixes   []offer `json:"fixes"`
}

func (s *Session) problems(page int) []problem {
	o, problems := s.outcome, []problem{}
	if err := o.errs[page]; err != nil {
		return append(problems, problem{Fatal: true, Fields: []string{}, Message: err.Error(), Element: -1, Fixes: []offer{}})
	}
	gaps := o.gaps(page)
	if o.program == nil || len(gaps) == 0 && !o.failed(page) {
		return problems
	}
	fixer := fixer{Session: s, page: page, values: s.found(page), alignments: map[int][]diff.Section{}}
	failures := o.program.Explain(s.sheets[page].doc)
	segments := len(slices.DeleteFunc(slices.Clone(o.template.Nodes), func(n *syntax.Node) bool { return n.Op != syntax.OpSegment }))
	blocked := slices.ContainsFunc(failures, func(f match.Failure) bool { return f.Segment == nil || f.Segment.Required })
	for _, f := range failures {
		fatal := f.Segment == nil || f.Segment.Required || o.failed(page) && !blocked
		p := problem{Fatal: fatal, Fields: []string{}, Message: f.Message(), Hint: f.Hint, Line: f.Expected[0].Pos.Line, Element: -1, Fixes: []offer{}}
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
		if f.Segment != nil {
			p.Fixes = fixer.fixes(p.Fields)
		}
		if f.Segment != nil && f.Segment.Required && len(failures) < segments {
			p.Fixes = append(p.Fixes, offer{"Make the segment optional", action{Op: "relax", Page: page}})
		}
		if f.Segment == nil {
			p.Fixes = append(p.Fixes, offer{"Learn each field on its own", action{Op: "loosen", Page: page}})
		}
		if len(p.Fields) > 0 || fatal && blocked {
			problems = append(problems, p)
		}
	}
	for _, name := range gaps {
		if !o.failed(page) {
			problems = append(problems, problem{
				Fields: []string{name}, Message: "its segment matches, but holds no value of its type", Element: -1, Fixes: fixer.fixes([]string{name}),
			})
		}
	}
	return problems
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
	const longestQuote = 40
	fixes, doc := []offer{}, x.sheets[x.page].doc
	for _, name := range names {
		if column, _ := x.outcome.column(name); column.Kind != record.Scalar {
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
	spot, ok := x.example(good, name).(learn.Spot)
	if !ok || spot.Attr != "" {
		return -1
	}
	for _, s := range x.alignments[good] {
		if s.A0 >= spot.To || spot.From >= s.A1 || s.A1-s.A0 > longestSection || s.B1-s.B0 > longestSection {
			continue
		}
		for i := s.B0; i < s.B1; i++ {
			if !ours.Elements[i].IsText() || ours.Elements[i].Hidden() ||
				slices.ContainsFunc(x.values, func(f found) bool { return overlap(f.spot, whole(ours, i)) }) {
				continue
			}
			if couldStandFor(ours, i, theirs, spot) {
				return i
			}
		}
	}
	return -1
}

// couldStandFor reports whether a text is written like another page's value, and
// is not under a label which that page has for something else.
func couldStandFor(ours *element.Doc, i int, theirs *element.Doc, value learn.Spot) bool {
	text := ours.Text(i)
	if record.GuessType([]string{text}) != record.GuessType([]string{theirs.Visible(value.From, value.To)}) || strings.HasSuffix(text, ":") {
		return false
	}
	if label := labelOf(ours, i); label != "" && label != labelOf(theirs, value.From) {
		for j := range theirs.Len() {
			if theirs.HasText(j, label) {
				return false
			}
		}
	}
	return true
}

// loosen replaces a pattern, which one odd place makes fail, with segments
// learned from what it finds on the pages that it does match.
func (c *change) loosen() error {
	const enough = 3
	script := readScript(c.next.text)
	script.parts = slices.DeleteFunc(script.parts, func(p *part) bool { return !p.node.Op.IsDirective() })
	for _, column := range c.outcome.shape {
		l := lesson{name: column.Name, examples: map[int]any{}}
		implied := c.implied(l, enough)
		if len(implied) == 0 {
			return fmt.Errorf("no page has a value of %s to learn from: delete it, or mend the template", column.Name)
		}
		report, err := c.learnKeeping(l, implied)
		if err != nil {
			return err
		}
		if !fits(report) {
			return fmt.Errorf("%s could not be learned on its own: delete it, or mend the template", column.Name)
		}
		script.insert(len(script.parts), report.Segments)
	}
	c.next.label, c.next.text = "learn each field on its own", script.String()
	return nil
}
