package learn

import (
	"slices"

	"github.com/websift/websift/internal/syntax"
)

// nearest returns the page's text that is most like a value, or "" if none is
// much like it. Likeness is the share of letter pairs in common.
func (p *Page) nearest(value string) string {
	const leastLikeness = 0.3
	wanted := pairs(fold(value))
	best, bestLikeness := "", leastLikeness
	p.eachText(func(text string) {
		theirs := pairs(fold(text))
		shared := 0
		for pair := range wanted {
			if theirs[pair] {
				shared++
			}
		}
		likeness := 2 * float64(shared) / float64(len(wanted)+len(theirs))
		if likeness > bestLikeness {
			best, bestLikeness = text, likeness
		}
	})
	return best
}

// eachText visits the texts, the short tags that hold several, and the attributes that hold values.
func (p *Page) eachText(visit func(string)) {
	p.eachPlace(syntax.Binding{}, func(s spot) { visit(s.text) })
	for _, at := range p.attributes().pieces {
		if isAddress(at.attr) {
			visit(p.pieceText(at))
		}
	}
}

func pairs(text string) map[[2]rune]bool {
	runes := slices.Concat([]rune{'^'}, []rune(text), []rune{'$'})
	set := make(map[[2]rune]bool, len(runes))
	for i := 1; i < len(runes); i++ {
		set[[2]rune{runes[i-1], runes[i]}] = true
	}
	return set
}
