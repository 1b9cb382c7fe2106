package content

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// findTitle prefers the heading that a reader sees to the titles meant for search
// engines, which only help to pick it. The text does not repeat it.
func (r *Reading) findTitle() {
	p := r.page
	claims := []string{r.work.Prop("headline").Text(), r.withoutSite(r.meta("og:title")), r.withoutSite(p.Title())}
	var claimed [][]string
	for _, claim := range claims {
		claimed = append(claimed, lexicon.Words(claim))
	}
	best, title := 0.6, layout.Root
	for i := range p.Tags(layout.Root, "h1", "h2", "h3") {
		if p.Chars(i) == 0 || p.Chars(i) > 300 {
			continue
		}
		from, _ := p.BlockRange(i)
		if !p.Is(i, "h1") && from > r.start+2 {
			continue
		}
		if score := r.rateHeading(i, from, claimed); score > best {
			best, title = score, i
		}
	}
	if title == layout.Root {
		r.Title = cmp.Or(claims...)
		return
	}
	from, to := p.BlockRange(title)
	r.Title, r.heading = p.HeadingText(title), from
	if before := r.keptShare(0, from); from <= r.start+3 || before < 0.2 {
		clear(r.kept[from:to])
	}
}

func (r *Reading) rateHeading(heading, block int, claimed [][]string) (score float64) {
	p := r.page
	text := p.HeadingText(heading)
	words := lexicon.Words(text)
	for _, claim := range claimed {
		score = max(score, likeness(words, claim))
	}
	if p.Is(heading, "h1") {
		score += 0.4
		if block <= r.start+3 && p.Zone(heading)&layout.SaysChrome == 0 && p.LinkChars(heading) == 0 {
			score += 0.3
		}
	}
	if p.Within(heading)&layout.Unseen != 0 {
		score -= 0.1
	}
	if text == r.meta("og:site_name") || len(words) == 0 {
		score -= 0.8
	}
	return score
}

// likeness is the share of their words that two texts have in common.
func likeness(a, b []string) float64 {
	common := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			common++
		}
	}
	return 2 * float64(min(common, len(b))) / float64(max(len(a)+len(b), 1))
}

var titleParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` +(?:[|–—·•»«~-]|::) +|[｜|]`) })

// withoutSite takes the site's name off a title: the part that the page calls so, or else a short last part.
func (r *Reading) withoutSite(title string) string {
	cuts := titleParts().FindAllStringIndex(title, 8)
	if len(cuts) == 0 {
		return title
	}
	first, last := cuts[0], cuts[len(cuts)-1]
	site := lexicon.Words(r.meta("og:site_name"))
	switch {
	case len(site) > 0 && slices.Equal(lexicon.Words(title[:first[0]]), site):
		return title[first[1]:]
	case len(title)-last[1] <= last[0] || slices.Equal(lexicon.Words(title[last[1]:]), site):
		return title[:last[0]]
	}
	return title
}
