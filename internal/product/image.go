package product

import (
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// imageIn returns the address of the picture in a span that best shows the
// named product, as the page writes it.
func (d *document) imageIn(s span, name string) (best string) {
	const most = 8
	images, bestScore := head(s.of(d.images), most), 0.0
	if len(images) == 1 {
		return d.Picture(images[0])
	}
	words := lexicon.Words(name)
	for i, at := range images {
		ofName, _ := overlap(words, lexicon.Words(d.Attr(at, "alt")))
		// The first is the usual one.
		score := 1 + 1/float64(i+2) + when(ofName > 0.5, 1) + when(d.Within(at)&layout.IsLink != 0, 0.3)
		if score <= bestScore {
			continue
		}
		if d.IsDecoration(at) {
			score /= 10
		}
		if address := d.Picture(at); score > bestScore && address != "" {
			best, bestScore = address, score
		}
	}
	return best
}

// ownImage returns the picture of a product page: the first whose alt text
// repeats the title, or else the nearest. Badges and thumbnails often stand
// nearer than the photograph does.
func (d *document) ownImage() (nearest string) {
	const alike = 0.6
	deepest := -1
	for _, at := range d.images {
		zone := d.zone(at) &^ d.zone(d.title.at)
		if zone&(layout.SaysRelated|layout.SaysChrome) != 0 || d.Picture(at) == "" || d.IsDecoration(at) {
			continue
		}
		if likeness(d.titleWords, lexicon.Words(d.Attr(at, "alt"))) > alike {
			return d.Picture(at)
		}
		if depth := d.Depth(d.Ancestor(d.title.at, at)); depth > deepest && zone&layout.IsHidden == 0 {
			nearest, deepest = d.Picture(at), depth
		}
	}
	return nearest
}
