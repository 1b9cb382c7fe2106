package product

import "golang.org/x/net/html/atom"

// markZones notes for each element whether it lies in the page's chrome, a
// sidebar, a carousel or a section of related products.
func (d *Document) markZones() {
	const wrapperShare = 0.75
	for _, at := range d.headings {
		d.markRelated(at)
	}
	for at := 1; at < len(d.nodes); at++ {
		n := &d.nodes[at]
		n.zone |= d.nodes[n.parent].zone | n.within&isHidden
		if n.hints&zoneHints == 0 {
			continue
		}
		// A wrapper of the whole content is often named after what stands beside it.
		holdsTitle := d.title != nil && d.contains(at, d.title.node)
		if !holdsTitle && float64(n.chars) < wrapperShare*float64(d.nodes[0].chars) {
			n.zone |= n.hints & zoneHints
		}
	}
}

// markRelated marks what follows a heading such as "You may also like".
func (d *Document) markRelated(heading int) {
	const longestHeading, reach = 90, 14
	n := &d.nodes[heading]
	if n.chars > longestHeading || n.chars == 0 || n.dom.DataAtom == atom.H1 || n.zone != 0 || d.nodes[d.runs[n.firstRun].node].within&isLink != 0 {
		return
	}
	next := d.mentionsIn(n.endRun, n.endRun+reach)
	if len(next) == 0 || !hasPhrase(d.text(heading), phraseRelated) {
		return
	}
	section := d.ancestor(heading, next[0].node)
	if d.title != nil && heading < d.title.node && d.contains(section, d.title.node) {
		return
	}
	for at := heading; at < d.nodes[section].end; at++ {
		if at > next[0].node && d.nodes[at].path == n.path && d.nodes[at].class == n.class {
			return // the next section begins
		}
		d.nodes[at].zone |= saysRelated
	}
}

func zoneFactor(zone hint) float64 {
	factor := 1.0
	for _, z := range [...]struct {
		hint   hint
		factor float64
	}{
		{saysRelated, relatedFactor}, {saysChrome, chromeFactor}, {saysAside, asideFactor},
		{saysCarousel, carouselFactor}, {saysFilter, filterFactor}, {isHidden, hiddenListFactor},
	} {
		if zone&z.hint != 0 {
			factor = min(factor, z.factor)
		}
	}
	return factor
}

const sideZones = saysRelated | saysChrome | saysAside | saysCarousel
