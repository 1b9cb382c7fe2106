package layout

// Zones are the hints that tell a part of the page around its content.
const Zones = SaysChrome | SaysAside | SaysRelated | SaysCarousel | SaysFilter | SaysAdvert | SaysSocial |
	SaysComments | SaysBreadcrumb

// Zone returns the Zones that node i lies in.
func (p *Page) Zone(i int) Hint {
	if i == Root {
		return 0
	}
	return Hint(p.zones.get(p, (*Page).readZones)[i]) * firstZone
}

// firstZone is the lowest of the Zones, which lie side by side and so fit two bytes.
const firstZone = Zones &^ (Zones - 1)

func (p *Page) readZones() []uint16 {
	const _ = uint16(Zones / firstZone)
	zones := make([]uint16, p.Len())
	heading := p.firstHeading()
	for i := range zones {
		if parent := p.Parent(i); parent != Root {
			zones[i] = zones[parent]
		}
		if own := p.Hints(i) & Zones; own != 0 && !p.wrapsContent(i, heading) && !p.isOwnFrame(i) {
			zones[i] |= uint16(own / firstZone)
		}
	}
	return zones
}

// firstHeading returns the first <h1> with text outside the page's own header, or Root.
func (p *Page) firstHeading() int {
	for i := range p.Tags(Root, "h1") {
		frame := p.Closest(i, "header", "nav")
		if p.Chars(i) > 0 && p.Within(i)&Unseen == 0 && (frame == Root || p.isOwnFrame(frame)) {
			return i
		}
	}
	return Root
}

// wrapsContent knows a wrapper of the content, which is often named after what
// stands beside it.
func (p *Page) wrapsContent(i, heading int) bool {
	return heading != Root && p.Contains(i, heading) || 4*p.Chars(i) >= 3*p.Chars(Root)
}

// isOwnFrame knows the header or footer of an article or item, not of the page.
func (p *Page) isOwnFrame(i int) bool {
	return p.Is(i, "header") && p.Closest(i, "article", "li", "main", "section") != Root ||
		p.Is(i, "footer") && p.Closest(i, "article", "li", "blockquote") != Root
}
