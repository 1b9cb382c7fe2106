package ask

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/lexicon"
)

// readLabels offers the values that a text of the page names.
func (r *Reading) readLabels() {
	for _, run := range r.Runs() {
		at := int(run.At)
		if labels := layout.InlineLabels(run.Text); labels != nil {
			r.readInline(at, labels)
		}
		if len(run.Text) > 2*longestLabel || lexicon.CountWords(run.Text) > 8 || !r.MayLabel(at) {
			continue
		}
		r.readUnit(at)
		if role := layout.LabelAfter(run.Text); role != "" && r.WordsBefore(at) != layout.Root {
			r.eachLike(role, func(n int, _ want, likeness float64) {
				r.offer(n, r.labelled(at, "before", role, r.span(r.WordsBefore(at), r.WordsBefore(at)), byTerm*likeness))
			})
			continue
		}
		r.readLabel(run.Text, at, at)
		// Markup may part a label: "Rating (<a>BBFC</a>)".
		if box := r.Closest(at, "dt", "th", "h2", "h3", "h4", "h5", "h6"); box != layout.Root && r.Chars(box) <= longestLabel {
			if runs := r.RunsIn(box); len(runs) > 1 && runs[0].At == run.At {
				r.readLabel(r.Text(box), at, int(runs[len(runs)-1].At))
			}
		}
		r.readHeadingWord(at)
	}
}

// readLabel offers the value of a label that runs from one text to another.
func (r *Reading) readLabel(label string, first, last int) {
	r.eachLike(label, func(n int, w want, likeness float64) {
		v, weight := r.valueUnder(first), r.weightOf(first)
		switch {
		case v.texts != nil:
			weight = max(weight, byPair)
		case w.many:
			v = r.listAfter(last, w)
		case w.is("prose") && r.HeadingOf(first) != layout.Root:
			v = r.proseAfter(first)
		default:
			v = r.valueAfter(last, w)
		}
		r.offer(n, r.labelled(first, "under", label, v, weight*likeness))
	})
}

// readHeadingWord reads a list under a heading that says more than its name:
// "Ingredients for four", "How to make plum tart".
func (r *Reading) readHeadingWord(at int) {
	const partly = 0.85
	if !slices.ContainsFunc(r.q.wants, func(w want) bool { return w.many }) || r.weightOf(at) < byPair {
		return
	}
	words := lexicon.Words(r.TextAt(at))
	for start := range min(len(words), 3) {
		for end := start + 1; end <= min(len(words), start+3) && end-start < len(words); end++ {
			r.eachLike(strings.Join(words[start:end], " "), func(n int, w want, likeness float64) {
				if w.many && likeness >= 0.9 {
					r.offer(n, r.labelled(at, "under", r.TextAt(at), r.listAfter(at, w), partly*likeness*r.weightOf(at)))
				}
			})
		}
	}
}

func (r *Reading) labelled(at int, relation, label string, v value, score float64) clue {
	// A label may be singular on one page and plural on the next.
	key := fmt.Sprint("label ", strings.TrimSuffix(layout.Slug(label), "s"), r.Outline(at).Kind)
	return clue{key: key, where: fmt.Sprintf("%s the label %q", relation, label), value: v, score: score, isNamed: score >= byPair*0.85}
}

// weightOf says how surely text i is a label.
func (r *Reading) weightOf(i int) float64 {
	mark, box := r.MarkOf(i), r.Box(i, 0)
	switch {
	case mark == layout.WithColon:
		return byColon
	case r.Within(i)&(layout.IsLink|layout.IsButton) != 0 && mark == layout.Unmarked: // a menu's entry or a tab
		return byWord * 0.7
	case mark == layout.AsTerm:
		return byTerm
	case mark == layout.AsHeading:
		return byHeading
	case r.InPair(box) || r.Closest(i, "b", "strong") >= box && box >= 0:
		return byPair
	case r.Leads(box) || r.Is(box, "td"):
		return (byPair + byWord) / 2
	}
	return byWord
}

// readInline offers the values of a text such as "Height: 2 m | Weight: 90 kg".
func (r *Reading) readInline(at int, labels []string) {
	rest := r.TextAt(at)
	for i, label := range labels {
		_, rest, _ = strings.Cut(rest, label)
		text := rest
		if i+1 < len(labels) {
			text, _, _ = strings.Cut(rest, labels[i+1])
		}
		text = strings.Trim(text, " "+layout.PairSeparators)
		r.eachLike(label, func(n int, _ want, likeness float64) {
			var v value
			v.add(text, learn.Spot{From: at, To: r.RunEnd(at), Text: text})
			r.offer(n, r.labelled(at, "under", label, v, byTerm*likeness))
		})
	}
}

