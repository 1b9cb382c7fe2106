package product

import (
	"sort"

	"github.com/websift/websift/internal/layout"
)

const (
	sideZones = layout.SaysRelated | layout.SaysChrome | layout.SaysAside | layout.SaysCarousel
	// A sponsored tile is a product like the rest, so adverts are no zone here.
	zones     = sideZones | layout.SaysFilter
	noContent = layout.SaysChrome | layout.SaysFilter | layout.IsHidden
)

// zone returns layout's zones of an element, with IsHidden if it is not drawn.
func (d *document) zone(at int) layout.Hint {
	zone := d.Zone(at) & zones
	if d.title != nil && zone&d.Zone(d.title.at) != 0 {
		// What holds the title wraps the content, whatever it is called.
		var own layout.Hint
		for up := at; !d.Contains(up, d.title.at); up = d.Parent(up) {
			own |= d.Hints(up)
		}
		zone &= own | ^d.Zone(d.title.at)
	}
	if d.Within(at)&(layout.IsHidden|layout.IsFallback) != 0 {
		zone |= layout.IsHidden
	}
	if i := sort.Search(len(d.related), func(i int) bool { return d.related[i].end > at }); i < len(d.related) && d.related[i].holds(at) {
		zone |= layout.SaysRelated
	}
	return zone
}

// findRelated notes what follows a heading such as "You may also like".
func (d *document) findRelated() {
	const longestHeading, reach = 90, 14
	for i, heading := range d.headings {
		first, end := d.RunRange(heading)
		if first == end || d.Chars(heading) > longestHeading || d.Is(heading, "h1") || d.Within(d.runAt(first))&layout.IsLink != 0 ||
			len(d.related) > 0 && d.related[len(d.related)-1].holds(heading) {
			continue
		}
		next := d.mentionsIn(d.runSpan(end, end+reach))
		if len(next) == 0 || !hasPhrase(d.text(heading), phraseRelated) {
			continue
		}
		section := span{heading, d.End(d.Ancestor(heading, next[0].node))}
		if d.title != nil && section.holds(d.title.at) {
			continue
		}
		for _, other := range section.of(d.headings[i:]) {
			if other > next[0].node && d.path(other) == d.path(heading) && d.class(other) == d.class(heading) {
				section.end = other // the next section begins
				break
			}
		}
		d.related = append(d.related, section)
	}
}

func (d *document) measureContent() {
	const paragraph = 100 // bytes
	for _, r := range d.runs {
		if d.zone(int(r.At))&noContent == 0 {
			if d.contentChars += len(r.Text); len(r.Text) > paragraph {
				d.proseChars += len(r.Text)
			}
		}
	}
}

func zoneFactor(zone layout.Hint) float64 {
	factor := 1.0
	for _, z := range zoneFactors {
		if zone&z.hint != 0 {
			factor = min(factor, z.factor)
		}
	}
	return factor
}
