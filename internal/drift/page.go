package drift

import (
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

// A Page is a scanned page with its name and, if known, its address.
type Page struct {
	Source, URL string
	Doc         *element.Doc
}

// A place is a part of a page that could be a value.
type place struct {
	// from and to are elements. With attr, from is the tag that has it.
	from, to int
	attr     string
	// holder is the tag whose content, or part of whose content, it is; or -1.
	holder int
	isPart bool
	key    string
}

func (p place) overlaps(o place) bool { return p.from < o.to && o.from < p.to && p.attr == o.attr }

// A view is a page laid out for finding values in it.
type view struct {
	*layout.Page
	source, url string
	// text is the key of all visible text, and before how much of it precedes each element.
	text   string
	before []int
	places []place // in page order, outer before inner

	byKey     func() map[string][]place
	trigrams  func() []uint16
	converted sync.Map // a field's path → its values' keys → places
}

const (
	// A value has at most so many bytes of key, in so many elements.
	longestValue, mostElements = 4000, 500
	longestLabel               = 40
)

func newView(p Page) *view {
	if layout.Of(p.Doc).Data().Self() != nil { // the text of JSON is no markup
		p.Doc = p.Doc.Slice(0, 0)
	}
	v := &view{Page: layout.Of(p.Doc), source: p.Source, url: p.URL, before: make([]int, p.Doc.Len()+1)}
	var text []byte
	for i, e := range p.Doc.Elements {
		if v.IsText(i) || e.IsText() && v.Is(i-1, "title") {
			text = appendKey(text, p.Doc.Text(i))
		}
		v.before[i+1] = len(text)
	}
	v.text = string(text)
	for i := range p.Doc.Elements {
		v.addPlaces(i)
	}
	v.trigrams = sync.OnceValue(func() []uint16 { return trigrams(v.text) })
	v.byKey = sync.OnceValue(func() map[string][]place {
		byKey := make(map[string][]place, len(v.places))
		for _, at := range v.places {
			byKey[at.key] = append(byKey[at.key], at)
		}
		return byKey
	})
	return v
}

func (v *view) key(from, to int) string { return v.text[v.before[from]:v.before[to]] }

// addPlaces adds those that start at element i: a tag's content and attribute,
// a line, or a text beside other texts.
func (v *view) addPlaces(i int) {
	add := func(from, to, holder int, isPart bool) {
		key := v.key(from, to)
		if isPart && holder >= 0 && len(key) == len(v.key(holder, v.Doc.InnerEnd(holder))) {
			return
		}
		if key != "" && len(key) <= longestValue && to-from <= mostElements {
			v.places = append(v.places, place{from: from, to: to, holder: holder, isPart: isPart, key: key})
		}
	}
	if v.Doc.Elements[i].IsText() {
		add(i, i+1, v.Doc.Parent(i), true)
	}
	if !v.IsTag(i) {
		return
	}
	if attr := valueAttr(v.Doc.Elements[i].Name()); attr != "" {
		text, _ := v.Doc.Attr(i, attr)
		key := keyOf(text)
		if isAddress(attr) {
			key = addressKey(text)
		}
		if key != "" {
			v.places = append(v.places, place{from: i, to: i + 1, attr: attr, holder: i, key: key})
		}
	}
	holder := v.Doc.Parent(i)
	if !v.Is(i, "br") {
		holder = i
		add(i+1, v.Doc.InnerEnd(i), i, false)
	}
	if end := v.lineEnd(i+1, holder); end > i+2 { // a single text is a place already
		add(i+1, end, holder, true)
	}
}

// lineEnd returns where a line of inline content ends, or 0 if it is too long for one.
func (v *view) lineEnd(from, holder int) int {
	const longestLine = 40 // elements
	if holder < 0 {
		return 0
	}
	for i := from; i < from+longestLine; i++ {
		if i >= v.Doc.InnerEnd(holder) || v.Is(i, "br") {
			return i
		}
		if v.Doc.Elements[i].BreaksWords() {
			break
		}
	}
	return 0
}

func valueAttr(tag string) string {
	switch tag {
	case "meta":
		return "content"
	case "a":
		return "href"
	case "img":
		return "src"
	case "time":
		return "datetime"
	}
	return ""
}

func isAddress(attr string) bool { return attr == "href" || attr == "src" }

// read returns a place's text.
func (v *view) read(at place) string {
	if at.attr == "" {
		return v.Doc.Visible(at.from, at.to)
	}
	text, _ := v.Doc.Attr(at.from, at.attr)
	return element.Canonical(text)
}

// holding returns the places whose whole text gives a value of the field.
func (v *view) holding(l leaf, f field) []place {
	if !f.isTyped() && (f.regex == nil && f.sub == nil || v.byKey()[l.key] != nil) {
		return v.byKey()[l.key]
	}
	longest := longestLabel
	if f.regex != nil || !f.isTyped() {
		longest = longestValue / 10
	}
	index, ok := v.converted.Load(f.path)
	if !ok {
		byKey, language := map[string][]place{}, v.Language()
		for _, at := range v.places {
			if len(at.key) > longest || f.isTyped() && (isAddress(at.attr) || !lexicon.HasDigit(at.key)) {
				continue
			}
			if value, ok := f.convert(v.readFor(f, at), language); ok {
				byKey[value.key] = append(byKey[value.key], at)
			}
		}
		index, _ = v.converted.LoadOrStore(f.path, byKey)
	}
	return index.(map[string][]place)[l.key]
}

// A likeness is a place and how near its text is to a value.
type likeness struct {
	place
	score float64
}

// resembling returns the places whose text is at least so similar to a key, in page order.
func (v *view) resembling(key string, least float64) (found []likeness) {
	var wanted [1 << 16]bool
	for _, gram := range trigrams(key) {
		wanted[gram] = true
	}
	// A running count of the key's trigrams bounds each place's score in one step.
	hits := make([]int32, len(v.text)+1)
	for i, gram := range v.trigrams() {
		if hits[i+1] = hits[i]; wanted[gram] {
			hits[i+1]++
		}
	}
	for _, at := range v.places {
		if at.attr != "" {
			continue
		}
		if start, end := v.before[at.from], v.before[at.to]-2; at.key != key {
			if end <= start || 2*float64(min(int(hits[end]-hits[start]), len(key))) < least*float64(len(key)+len(at.key)-4) {
				continue
			}
		}
		if score := similarity(key, at.key); score >= least {
			found = append(found, likeness{at, score})
		}
	}
	return found
}

// presence says how surely a value is on the page, from 0 to 1.
func (v *view) presence(l leaf, f field) (best float64) {
	const amidText, alike = 0.8, 0.6
	switch {
	case len(v.holding(l, f)) > 0, v.held(l, f) == 1:
		return 1
	case !l.isTelling() || f.Type == record.URL:
		return v.held(l, f)
	case strings.Contains(v.text, l.key):
		return amidText
	}
	best = v.held(l, f)
	for _, found := range v.resembling(l.key, alike) {
		best = max(best, amidText*found.score)
	}
	return best
}

// headlines reports whether a text is what the page is about: its heading, or
// a good part of its title.
func (v *view) headlines(key string) bool {
	const shortest, alike, ofTitle = 3, 0.75, 0.35
	return len(key) >= shortest && slices.ContainsFunc(v.places, func(at place) bool {
		if v.Is(at.holder, "h1") {
			return similarity(key, at.key) >= alike
		}
		return v.Is(at.holder, "title") && strings.Contains(at.key, key) && share(len(key), len(at.key)) >= ofTitle
	})
}

// stillNames reports whether the old value, not the fresh one, says what the
// page is about. Two that are alike may be variants of one product.
func (v *view) stillNames(old, fresh leaf) bool {
	return v.isHeading(old.key) && !v.isHeading(fresh.key) || v.headlines(old.key) && similarity(old.key, fresh.key) < leastLikeness
}

func (v *view) isHeading(key string) bool {
	return slices.ContainsFunc(v.byKey()[key], func(at place) bool { return v.Is(at.holder, "h1") })
}

// A position is what the places of one field have in common.
type position struct {
	outline uint32
	attr    string
	isPart  bool
}

func (v *view) position(at place, byClass bool) position {
	p := position{outline: v.Outline(at.holder).Tags, attr: at.attr, isPart: at.isPart}
	if byClass {
		p.outline = v.Outline(at.holder).Classes
	}
	return p
}
