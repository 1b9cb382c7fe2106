package learn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/markdown"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A passage is a text of several lines. The page may interrupt it with an advert,
// and an example may spell it in Markdown, so only its letters are compared.

const shortestPassage = 40 // bytes

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// A textLine is the runs of one block, from its first text element to its last.
type textLine struct {
	first, last int
	letters     string
}

func (p *Page) textLines() (lines []textLine) {
	var letters strings.Builder
	for _, run := range p.Runs() {
		at := int(run.At)
		if p.Within(at)&(layout.IsOffscreen|layout.IsIcon) != 0 || p.IsControl(int(run.Holder)) {
			continue
		}
		if run.NewLine || run.AfterBreak || lines == nil {
			lines = append(lines, textLine{first: at})
			letters.Reset()
		}
		letters.WriteString(lettersOf(run.Text))
		lines[len(lines)-1].last, lines[len(lines)-1].letters = at, letters.String()
	}
	return lines
}

// searchPassage finds the tag whose lines, but for some that omit= can name, are the
// example's. The want becomes what that tag gives.
func (t *task) searchPassage(p *Page, w *want, read syntax.Binding) []spot {
	const mostStarts = 20
	letters := lettersOf(markdown.WithoutAsides(show(w.given)))
	lines, tried := p.textLines(), 0
	for start, line := range lines {
		if line.letters == "" || !strings.HasPrefix(letters, line.letters) || tried == mostStarts {
			continue
		}
		tried++
		taken := follow(lines[start:], letters)
		if taken == nil {
			continue
		}
		holder := p.holder(taken[0].first, taken[len(taken)-1].last+1)
		from, to := holder+1, p.End(holder)
		if read.Omit = p.interruptions(holder, lines, taken, read); read.Omit == "" && read.RecordType() == record.Text {
			continue
		}
		text := match.Passage(p.Doc, from, to, read, p.base())
		// An interruption that looks like any paragraph stays in, if it is short.
		if got := len(lettersOf(markdown.WithoutAsides(text))); 10*got < 9*len(letters) || 4*got > 5*len(letters) {
			continue
		}
		t.omitted = append(t.omitted, syntax.Binding{Omit: read.Omit}.OmittedNames()...)
		w.text, w.key = text, fold(text)
		s := spot{text: text, read: read}
		s.from, s.to = p.trim(from, to)
		return []spot{s}
	}
	return nil
}

// follow returns the lines that spell the letters, or nil if too much lies between them.
func follow(lines []textLine, letters string) (taken []textLine) {
	const longestInterruption = 1500
	passed := 0
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(letters, line.letters); !ok {
			passed += len(line.letters)
		} else if line.letters != "" {
			taken, letters, passed = append(taken, line), rest, 0
		}
		if letters == "" {
			return taken
		}
		if passed > longestInterruption {
			break
		}
	}
	return nil
}

// interruptions names the tags around the holder's other lines, as far as no line
// of the passage lies in their like.
func (p *Page) interruptions(holder int, lines, taken []textLine, read syntax.Binding) string {
	own := map[int]bool{}
	for _, line := range taken {
		for i := line.first; i <= line.last; i++ {
			own[i] = true
		}
		for i := p.Parent(line.first); i > holder && !own[i]; i = p.Parent(i) {
			own[i] = true
		}
	}
	inUse := map[string]bool{}
	for i := range own {
		for _, name := range p.omitNames(i) {
			inUse[name] = true
		}
	}
	var names []string
	for _, line := range lines {
		if own[line.first] || line.letters == "" || !p.Contains(holder, line.first) {
			continue
		}
		best, isClutter := "", false
		for i := p.Parent(line.first); i > holder && !own[i]; i = p.Parent(i) {
			all := p.omitNames(i)
			if at := slices.IndexFunc(all, func(name string) bool { return !inUse[name] }); at >= 0 && !p.Is(i, "p", "a") || at == 0 && len(all) > 1 {
				best = all[at]
			}
			isClutter = isClutter || p.IsClutter(i)
		}
		switch {
		case isClutter && read.RecordType() == record.Markdown: // which leaves it out by itself
		case best != "":
			names = append(names, best)
		case isClutter:
			names = append(names, "aside") // any omit= leaves out clutter
		}
	}
	return joinOmitted(names)
}

// omitNames returns what omit= could call a tag, the narrowest first.
func (p *Page) omitNames(i int) (names []string) {
	if !p.IsTag(i) || !isPlainName(p.Tag(i)) {
		return nil
	}
	for _, class := range element.Classes(p.Attr(i, "class")) {
		if name := p.Tag(i) + "." + class; !layout.IsGenerated(class) && !layout.IsState(class) && syntax.CanOmit(name) {
			names = append(names, name)
		}
	}
	return append(names, p.Tag(i))
}

func joinOmitted(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
