package ask

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
)

// A Choice says where the pages of one layout have each field.
type Choice struct {
	q *Question
	// first is the first of the pages.
	first *Reading
	// places holds for each want the best place, then its fallbacks.
	places [][]place
	// lists, unless nil, overrules what these pages show of which fields are lists.
	lists []bool
}

// A place is one key on all pages.
type place struct {
	key, where string
	score      float64
	// on holds its clue on each page, or nil.
	on []*clue
}

// Choose picks the places of the fields on pages of one layout, or on a single page.
func (q *Question) Choose(pages ...*Reading) *Choice {
	c := &Choice{q: q, first: pages[0]}
	for n := range q.wants {
		places := placesOf(n, pages)
		slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.score, a.score) })
		c.places = append(c.places, withFallbacks(places))
	}
	c.dropBorrowed()
	return c
}

func placesOf(n int, pages []*Reading) (places []place) {
	byKey := map[string][]*clue{}
	for i, r := range pages {
		for key, c := range r.clues[n] {
			if byKey[key] == nil {
				byKey[key] = make([]*clue, len(pages))
			}
			byKey[key][i] = c
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		p := place{key: key, on: byKey[key]}
		found, values, isNamed := 0, map[string]bool{}, false
		for i, c := range p.on {
			if c != nil {
				repeats := float64(min(c.repeats, 8))
				if !c.isNamed {
					repeats *= 2
				}
				p.score += c.score*math.Pow(eachRepeat, repeats) + pages[i].support(n, c)
				found, values[gist(c.texts)], isNamed, p.where = found+1, true, isNamed || c.isNamed, cmp.Or(p.where, c.where)
			}
		}
		coverage := float64(found) / float64(len(pages))
		if p.score /= float64(found); len(pages) > 1 && strings.HasPrefix(key, "role") {
			p.score *= unplaced
		}
		if isNamed {
			p.score *= 0.75 + 0.25*coverage
		} else {
			p.score *= 0.4 + 0.6*coverage
		}
		switch isTitle := pages[0].q.wants[n].means("title") || pages[0].q.wants[n].is("subject"); {
		case found < 2:
		case isTitle && len(values) == 1 && (found > 2 || !isNamed):
			p.score *= neverVaries * neverVaries // the site's name
		case isTitle && len(values) > 2 && shareAnEnd(p.on):
			p.score *= sharedWords
		case isTitle:
			p.score *= 0.9 + 0.1*float64(len(values))/float64(found)
		case len(values) == 1 && !slices.ContainsFunc(p.on, func(c *clue) bool { return c != nil && !c.inChrome }):
			p.score = 0 // the site's own contact
		case len(values) == 1 && isNamed:
			p.score *= 0.85
		case len(values) == 1 && found > 2:
			p.score *= neverVaries
		}
		if p.score >= leastScore {
			places = append(places, p)
		}
	}
	return places
}

// shareAnEnd reports whether all values have the same first two words, or the same last.
func shareAnEnd(clues []*clue) bool {
	firsts, lasts := map[string]bool{}, map[string]bool{}
	for _, c := range clues {
		if c == nil {
			continue
		}
		words := lexicon.Words(c.texts[0])
		if len(words) < 2 {
			return false
		}
		firsts[words[0]+words[1]], lasts[words[len(words)-1]] = true, true
	}
	return len(firsts) == 1 || len(lasts) == 1
}

// support is what a clue gains from another source that gives the same value.
func (r *Reading) support(n int, c *clue) (gain float64) {
	own := gist(c.texts)
	for _, other := range r.clues[n] {
		if other.key[:4] != c.key[:4] && other.score > leastScore && len(other.texts) == len(c.texts) && gist(other.texts) == own {
			gain = max(gain, agreement*other.score*c.score)
		}
	}
	return gain
}

// gist is equal for values that differ only in case, spacing or punctuation.
func gist(texts []string) string {
	return strings.Map(func(r rune) rune {
		if lexicon.IsWordRune(r) {
			return r
		}
		return -1
	}, strings.ToLower(strings.Join(texts, "")))
}

// withFallbacks keeps, after the best place, those nearly as good that serve
// pages without it, and do not contradict it elsewhere.
func withFallbacks(places []place) (kept []place) {
	const nearly = 0.8
	for _, p := range places {
		serves, agrees, differs := false, 0, 0
		for i, c := range p.on {
			if c == nil {
				continue
			}
			switch taken := firstOn(kept, i); {
			case taken == nil:
				serves = true
			case strings.Contains(gist(taken.texts), gist(c.texts)) || strings.Contains(gist(c.texts), gist(taken.texts)):
				agrees++
			default:
				differs++
			}
		}
		if serves && (kept == nil || differs <= agrees/4 && (agrees > 0 || p.score >= nearly*kept[0].score)) {
			kept = append(kept, p)
		}
	}
	return kept
}

func firstOn(places []place, page int) *clue {
	for _, p := range places {
		if p.on[page] != nil {
			return p.on[page]
		}
	}
	return nil
}

// dropBorrowed empties a field whose place another field has by a much better
// right, as "Date:" is the date's and not the deadline's.
func (c *Choice) dropBorrowed() {
	const lead = 1.15
	for n, own := range c.places {
		for m, other := range c.places {
			if m != n && own != nil && other != nil && own[0].key == other[0].key && other[0].score > lead*own[0].score && !c.q.wants[n].is("subject") {
				c.places[n] = nil
			}
		}
	}
}

// Where says where field n is found, or is "".
func (c *Choice) Where(n int) string {
	if c.places[n] == nil {
		return ""
	}
	return c.places[n][0].where
}

// IsList reports whether field n has several values on some page, or ought to.
func (c *Choice) IsList(n int) bool {
	if c.lists != nil {
		return c.lists[n]
	}
	return c.q.wants[n].many || slices.ContainsFunc(c.places[n], func(p place) bool {
		return slices.ContainsFunc(p.on, func(found *clue) bool { return found != nil && len(found.texts) > 1 })
	})
}

// InRows reports whether the pages may be a list of what is asked for: most of
// the fields beside the title stand many times or not at all.
func (c *Choice) InRows() bool {
	const many = 2
	if !slices.ContainsFunc(c.q.wants, func(w want) bool { return !w.means("title", "text") }) && len(c.q.wants) > 1 {
		return false // an article, with its comments below
	}
	asks := func(meaning string) bool {
		return slices.ContainsFunc(c.q.wants, func(w want) bool { return w.means(meaning) })
	}
	if asks("title") && asks("text") && c.first.isCommentedOn() &&
		!slices.ContainsFunc(c.q.wants, func(w want) bool {
			return !w.isOfArticle()
		}) {
		return false // the same, with its byline
	}
	single := 0
	for n, places := range c.places {
		if places == nil || strings.HasPrefix(places[0].key, "meta") || c.q.wants[n].means("title", "url") {
			continue
		}
		if found := places[0].on[slices.IndexFunc(places[0].on, func(c *clue) bool { return c != nil })]; found.repeats < many && places[0].score >= byClass*0.9 {
			single++
		}
	}
	return 3*single < len(c.places)
}

func (c *Choice) clueOn(r *Reading, n int) *clue {
	for _, p := range c.places[n] {
		if found := r.clues[n][p.key]; found != nil && found.score >= leastScore*0.8 {
			return found
		}
	}
	return nil
}