// readUnit offers the number of "3 bedrooms", in one text or in two.
func (r *Reading) readUnit(at int) {
	text := r.TextAt(at)
	unit := strings.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) })
	number, from := strings.TrimSpace(text[:len(text)-len(unit)]), at
	if before := r.WordsBefore(at); number == "" && before != layout.Root && len(r.RunsIn(r.Ancestor(before, at))) == 2 {
		number, from = r.TextAt(before), before
	}
	if !lexicon.HasDigit(number) || lexicon.HasLetter(number) || layout.EndsWithColon(text) {
		return
	}
	r.eachLike(unit, func(n int, w want, likeness float64) {
		var v value
		if w.means("size", "lot_size", "mileage", "power", "fuel_economy") && from == at { // the unit belongs to it
			number = text
		}
		if v.add(number, learn.Spot{From: from, To: r.RunEnd(from), Text: number}); w.is("number") || w.meaning == "" {
			r.offer(n, r.labelled(at, "before", unit, v, byUnit*likeness))
		}
	})
}

// readSentences offers the day that follows a field's name in running text.
func (r *Reading) readSentences() {
	if !slices.ContainsFunc(r.q.wants, func(w want) bool { return w.is("moment") }) {
		return
	}
	for _, run := range r.Runs() {
		if len(run.Text) > longestFact || !year().MatchString(run.Text) {
			continue
		}
		day := layout.FindDay(run.Text)
		if day == nil {
			continue
		}
		words := lexicon.Words(run.Text[:day[0]])
		for _, word := range words[max(len(words)-5, 0):] {
			r.eachLike(word, func(n int, w want, likeness float64) {
				var v value
				text, at := run.Text[day[0]:day[1]], int(run.At)
				if v.add(text, learn.Spot{From: at, To: r.RunEnd(at), Text: text}); w.is("moment") && likeness >= 0.9 {
					r.offer(n, r.labelled(at, "after", word, v, bySentence*likeness))
				}
			})
		}
	}
}

// valueUnder returns the first cell under a column's header.
func (r *Reading) valueUnder(label int) (v value) {
	cell := r.Closest(label, "th", "td")
	if cell == layout.Root || len(r.RunsIn(cell)) > 2 || r.FilledCells(r.Parent(cell)) < 3 && !r.IsHeaderRow(r.Parent(cell)) {
		return v
	}
	// A row of pairs has values in it, which a header has not.
	for _, run := range r.RunsIn(r.Parent(cell)) {
		if !r.IsHeaderRow(r.Parent(cell)) && (!lexicon.HasLetter(run.Text) && lexicon.HasDigit(run.Text) || layout.EndsWithColon(run.Text)) {
			return v
		}
	}
	grid, err := r.Grid(r.Closest(cell, "table"))
	if err != nil || grid.Page != r.Page {
		return v
	}
	rows := slices.Concat(grid.Header, grid.Body)
	row := slices.IndexFunc(rows, func(cells []int) bool { return slices.Contains(cells, cell) })
	if row < 0 || row > len(grid.Header) || len(grid.Body) == 0 || grid.Width() < 2 {
		return v
	}
	if below := max(row+1, len(grid.Header)); below < len(rows) {
		if under := rows[below][slices.Index(rows[row], cell)]; under != layout.Root && under != cell {
			v.add(r.CellText(under), learn.Spot{From: under + 1, To: r.End(under)})
		}
	}
	return v
}

