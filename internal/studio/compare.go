package studio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/element"
)

// A comparison is the difference view's state.
type comparison struct {
	a, b int
	// sections is nil until the user changes those that the alignment gives.
	sections []section
}

// A section is a run of an alignment's lines.
type section struct {
	from, to int
	// context is set once the section has a segment in the template.
	context *surroundings
}

// An alignment is two pages merged, a line for each element.
type alignment struct {
	pages    [2]int
	a, b     *element.Doc
	lines    []line
	sections []section
}

// A line has the number of elements before it in each page.
type line struct {
	op   diff.Op
	a, b int
}

func (s *Session) alignment(of comparison) *alignment {
	if s.aligned != nil && s.aligned.pages == [2]int{of.a, of.b} {
		return s.aligned
	}
	al := &alignment{pages: [2]int{of.a, of.b}, a: s.sheets[of.a].doc, b: s.sheets[of.b].doc}
	for _, run := range diff.Align(al.a, al.b, diff.Options{}).Runs {
		from := len(al.lines)
		for i := range max(run.A1-run.A0, run.B1-run.B0) {
			al.lines = append(al.lines, line{run.Op, min(run.A0+i, run.A1), min(run.B0+i, run.B1)})
		}
		if last := len(al.sections) - 1; run.Op != diff.Equal && last >= 0 && al.sections[last].to == from {
			al.sections[last].to = len(al.lines)
		} else if run.Op != diff.Equal {
			al.sections = append(al.sections, section{from: from, to: len(al.lines)})
		}
	}
	s.aligned = al
	return al
}

func (al *alignment) sectionsOf(c comparison) []section {
	if c.sections != nil {
		return c.sections
	}
	return al.sections
}

// elements returns what each page has in a run of lines.
func (al *alignment) elements(from, to int) diff.Section {
	at := func(i int) line {
		if i < len(al.lines) {
			return al.lines[i]
		}
		return line{a: al.a.Len(), b: al.b.Len()}
	}
	return diff.Section{A0: at(from).a, A1: at(to).a, B0: at(from).b, B1: at(to).b}
}

func (al *alignment) element(i int) (*element.Doc, int) {
	if l := al.lines[i]; l.op == diff.Added {
		return al.b, l.b
	}
	return al.a, al.lines[i].a
}

func (c *change) compare() error {
	if c.Other < 0 || c.Other >= len(c.sheets) {
		return fmt.Errorf("there is no page %d", c.Other+1)
	}
	if old := c.next.comparison; old.a != c.Page || old.b != c.Other {
		c.next.label, c.next.comparison = "compare other pages", comparison{a: c.Page, b: c.Other}
	}
	return nil
}

// selected makes the draft's sections its own, and finds the one at the line.
func (c *change) selected() (al *alignment, sections []section, at int, err error) {
	al = c.alignment(c.next.comparison)
	sections = slices.Clone(al.sectionsOf(c.next.comparison))
	c.next.comparison.sections, c.reply.Line = sections, new(c.Line)
	if at = slices.IndexFunc(sections, func(s section) bool { return s.from <= c.Line && c.Line < s.to }); at < 0 {
		err = errors.New("select a section first")
	}
	return al, sections, at, err
}

// moveEdge extends or shrinks a section by one line. One that it runs into
// becomes part of it.
func (c *change) moveEdge() error {
	al, sections, at, err := c.selected()
	if err != nil {
		return err
	}
	old, moved := sections[at], sections[at]
	if c.Edge == "start" {
		moved.from += c.By
	} else {
		moved.to += c.By
	}
	switch {
	case c.By != 1 && c.By != -1:
		return errors.New("an edge moves one line at a time")
	case moved.from < 0 || moved.to > len(al.lines):
		return errors.New("the pages end here")
	case moved.from == moved.to:
		return errors.New("a section keeps at least one line")
	}
	// Of two that join, the one in the template lives on; if both are, the one that moves.
	join := func(other int) {
		moved.from, moved.to = min(moved.from, sections[other].from), max(moved.to, sections[other].to)
		if index, _ := old.context.find(readScript(c.next.text)); index >= 0 {
			c.takeOut(sections[other])
		} else {
			old, moved.context = sections[other], sections[other].context
		}
		sections, at = slices.Delete(sections, other, other+1), min(at, other)
	}
	shrinks := moved.to-moved.from < old.to-old.from
	if at+1 < len(sections) && sections[at+1].from < moved.to {
		join(at + 1)
	}
	if at > 0 && sections[at-1].to > moved.from {
		join(at - 1)
	}
	sections[at] = moved
	c.next.comparison.sections, c.reply.Line = sections, new(min(max(c.Line, moved.from), moved.to-1))
	c.next.label = "extend a section"
	if shrinks {
		c.next.label = "shrink a section"
	}
	return c.refit(al, old, at)
}

// split starts a new section at the line.
func (c *change) split() error {
	al, sections, at, err := c.selected()
	if err != nil {
		return err
	}
	old := sections[at]
	if c.Line == old.from {
		return errors.New("select the line that is to start the second section")
	}
	sections[at].to = c.Line
	c.next.comparison.sections = slices.Insert(sections, at+1, section{from: c.Line, to: old.to})
	c.next.label = "split a section"
	return c.refit(al, old, at)
}

type comparisonView struct {
	A int `json:"a"`
	B int `json:"b"`
	// Signs has one character for each line.
	Signs    string        `json:"signs"`
	Lines    []lineView    `json:"lines"`
	Sections []sectionView `json:"sections"`
}

type lineView struct {
	Text  string `json:"text"`
	Tag   bool   `json:"tag,omitempty"`
	Field string `json:"field,omitempty"`
}

type sectionView struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
	Used bool   `json:"used"`
	// Readable says that the section has text that a reader of the page sees.
	Readable bool `json:"readable"`
}

func (s *Session) comparisonView() comparisonView {
	const longestLine = 300
	d := s.draft()
	al := s.alignment(d.comparison)
	view := comparisonView{A: al.pages[0], B: al.pages[1], Lines: make([]lineView, len(al.lines)), Sections: []sectionView{}}
	fields := map[*element.Doc][]string{al.a: s.fieldsByElement(view.A), al.b: s.fieldsByElement(view.B)}
	signs := make([]byte, len(al.lines))
	for i, l := range al.lines {
		doc, at := al.element(i)
		signs[i] = byte(l.op)
		view.Lines[i] = lineView{shorten(doc.Key(at), longestLine), !doc.Elements[at].IsText(), fields[doc][at]}
	}
	view.Signs = string(signs)
	script := readScript(d.sound)
	for _, sec := range al.sectionsOf(d.comparison) {
		v := sectionView{From: sec.from, To: sec.to, Readable: al.readable(sec)}
		if at, body := sec.context.find(script); at >= 0 {
			v.Text, v.Used = printBody(body), true
		} else {
			v.Text = printBody(al.guess(sec, s.outcome))
		}
		view.Sections = append(view.Sections, v)
	}
	return view
}

func (al *alignment) readable(s section) bool {
	for i := s.from; i < s.to; i++ {
		if doc, at := al.element(i); doc.Elements[at].IsText() && !doc.Elements[at].Hidden() {
			return true
		}
	}
	return false
}

func (s *Session) fieldsByElement(page int) []string {
	doc := s.sheets[page].doc
	fields := make([]string, doc.Len())
	for _, f := range s.outcome.found(page) {
		for i := f.spot.From; i < f.spot.To; i++ {
			if f.spot.Attr != "" || doc.Elements[i].IsText() {
				fields[i] = f.path
			}
		}
	}
	return fields
}
