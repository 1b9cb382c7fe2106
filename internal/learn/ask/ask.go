// Package ask finds fields by their names alone.
//
// Each source proposes clues: a page's labels (label.go), the names of its tags
// (named.go), its data (declared.go), and roles such as the title (role.go).
// list.go reads the items of a list, and others.go tells the page's subject from
// teasers and replies. A clue is weighed by its place and by the
// form of its value (weigh.go). A page that is alone takes its best clues. Pages
// of one layout take those that hold on all of them (choose.go), and teach a
// template by them (teach.go).
package ask

import (
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/content"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
)

// A Question is the fields that are wanted. It is safe for concurrent use.
type Question struct {
	wants []want

	mu sync.Mutex
	// likenesses holds, for a label or a name, how like it is to each want.
	likenesses map[string][]float64
}

type want struct {
	induce.Wanted
	// meaning is the name's plain one, or "". It is whole if the name says no more.
	meaning string
	whole   bool
	// many says that it is a list on every page.
	many bool
	// isRole says that a "title" is a person's, since a name is asked for too.
	isRole bool
}

// is reports whether the name's meaning is in a section of lexicon's value.txt.
func (w want) is(section string) bool {
	return slices.Contains(valueSections()["value."+section], w.meaning)
}

func (w want) means(meanings ...string) bool { return w.whole && slices.Contains(meanings, w.meaning) }

var valueSections = sync.OnceValue(func() map[string][]string {
	sections := map[string][]string{}
	for _, name := range lexicon.Meanings("value") {
		sections[name] = lexicon.List(name)
	}
	return sections
})

// New prepares a question.
func New(wanted []induce.Wanted) *Question {
	q := &Question{likenesses: map[string][]float64{}}
	hasName := slices.ContainsFunc(wanted, func(w induce.Wanted) bool { return isCalled(w.Name, "name", "full name") })
	for _, field := range wanted {
		w := want{Wanted: field}
		w.meaning, w.whole = layout.Meaning(field.Name)
		w.many = w.is("many") && w.whole
		if w.isRole = hasName && isCalled(w.Name, "title", "job title"); w.isRole {
			w.meaning = "role"
		}
		q.wants = append(q.wants, w)
	}
	return q
}

// isCalled reports whether a label has the very words of one of the names.
func isCalled(label string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return layout.NameLikeness(name, label) == 1 })
}

