package learn

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A spot is one place where a page shows a value.
type spot struct {
	// from and to run from the first text to the last, or cover the tag that has attr.
	from, to int
	attr     string
	// before and after are what else the first and the last text hold.
	before, text, after string
	// read turns text into the value.
	read syntax.Binding
	cost float64
}

func (s spot) isWhole() bool { return s.before == "" && s.after == "" }

// locate finds a value on a page.
func (t *task) locate(p *Page, value any) *want {
	w := &want{given: value}
	if at, ok := value.(Spot); ok {
		t.locateSpot(p, at, w)
		return w
	}
	w.text, w.key = element.Canonical(show(value)), keyOf(value)
	if price, ok := value.(money.Price); ok {
		w.currency = price.Currency
	}
	plain := t.keep
	plain.Regex, plain.Sub = "", ""
	if plain != t.keep {
		w.spots = slices.Clone(p.convertedSpots(t.keep)[w.key])
		for i := range w.spots {
			w.spots[i].cost -= gainKept
		}
	}
	switch plain.RecordType() {
	case record.Text, record.URL:
		w.spots = append(w.spots, t.searchText(p, w, plain)...)
		if len(w.spots) == 0 && len(w.text) >= shortestPassage && plain.RecordType() == record.Text {
			w.spots = t.searchPassage(p, w, plain)
		}
	case record.Markdown:
		w.spots = t.searchPassage(p, w, plain)
	case record.HTML:
		w.spots = searchMarkup(p, w, plain)
	default:
		w.spots = append(w.spots, searchConverted(p, w, value, plain)...)
	}
	w.spots = cheapest(slices.DeleteFunc(w.spots, p.isInJSON), mostSpots, func(s spot) float64 { return s.cost })
	return w
}

func (t *task) searchText(p *Page, w *want, read syntax.Binding) []spot {
	spots := p.search(w.key)
	if decoded := element.Decode(w.text); spots == nil && decoded != w.text { // copied from the page's source
		w.text, w.key = decoded, fold(decoded)
		spots = p.search(w.key)
	}
	if base := p.base(); base != "" && !strings.Contains(w.text, " ") && strings.ContainsAny(w.text, "/.?") {
		if address, ok := page.ResolveIn(p.Doc.Whole().Encoding, base, w.text); ok {
			w.alias = fold(address)
			if !slices.ContainsFunc(spots, spot.isWhole) && strings.Contains(w.text, "/") {
				spots = append(spots, p.convertedSpots(syntax.Binding{Type: record.URL.String()})[w.alias]...)
			}
		}
	}
	w.exact = slices.ContainsFunc(spots, func(s spot) bool { return s.text == w.text })
	for i := range spots {
		s := &spots[i]
		if s.read.Type == "" && s.text != w.text {
			s.cost += costRespelled
		}
		if read.Type != "" || read.Follow != "" || isAddress(s.attr) {
			s.read = read
		}
	}
	return spots
}

// locateSpot takes the value from a place that was pointed at. Its other
// places count too, as fallbacks.
func (t *task) locateSpot(p *Page, at Spot, w *want) {
	from, to := at.From-p.offset, at.To-p.offset
	if at.Attr != "" {
		to = from + 1
	}
	if from, to = max(from, 0), min(to, p.Len()); from >= to {
		return
	}
	s := spot{from: from, to: to, attr: strings.ToLower(at.Attr), read: t.keep}
	if s.attr != "" {
		s.text = p.pieceText(piece{element: from, attr: s.attr})
	} else {
		s.from, s.to = p.trim(from, to)
		if s.text = p.textFor(s.read, s.from, s.to); s.to > s.from+1 {
			s.text = p.textFor(s.read, from, to) // with the tags that strike a text out
		}
	}
	if part := element.Canonical(at.Text); part != "" && fold(part) != fold(s.text) {
		w.text = part
		found := p.search(fold(part))
		i := slices.IndexFunc(found, func(o spot) bool { return o.attr == s.attr && o.from >= from && o.to <= to })
		if i < 0 {
			return
		}
		s = found[i]
		s.read, s.read.Regex = t.keep, ""
	}
	value := p.convert(s.read, s.text, s.attr)
	if s.read.RecordType() == record.HTML && s.attr == "" {
		if p.IsTag(from) && p.outerEnd(from) == to {
			from, to = from+1, p.End(from)
		}
		value = p.Doc.HTML(from, to)
	}
	if value == nil {
		w.text = s.text
		return
	}
	*w = *t.locate(p, value)
	w.given, w.from, w.to, w.attr = at, s.from, s.to, s.attr
	s.cost = -gainPointedAt
	w.spots = slices.Insert(w.spots, 0, s)
}

