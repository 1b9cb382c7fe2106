// Package outage knows the pages that a site sends, with status 200, in place
// of the one that was asked for: an apology, or a form to sign in.
package outage

import (
	"bytes"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/page"
)

// A Kind says what stands in for a page.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Unavailable
	SignIn
)

var (
	apologies = lexicon.Of("outage.apology")
	notices   = lexicon.Of("outage.notice")
	signIns   = lexicon.Of("outage.sign-in")
	addresses = lexicon.Of("outage.address")
)

// A page with more words or links of its own is about something.
const (
	mostWords = 80
	mostLinks = 8
)

// OfRedirect judges a redirect by the address at which it ends.
func OfRedirect(asked, arrived string) Kind {
	if kind := ofAddress(arrived); kind != ofAddress(asked) {
		return kind
	}
	return None
}

func ofAddress(address string) Kind {
	u, err := url.Parse(address)
	if err != nil {
		return None
	}
	whole := strings.TrimSuffix(strings.TrimSuffix(u.Path, path.Ext(u.Path)), "/index")
	switch {
	case signIns.Has(lexicon.NameWords(path.Base(whole))...):
		return SignIn
	case addresses.Is(whole):
		return Unavailable
	}
	return None
}

// OfPage judges the answer for an address, and returns the words that gave it away.
func OfPage(asked string, p page.Page) (kind Kind, heading string) {
	if p.Kind != page.HTML {
		return None, ""
	}
	for _, heading = range headings(p.HTML) {
		if kind = ofHeading(heading); kind != None {
			break
		}
	}
	if kind == None || kind == ofAddress(asked) || spells(asked, heading) {
		return None, ""
	}
	doc := element.Scan(p.HTML)
	defer doc.Release()
	if view := layout.Of(doc); hasContent(view) || hasOtherHeadline(view, kind) {
		return None, ""
	}
	return kind, heading
}

// headings returns the title and the first headline, or the text of a scrap
// that has neither. Every page is asked, so it does not scan them.
func headings(html []byte) (texts []string) {
	const room, scrap = 400, 300
	for _, name := range []string{"h1", "title"} {
		at := bytes.Index(html, []byte("<"+name))
		if at < 0 {
			at = bytes.Index(html, []byte("<"+strings.ToUpper(name)))
		}
		if at >= 0 {
			doc := element.Scan(html[at:min(at+room, len(html))])
			if doc.Len() > 1 {
				texts = append(texts, doc.Visible(1, doc.InnerEnd(0)))
			}
			doc.Release()
		}
	}
	if texts == nil && len(html) < scrap {
		doc := element.Scan(html)
		defer doc.Release()
		return []string{doc.Visible(0, doc.Len())}
	}
	return texts
}

func ofHeading(heading string) Kind {
	if apologies.In(heading) {
		return Unavailable
	}
	// A title goes on with the site's name.
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(heading, " - ", "|"), func(r rune) bool { return strings.ContainsRune("|–—·", r) }) {
		switch {
		case notices.Is(part):
			return Unavailable
		case signIns.Is(part):
			return SignIn
		}
	}
	return None
}

// spells reports whether an address has most words of a heading, as that of an article has.
func spells(address, heading string) bool {
	have, words := lexicon.Words(address), lexicon.Words(heading)
	all := len(words)
	return 2*len(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(have, word) })) < all
}

// isOwn does not leave menus to the zones alone: beside an apology they are most of the page.
func isOwn(view *layout.Page, i int) bool {
	return view.Zone(i) == 0 && view.Closest(i, "nav", "header", "footer") == layout.Root
}

func hasContent(view *layout.Page) bool {
	words, links := 0, 0
	for _, run := range view.Runs() {
		if isOwn(view, int(run.At)) {
			words += lexicon.CountWords(run.Text)
		}
	}
	for link := range view.Tags(layout.Root, "a") {
		if isOwn(view, link) {
			links++
		}
	}
	return words > mostWords || links > mostLinks
}

// hasOtherHeadline knows a page that has a box to sign in beside its own subject.
func hasOtherHeadline(view *layout.Page, kind Kind) bool {
	headlines := slices.Collect(view.Tags(layout.Root, "h1"))
	return len(headlines) > 1 && slices.ContainsFunc(headlines, func(i int) bool { return isOwn(view, i) && ofHeading(view.Text(i)) != kind })
}