// valueAfter returns what follows a label: the box beside it, or the rest of its line.
func (r *Reading) valueAfter(label int, w want) value {
	const mostLines = 4
	first := r.WordsAfter(label)
	if first == layout.Root || !r.Reaches(label, first) || r.endsValue(first) || r.hasEmptyCell(label, first) {
		return value{}
	}
	around := r.Ancestor(label, first)
	if r.Runs()[r.RunsBefore(first)].NewLine && layout.InlineLabels(r.TextAt(first)) != nil && r.Outline(first) == r.Outline(label) {
		return value{} // the next pair
	}
	box := first
	for r.Parent(box) != around {
		box = r.Parent(box)
	}
	isBoxed := r.IsTag(box) && r.Doc.Elements[box].BreaksWords() && (r.Lines(box) <= mostLines || w.is("prose"))
	end := r.End(around)
	if isBoxed {
		end = r.End(box)
	}
	runs := r.Runs()[r.RunsBefore(first):r.RunsBefore(end)]
	n := 1
	for ; n < len(runs) && !r.endsValue(int(runs[n].At)) && layout.InlineLabels(runs[n].Text) == nil; n++ {
		if !isBoxed && (runs[n].NewLine || runs[n].AfterBreak && !w.means("address")) {
			break
		}
	}
	for runs = runs[:n]; len(runs) > 1 && r.isTrailer(runs[len(runs)-1]); {
		runs = runs[:len(runs)-1]
	}
	if now := slices.IndexFunc(runs, func(run layout.Run) bool { return !r.IsFormer(int(run.At)) }); w.means("price") && now > 0 {
		runs = runs[now:] // after the price that is struck out
		first = int(runs[0].At)
	}
	if links := r.linksIn(runs); len(links.texts) > 1 && !w.is("whole") {
		return links
	}
	if form := layout.FormOf(runs[0].Text); form != nil && form.Name == w.meaning && len(runs) > 1 && lexicon.CountWords(runs[1].Text) > 1 {
		runs = runs[:1] // what follows is a remark
	}
	return r.span(first, int(runs[len(runs)-1].At))
}

// hasEmptyCell reports whether a label's own <td> or <dd> lacks the next words,
// which then belong to the next pair.
func (r *Reading) hasEmptyCell(label, next int) bool {
	cell := r.Closest(label, "td", "th", "dt")
	if cell == layout.Root || r.Contains(cell, next) || r.Chars(cell) > longestLabel {
		return false
	}
	for own := range r.Outermost(r.End(cell), r.End(r.Parent(cell))) {
		if r.Is(own, "dd") {
			return next >= r.End(own) && r.Closest(next, "dt") != layout.Root
		}
		if r.Is(own, "td") { // a row that starts like the label's is the next pair
			return !r.Contains(r.Parent(cell), next) && r.Outline(next) == r.Outline(label)
		}
	}
	return false
}

// endsValue reports whether text i is the label of another field.
func (r *Reading) endsValue(i int) bool {
	return r.MayLabel(i) && (r.MarkOf(i) == layout.WithColon || r.MarkOf(i) == layout.AsTerm && r.Closest(i, "dd") == layout.Root && r.Leads(r.Box(i, 0)))
}

func (r *Reading) isTrailer(run layout.Run) bool {
	within := r.Within(int(run.At))
	return layout.IsPunctuation(run.Text) || within&(layout.Unseen|layout.IsButton) != 0 || within&layout.IsLink != 0 && isMoreLink(run.Text)
}

var moreWords = lexicon.Of("value.more")

// isMoreLink knows "See more", and "and 3 more names".
func isMoreLink(text string) bool {
	words := lexicon.Words(text)
	return moreWords.Is(text) || len(words) <= 5 && (lexicon.HasDigit(text) && moreWords.Among(words) || moreWords.Is(strings.Join(words[:min(len(words), 2)], " ")))
}

// linksIn returns the links of a value that is links with punctuation or short
// words between them, and else nothing.
func (r *Reading) linksIn(runs []layout.Run) (v value) {
	const longestJoint = 4
	for _, run := range runs {
		at := int(run.At)
		switch {
		case r.Within(at)&layout.IsLink != 0 || r.Closest(at, "li") > int(runs[0].At)-4:
			v.add(run.Text, learn.Spot{From: at, To: r.RunEnd(at)})
		case len(run.Text) > longestJoint && !strings.HasPrefix(run.Text, "("):
			return value{}
		}
	}
	return v
}

// span returns the texts from first to last as one value, without the colon of its label.
func (r *Reading) span(first, last int) (v value) {
	at := learn.Spot{From: first, To: r.RunEnd(last)}
	whole := r.Doc.Visible(at.From, at.To)
	text := strings.TrimRight(strings.TrimLeft(whole, ":： "), " |·•")
	if text != whole {
		at.Text = text
	}
	v.add(text, at)
	return v
}

// proseAfter returns the paragraphs of a heading's section.
func (r *Reading) proseAfter(heading int) value {
	from, to := r.section(heading)
	runs := r.Runs()[r.RunsBefore(from):r.RunsBefore(to)]
	if len(runs) == 0 {
		return value{}
	}
	return r.span(int(runs[0].At), int(runs[len(runs)-1].At))
}