// likeness is remembered, since the pages of a site share their labels.
func (q *Question) likeness(label string) []float64 {
	const mostKept = 1 << 16
	q.mu.Lock()
	all, known := q.likenesses[label]
	q.mu.Unlock()
	if known {
		return all
	}
	for n, w := range q.wants {
		if likeness := w.likenessTo(label); likeness >= leastLikeness {
			if all == nil {
				all = make([]float64, len(q.wants))
			}
			all[n] = likeness
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.likenesses) >= mostKept {
		clear(q.likenesses)
	}
	q.likenesses[strings.Clone(label)] = all
	return all
}

func (w want) likenessTo(label string) float64 {
	const synonym, byUnit, otherField = 0.75, 0.8, 0.6
	if w.isRole {
		if isCalled(label, "job title") || layout.EndsWithColon(label) && isCalled(label, "title") {
			return 1
		}
		return layout.NameLikeness("role", label)
	}
	likeness := layout.NameLikeness(w.Name, label)
	if likeness >= synonym {
		return likeness
	}
	// A shipping weight is not the weight, nor a monthly price the price.
	const otherSum = layout.SaysShipping | layout.SaysInstalment | layout.SaysUnit | layout.SaysSaving
	if w.means("price", "weight") && layout.NameHints(layout.Slug(label))&otherSum != 0 {
		return 0
	}
	// "Join date" shares a word with "date", but is a field of its own.
	if meaning, whole := layout.Meaning(label); whole && w.whole && meaning != w.meaning {
		likeness *= otherField
	}
	if _, unit, ok := strings.Cut(label, "("); ok { // "City (mpg)"
		likeness = max(likeness, byUnit*layout.NameLikeness(w.Name, unit))
	}
	return likeness
}

// A clue is a place that may hold a field.
type clue struct {
	// key is the same for this place on other pages of the layout.
	key string
	// where says it to a person.
	where string
	value
	score float64
	// isNamed says that the page calls it so, which holds also where all pages have one value.
	isNamed bool
	// inChrome says that it is a contact that may be the site's own.
	inChrome bool
	// repeats counts the other places of the page with the same key.
	repeats int
}

// A value is one text or several.
type value struct {
	texts []string
	// spots has one for each text, or is nil if they are not taken from the markup.
	spots []learn.Spot
}

func (v *value) add(text string, at learn.Spot) {
	if text != "" {
		v.texts, v.spots = append(v.texts, text), append(v.spots, at)
	}
}

func (v *value) join(more value) {
	v.texts, v.spots = append(v.texts, more.texts...), append(v.spots, more.spots...)
}

// dropCopy halves a list that stands twice, for two sizes of screen.
func (v *value) dropCopy() {
	if half := len(v.texts) / 2; half > 1 && slices.Equal(v.texts[:half], v.texts[half:]) {
		v.texts, v.spots = v.texts[:half], v.spots[:half]
	}
}

func textValue(texts ...string) value {
	return value{texts: slices.DeleteFunc(texts, func(text string) bool { return text == "" })}
}

// A Reading is the clues of one page.
type Reading struct {
	*layout.Page
	source  page.Page
	q       *Question
	content func() *content.Reading
	// clues holds the best of each key, for each want.
	clues []map[string]*clue
}

// Read gathers a page's clues.
func (q *Question) Read(p page.Page, view *layout.Page) *Reading {
	r := &Reading{Page: view, source: p, q: q}
	r.content = sync.OnceValue(func() *content.Reading { return content.Read(view) })
	for range q.wants {
		r.clues = append(r.clues, map[string]*clue{})
	}
	r.readDeclared()
	if p.Kind != page.JSON {
		r.readLabels()
		r.readNames()
		r.readRoles()
		r.readLinks()
		r.readSentences()
		r.readState()
		r.readBareLists()
		r.readThread()
	}
	return r
}

// eachLike visits the wants that a label or a name may stand for.
func (r *Reading) eachLike(label string, visit func(n int, w want, likeness float64)) {
	for n, likeness := range r.q.likeness(label) {
		if likeness > 0 {
			visit(n, r.q.wants[n], likeness)
		}
	}
}

// offer weighs a clue for want n, and keeps it unless an earlier one of its key is as good.
func (r *Reading) offer(n int, c clue) {
	if len(c.texts) == 0 {
		return
	}
	w := r.q.wants[n]
	c.score *= w.fits(c.value) * r.standing(c)
	if w.means("title") && strings.HasPrefix(c.key, "label") && !strings.Contains(gist([]string{r.Title()}), gist(c.texts)) {
		c.score *= otherName
	}
	if w.isOfArticle() && c.spots != nil && r.Zone(c.spots[0].From) == 0 && r.inComment(c.spots[0].From) && r.content().Author != "" {
		c.score *= inFrame
	}
	if c.inChrome = c.spots != nil && r.Zone(c.spots[0].From)&layout.SaysChrome != 0 && w.means("phone", "fax", "email", "address"); c.inChrome {
		c.where += ", in the site's header or footer"
	}
	earlier := r.clues[n][c.key]
	switch {
	case earlier == nil:
		r.clues[n][c.key] = &c
	case c.score > earlier.score*(1+tie):
		c.repeats, *earlier = earlier.repeats+1, c
	case !slices.Equal(c.texts, earlier.texts):
		earlier.repeats++
	}
}

func (r *Reading) best(n int) (score float64) {
	for _, c := range r.clues[n] {
		score = max(score, c.score)
	}
	return score
}
