package induce

import "strings"

// A zone says how far from a page's subject an element is.
type zone uint8

const (
	mainZone  zone = iota
	sideZone       // may hold data, but seldom the page's own
	noiseZone      // never read
)

func (s *sheet) markZones() {
	total := s.nodes[s.doc.Len()].chars
	for i := range s.doc.Len() {
		n := &s.nodes[i]
		if n.zone = s.at(n.parent).zone; n.zone == noiseZone || !s.isStart(i) {
			continue
		}
		own := s.ownZone(i)
		// A wrapper named after its sidebar, or a form left open, is no sidebar.
		wrapsSubject := s.holds(i, s.headline) || 3*s.charsIn(i) > total && own == sideZone || 2*s.charsIn(i) > total && s.headline < 0
		if !wrapsSubject || s.tag(i) == "select" {
			n.zone = max(n.zone, own)
		}
	}
}

func (s *sheet) ownZone(i int) zone {
	found := mainZone
	switch s.tag(i) {
	case "select", "datalist", "noscript", "template", "svg", "textarea", "button", "dialog", "nav":
		return noiseZone
	case "footer":
		if s.closest(i, "article", "li", "blockquote") < 0 {
			return noiseZone
		}
	case "header":
		if s.closest(i, "article", "li", "main", "section") < 0 {
			found = sideZone
		}
	case "aside":
		found = sideZone
	}
	for _, sel := range s.nodes[i].selectors[1:] {
		named := sel.zone
		// Where adverts are many, they are what the page lists.
		if named == noiseZone && len(s.places[sel]) >= 8 {
			named = sideZone
		}
		found = max(found, named)
	}
	if style, ok := s.doc.Attr(i, "style"); ok && strings.Contains(strings.ReplaceAll(style, " ", ""), "display:none") {
		found = max(found, sideZone)
	}
	return found
}

// zoneOfName reads the words that sites commonly give to the parts around their content.
func zoneOfName(name string) zone {
	found := mainZone
	for _, word := range splitWords(name) {
		switch word {
		case "has", "with", "no":
			return found
		case "advert", "adverts", "advertisement", "advertising", "adsense", "ads", "cookie", "consent", "newsletter", "navbar":
			return noiseZone
		case "ad", "sponsor", "sponsored", "promo", "banner", "nav", "navigation", "subnav", "menu", "footer", "sidebar",
			"breadcrumb", "breadcrumbs", "crumbs", "related", "similar", "recommended", "recommendations", "carousel",
			"share", "social", "popup", "popover", "modal", "tooltip", "login", "cart", "comments", "filter", "filters",
			"facet", "facets", "dropdown", "pagination", "pager":
			found = sideZone
		}
	}
	return found
}