// trim narrows a run to reach from its first visible text to its last.
func (p *Page) trim(from, to int) (int, int) {
	if to == from+1 && p.isText(from) {
		return from, to
	}
	for from < to && p.textSize(from, from+1) == 0 {
		from++
	}
	for from < to && p.textSize(to-1, to) == 0 {
		to--
	}
	return from, to
}

// search finds folded text in what a reader sees, in attributes and in scripts.
func (p *Page) search(key string) []spot {
	if key == "" {
		return nil
	}
	spots := slices.Concat(p.searchIn(p.visible(), key), p.searchIn(p.attributes(), key))
	if !slices.ContainsFunc(spots, spot.isWhole) {
		spots = append(spots, p.searchIn(p.hidden(), key)...)
	}
	if slices.ContainsFunc(spots, func(s spot) bool { return s.cost < costSplitWord }) {
		spots = slices.DeleteFunc(spots, func(s spot) bool { return s.cost >= costSplitWord })
	}
	return spots
}

func (p *Page) searchIn(c *corpus, key string) (spots []spot) {
	parts, lastPart := 0, -1
	for at := 0; len(spots) < mostSpots; at++ {
		next := strings.Index(c.text[at:], key)
		if next < 0 {
			break
		}
		at += next
		first, last := c.pieceAt(at), c.pieceAt(at+len(key)-1)
		end := at + len(key)
		whole := c.pieces[first].start == at && (end == len(c.text) || c.text[end] == apart || c.pieceAt(end) != last)
		// A short value is part of many texts; each costs a decoding.
		if !whole && (parts >= mostPartialSpots || first == lastPart) {
			continue
		}
		s := p.spotAt(c.pieces[first], c.pieces[last], at, end)
		if !whole {
			if parts++; s.cost < costSplitWord || len(s.before)+len(s.after) > longestAffix {
				lastPart = first
			}
		}
		spots = append(spots, s)
	}
	return spots
}

func (p *Page) spotAt(first, last piece, start, end int) spot {
	s := spot{from: first.element, to: last.element + 1, attr: first.attr}
	whole := p.pieceText(first)
	if first != last {
		whole = p.Doc.Visible(s.from, s.to)
	}
	from, to := unfold(whole, start-first.start, end-first.start)
	s.before, s.text, s.after = whole[:from], whole[from:to], whole[to:]
	s.cost = p.placeCost(s)
	if splitsWord(s.before, s.text) || splitsWord(s.text, s.after) {
		s.cost += costSplitWord
	}
	return s
}

// placeCost says how unlikely it is that a person meant this place.
func (p *Page) placeCost(s spot) (cost float64) {
	switch {
	case s.attr == "content" || s.attr == "datetime" || isAddress(s.attr) && s.isWhole():
		cost = costMetadata
	case s.attr == "class" || s.attr == "style" || strings.HasPrefix(s.attr, "on"):
		cost = costScript
	case s.attr != "":
		cost = costAttribute
	case p.Doc.Elements[s.from].Hidden():
		cost = costScript
	case p.Is(p.Parent(s.from), "option"):
		cost = costAttribute
	case p.isInHeadline(s.from):
		cost = -gainHeadline
	}
	if !s.isWhole() {
		cost += costPart + costPartPerByte*float64(min(len(s.before)+len(s.after), longestAffix))
	}
	return cost
}

func (p *Page) isInHeadline(i int) bool {
	parent := p.Parent(i)
	return p.Is(parent, "h1") || parent >= 0 && p.Is(p.Parent(parent), "h1")
}

func isAddress(attr string) bool {
	return attr == "href" || attr == "src" || attr == "action" || attr == "poster"
}

// searchMarkup finds the tags whose content is the wanted markup.
func searchMarkup(p *Page, w *want, read syntax.Binding) []spot {
	markup := element.Scan([]byte(w.text))
	spots := p.searchIn(p.visible(), fold(markup.Visible(0, markup.Len())))
	for i := range spots {
		spots[i].read = read
	}
	return slices.DeleteFunc(spots, func(s spot) bool { return !s.isWhole() })
}
