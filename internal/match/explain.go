package match

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/syntax"
)

// A Failure says how far a pattern or a segment got on a page.
type Failure struct {
	// Segment is nil in a template without segments.
	Segment *syntax.Node
	// Expected holds what could have come next, likeliest first.
	Expected []*syntax.Node
	// Matched counts the literal tags and texts that matched before, from
	// line StartLine of the page.
	Matched, StartLine int
	// Found describes what the page has instead, at Line and Column. It is ""
	// if nothing on the page is like the template's start.
	Found                string
	Offset, Line, Column int
	// PathEnd says how far a path got, if that is what failed.
	PathEnd string
	// Hint suggests a remedy, and may be empty.
	Hint string

	template *syntax.Template
	excerpt  string
}

// Message says in one line what was expected and what was there.
func (f Failure) Message() string {
	if f.PathEnd != "" {
		return f.PathEnd
	}
	var expected []string
	for _, n := range f.Expected {
		if text := shorten(syntax.Describe(n)); !slices.Contains(expected, text) {
			expected = append(expected, text)
		}
	}
	list := strings.Join(expected, " or ")
	switch {
	case f.Found == "":
		return "the page has no " + list
	case f.Matched == 0:
		return "the page has no " + list + "; the nearest is " + f.Found
	}
	return "expected " + list + ", but the page has " + f.Found
}

// Report shows the failure with its place in the template and in the page.
func (f Failure) Report(source string) string {
	report := f.template.Diagnose(f.Expected[0].Pos, f.Message(), f.Hint).Error()
	if f.Found == "" {
		return report
	}
	progress := "the nearest is here"
	if f.Matched > 0 {
		progress = fmt.Sprintf("the match from line %d stops here, after %d of the template's tags and texts", f.StartLine, f.Matched)
	}
	return fmt.Sprintf("%s\n%s:%d:%d: %s\n%s", report, source, f.Line, f.Column, progress, f.excerpt)
}

// Explain returns a failure for the pattern if the page does not match it, or
// one for each segment that is missing.
func (p *Program) Explain(doc *element.Doc) []Failure {
	doc, err := p.rewrite(doc)
	if err != nil {
		return nil // Match reports it
	}
	m := p.machine(doc)
	defer p.release(m)
	var failures []Failure
	for _, part := range p.main.parts {
		d := &detective{start: -1}
		m.detective, m.trail = d, m.trail[:0]
		if _, _, ok := m.find(part.entry, 0, 0, int32(doc.Len())); !ok && d.expected != nil {
			if last := d.expected[len(d.expected)-1]; last.path != nil {
				failures = append(failures, m.data.failure(Failure{Segment: part.segment, template: p.template}, last, nil))
			} else {
				failures = append(failures, d.failure(doc, part.segment, p.template))
			}
		}
	}
	return failures
}

// A detective keeps the most telling of all the misses in a search: the one
// after the most literals, then the nearest miss, then the furthest of the
// earliest attempt.
type detective struct {
	literals, likeness int
	start, pos         int32
	expected           []*step
}

const maxExpected = 4

func (d *detective) note(m *machine, s *step, pos int32) {
	literals, start := len(m.trail), m.memo.floor
	if literals < d.literals {
		return
	}
	if literals > 0 {
		start = m.trail[0].pos
	}
	like := likeness(m.doc, s, int(pos))
	order := cmp.Or(cmp.Compare(literals, d.literals), cmp.Compare(like, d.likeness))
	switch {
	case literals == d.literals && pos == d.pos && start == d.start:
		if order > 0 {
			d.expected, d.likeness = slices.Insert(d.expected, 0, s), like
		} else if len(d.expected) < maxExpected {
			d.expected = append(d.expected, s)
		}
	case d.expected == nil || order > 0 || order == 0 && start == d.start && pos > d.pos:
		*d = detective{literals, like, start, pos, append(d.expected[:0], s)}
	}
}

// likeness is 0 if element i is nothing like the literal, and grows with the
// bytes that they share.
func likeness(doc *element.Doc, s *step, i int) int {
	if i == doc.Len() || s.path != nil || doc.Elements[i].Code != s.code || s.node.Op == syntax.OpDocStart || s.node.Op == syntax.OpDocEnd {
		return 0
	}
	const reach = 500
	raw := doc.Raw(i)
	raw = bytes.ToLower(raw[:min(len(raw), reach)])
	if s.node.Op != syntax.OpTag {
		// Prose holds the first letters of most labels somewhere.
		const share = 10
		if like := longestPrefixIn(raw, s.node.Text); like >= len(s.node.Text) || like*share >= len(bytes.TrimSpace(raw)) {
			return like
		}
		return 0
	}
	if !doc.HasName(i, s.node.Tag) {
		return 0
	}
	like := 1
	for _, test := range s.node.Tests {
		for word := range strings.FieldsSeq(test.Value) {
			like += longestPrefixIn(raw, word)
		}
	}
	return like
}

// longestPrefixIn returns 0 for a prefix so short that it could be chance.
func longestPrefixIn(text []byte, word string) int {
	const chance = 3
	prefix := []byte(strings.ToLower(word))
	length := min(chance, len(prefix))
	if !bytes.Contains(text, prefix[:length]) {
		return 0
	}
	for length < len(prefix) && bytes.Contains(text, prefix[:length+1]) {
		length++
	}
	return length
}

func (d *detective) failure(doc *element.Doc, segment *syntax.Node, t *syntax.Template) Failure {
	f := Failure{Segment: segment, Matched: d.literals, template: t}
	for _, s := range d.expected {
		f.Expected = append(f.Expected, s.node)
	}
	if d.literals == 0 && d.likeness == 0 {
		return f
	}
	at := int(d.pos)
	f.StartLine, _ = doc.Position(int(d.start))
	f.Line, f.Column = doc.Position(at)
	f.Offset = doc.Offset(at)
	f.excerpt = syntax.Excerpt(doc.Source, f.Offset, "")
	switch {
	case at == doc.Len():
		f.Found = "nothing more"
	case doc.Elements[at].IsText():
		f.Found = shorten(fmt.Sprintf("the text %.100q", doc.Text(at)))
	case d.likeness > 0:
		f.Found = shorten(doc.Written(at, at+1))
	default:
		f.Found = shorten(doc.Key(at))
	}
	if at < doc.Len() {
		f.Hint = hint(doc, d.expected[0], at, d.likeness > 0)
	}
	return f
}

func hint(doc *element.Doc, s *step, at int, alike bool) string {
	found, variable := doc.Elements[at], s.afterVariable
	switch {
	case found.IsText() && s.node.Op == syntax.OpText:
		return "text must be equal as a whole; for text that varies, use <variable>"
	case alike && s.node.Op == syntax.OpTag:
		return "the tag is right, but not its attributes"
	case found.Code == element.Comment:
		return `to pass over comments, add <ignore tags="!--">`
	case found.IsText() && variable == nil:
		return "to pass over text, put <variable> before it"
	case found.IsStart() && variable != nil && !variable.Inner && !variable.Negate && variable.When == "":
		return fmt.Sprintf("the variable before it stops at tags: add %s to its allowed_tags, or use inner", shorten(doc.Name(at)))
	case found.IsStart():
		return "to pass over whatever lies between, put <variable negate lazy> before it"
	}
	return "if only some pages have it, put it in <optional>"
}

func shorten(text string) string {
	const most = 80
	if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
