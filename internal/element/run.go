package element

import (
	"sort"
	"strings"
)

// Visible returns the text that a reader sees in elements from up to to: no
// markup, and a space wherever the page breaks words. A script's text counts
// only where the run starts in that script and holds nothing else, and a part
// that its own attributes hide only where nothing else is left.
func (d *Doc) Visible(from, to int) string {
	if to == from+1 && d.Elements[from].IsText() && d.Elements[from].flags&joined == 0 {
		return d.readerText(from)
	}
	if omit := d.concealedIn(from, to); omit != nil {
		if text := d.VisibleBut(from, to, omit); text != "" {
			return text
		}
	}
	return d.VisibleBut(from, to, nil)
}

// An Omit reports whether the text that starts at a byte offset is left out.
// A nil one leaves out nothing.
type Omit func(offset int) bool

// VisibleBut is Visible with the caller's choice of what to leave out.
func (d *Doc) VisibleBut(from, to int, omit Omit) string {
	textOf := func(i int) string {
		switch e := d.Elements[i]; {
		case omit != nil && e.flags&joined != 0:
			from, to := d.parts(e)
			return d.origin.VisibleBut(from, to, omit)
		case omit != nil && omit(int(e.Start)):
			return ""
		}
		return d.readerText(i)
	}
	if to == from+1 && d.Elements[from].IsText() {
		return textOf(from)
	}
	var b strings.Builder
	spaced := false
	d.eachVisible(from, to, func(i int, space bool) {
		text := textOf(i)
		if spaced = spaced || space; text == "" {
			return
		}
		if spaced && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(text)
		spaced = false
	})
	return b.String()
}

func (d *Doc) readerText(i int) string {
	if d.Elements[i].flags&(verbatim|joined) == verbatim {
		return Canonical(string(d.Raw(i)))
	}
	return d.Text(i)
}

// eachVisible calls visit for each text that a reader sees, and says whether
// a word break parts it from the one before.
func (d *Doc) eachVisible(from, to int, visit func(i int, space bool)) {
	started, space := false, false
	for i := from; i < to; i++ {
		e := d.Elements[i]
		if e.Hidden() {
			continue
		}
		endsHidden := i > 0 && d.Elements[i-1].Hidden()
		space = space || e.BreaksWords() || e.SpaceBefore() && !endsHidden
		if e.IsText() {
			visit(i, started && space)
			started, space = true, false
		}
	}
}

// Written returns the elements one after another as the page spells them, with
// their white space collapsed: the value of a binding in the thesis.
func (d *Doc) Written(from, to int) string {
	var out []byte
	for i := from; i < to; i++ {
		out = d.appendWritten(out, i)
	}
	return string(out)
}

func (d *Doc) appendWritten(out []byte, i int) []byte {
	e := d.Elements[i]
	if e.flags&joined == 0 {
		return appendCollapsed(out, d.Raw(i))
	}
	from, to := d.parts(e)
	d.origin.eachVisible(from, to, func(part int, space bool) {
		if space {
			out = append(out, ' ')
		}
		out = appendCollapsed(out, d.origin.Raw(part))
	})
	return out
}

// HTML returns the markup of the elements, with the white space between them.
func (d *Doc) HTML(from, to int) string {
	if from == to {
		return ""
	}
	if d.origin == nil {
		return string(d.Source[d.Elements[from].Start:d.Elements[to-1].End])
	}
	var out []byte
	for i := from; i < to; i++ {
		if i > from && d.Elements[i].SpaceBefore() {
			out = append(out, ' ')
		}
		if d.Elements[i].flags&joined != 0 {
			out = d.appendWritten(out, i)
		} else {
			out = append(out, d.Raw(i)...)
		}
	}
	return string(out)
}

// parts returns the run of scanned elements that a joined text was made from.
func (d *Doc) parts(e Element) (from, to int) {
	return d.origin.IndexAt(int(e.Start)), d.origin.IndexAt(int(e.End))
}

// IndexAt returns the first element that ends after a byte offset, or Len().
// It needs elements in page order, which FillSpans does not keep.
func (d *Doc) IndexAt(offset int) int {
	return sort.Search(d.Len(), func(i int) bool { return int(d.Elements[i].End) > offset })
}
