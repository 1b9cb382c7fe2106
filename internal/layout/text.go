package layout

import (
	"github.com/websift/websift/internal/element"
)

// A Run is a stretch of text that no tag interrupts. Hidden text has runs too,
// since tabs and folded sections hold real data; inert text has none.
type Run struct {
	Text string
	// At is its first text element, and Holder the tag around that, or Root.
	At, Holder int32
	// Spaced says that a reader sees a word break before it, and NewLine that a
	// block starts or ends there. AfterBreak says that a <br> does.
	Spaced, NewLine, AfterBreak bool
}

type textTable struct {
	runs []Run
	// runsBefore counts for each element, and for the page's end, the runs before it.
	runsBefore []int32
	// before holds the totals before each run, and after the last.
	before []totals
}

type totals struct{ chars, linkChars, lines int32 }

func (p *Page) textTable() *textTable { return p.texts.at(p, (*Page).readTexts) }

func (p *Page) readTexts() textTable {
	count := 0
	for i := range p.Len() {
		if p.IsText(i) {
			count++
		}
	}
	t := textTable{runs: make([]Run, 0, count), runsBefore: make([]int32, p.Len()+1), before: make([]totals, 1, count+1)}
	var next Run
	for i := 0; i < p.Len(); i++ {
		e := p.Doc.Elements[i]
		next.Spaced = next.Spaced || e.BreaksWords() || e.SpaceBefore()
		switch {
		case e.BreaksWords() && p.Doc.HasName(i, "br"):
			next.AfterBreak = true
		case e.BreaksWords():
			next.NewLine = true
		case p.IsText(i) && p.Within(i)&IsInert == 0:
			end := p.RunEnd(i)
			next.Text, next.At, next.Holder = p.Doc.Visible(i, end), int32(i), int32(p.Parent(i))
			t.add(next, p.Within(i)&IsLink != 0)
			for next = (Run{}); i+1 < end; i++ {
				t.runsBefore[i+1] = int32(len(t.runs))
			}
		}
		t.runsBefore[i+1] = int32(len(t.runs))
	}
	return t
}

// RunEnd returns the element after the run that starts at a text. It goes on
// across comments, for "$<!-- -->12" as server-side rendering writes it.
func (p *Page) RunEnd(text int) int {
	end := text + 1
	for i := end; i < p.Len() && (p.IsText(i) || p.Doc.Elements[i].Code == element.Comment); i++ {
		if p.IsText(i) {
			end = i + 1
		}
	}
	return end
}

func (t *textTable) add(run Run, linked bool) {
	sum := t.before[len(t.runs)]
	if sum.chars += int32(len(run.Text)); linked {
		sum.linkChars += int32(len(run.Text))
	}
	if run.NewLine {
		sum.lines++
	}
	t.runs, t.before = append(t.runs, run), append(t.before, sum)
}

// Runs returns the page's runs in order. The caller must not change them.
func (p *Page) Runs() []Run { return p.textTable().runs }

// RunsBefore returns how many runs start before element i, which may be Len.
func (p *Page) RunsBefore(i int) int { return int(p.textTable().runsBefore[max(i, 0)]) }

// RunRange returns the indexes, from up to to, of the runs in node i.
func (p *Page) RunRange(i int) (from, to int) { return p.RunsBefore(i), p.RunsBefore(p.End(i)) }

// RunsIn returns the runs in node i.
func (p *Page) RunsIn(i int) []Run {
	from, to := p.RunRange(i)
	return p.Runs()[from:to]
}

// Chars returns the bytes of text in node i.
func (p *Page) Chars(i int) int { return p.CharsBetween(i, p.End(i)) }

// CharsBetween returns the bytes of text in the elements from up to to.
func (p *Page) CharsBetween(from, to int) int {
	before := p.textTable().before
	return int(before[p.RunsBefore(to)].chars - before[p.RunsBefore(from)].chars)
}

// LinkChars returns how many of node i's Chars lie in links.
func (p *Page) LinkChars(i int) int {
	from, to := p.RunRange(i)
	return int(p.textTable().before[to].linkChars - p.textTable().before[from].linkChars)
}

// Lines returns how many blocks the text of node i is parted into.
func (p *Page) Lines(i int) int {
	from, to := p.RunRange(i)
	if from == to {
		return 0
	}
	return 1 + int(p.textTable().before[to].lines-p.textTable().before[from+1].lines)
}

// Text returns what a reader sees of node i once it is shown. What is hidden
// inside it is left out, unless nothing else is left.
func (p *Page) Text(i int) string {
	runs := p.RunsIn(i)
	if len(runs) == 1 {
		return runs[0].Text
	}
	if text := p.join(runs, Unseen&^p.Within(i)); text != "" {
		return text
	}
	return p.join(runs, 0)
}

func (p *Page) join(runs []Run, without Hint) string {
	var text []byte
	spaced := false
	for _, run := range runs {
		if spaced = spaced || run.Spaced; p.Within(int(run.At))&without != 0 {
			continue
		}
		if spaced && len(text) > 0 {
			text = append(text, ' ')
		}
		text, spaced = append(text, run.Text...), false
	}
	return string(text)
}

// Title returns the text of the page's <title>, or "".
func (p *Page) Title() string {
	for i := range p.Tags(Root, "title") {
		if p.Closest(i, "svg") == Root {
			return p.Doc.Visible(i+1, p.End(i))
		}
	}
	return ""
}
