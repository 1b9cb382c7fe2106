// Package content reads a page as a person would: its main text, and who wrote it when.
//
//	choose.go   which blocks are the text; omit.go, which tags and pictures
//	repeats.go  what the pages of one site all repeat
//	title.go, author.go, date.go   the byline
package content

import (
	"cmp"
	"strings"

	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/markdown"
	"github.com/websift/websift/internal/page"
)

// A Reading is what a page says. What is unknown is "".
type Reading struct {
	Title, Author string
	// Date is the day of publication, as 2006-01-02.
	Date     string
	Language string
	// Next is the address of the next page of the same list, thread or article.
	Next string

	page *layout.Page
	// base is the page's address or, for a saved page, the one that it claims.
	base string
	// heading is the block that holds the title, or -1, and start where the text begins.
	heading, start int
	kept           []bool // for each block
	near           []int  // the blocks in which a byline may stand
	// work is the item in which the page describes itself, or nil.
	work *embedded.Value
}

// Read finds a page's main text and byline.
func Read(p *layout.Page) *Reading {
	r := &Reading{page: p, base: p.Base(), heading: -1, work: declaredWork(p)}
	if !page.IsURL(r.base) {
		r.base, _ = page.Resolve(claimedAddress(p), r.base)
	}
	r.choose()
	r.findTitle()
	r.near = r.nearTitle()
	r.Author, r.Date = r.findAuthor(), r.findDate()
	r.Language = strings.ReplaceAll(cmp.Or(p.Language(), r.meta("og:locale"), r.work.Prop("inLanguage").Text()), "_", "-")
	if _, r.Next = p.NextPage(); r.Next != "" {
		r.Next, _ = page.Resolve(r.base, r.Next)
	}
	return r
}

// Text returns the main text as Markdown, or plain. It is "" if the page has none.
func (r *Reading) Text(plain bool) string {
	options := markdown.Options{Plain: plain, Base: r.base, Omit: r.omitter()}
	text := markdown.Of(r.page, 0, r.page.Len(), options)
	// A page that scripts draw may still declare its text.
	if body := r.work.Prop("articleBody"); len(body.Raw()) > 3*len(text) && len(text) < 1000 {
		return markdown.OfDatum(body, options)
	}
	return text
}

func (r *Reading) meta(name string) string { return r.page.Data().Meta().Prop(name).Text() }

// looseProperty returns a property of microdata, whatever item it is of, or none.
func (r *Reading) looseProperty(name string) string {
	for meta := range r.page.Tags(layout.Root, "meta") {
		if r.page.Doc.HasAttrValue(meta, "itemprop", name) && r.page.Zone(meta)&layout.SaysComments == 0 {
			return r.page.Attr(meta, "content")
		}
	}
	return ""
}

func claimedAddress(p *layout.Page) string {
	for link := range p.Tags(layout.Root, "link") {
		if p.Doc.HasAttrValue(link, "rel", "canonical") && page.IsURL(p.Attr(link, "href")) {
			return p.Attr(link, "href")
		}
	}
	if address := p.Data().Meta().Get("og:url").Text(); page.IsURL(address) {
		return address
	}
	return ""
}

// declaredWork returns the article, post or recipe that a page declares, or else its web page.
func declaredWork(p *layout.Page) (work *embedded.Value) {
	best := 0
	for _, top := range p.Data().Declared() {
		for _, item := range [...]*embedded.Value{top, top.Prop("mainEntity").First()} {
			if rank := workRank(item); rank > best {
				work, best = item, rank
			}
		}
	}
	return work
}

func workRank(item *embedded.Value) (rank int) {
	for _, name := range item.Types() {
		switch {
		case strings.HasSuffix(name, "Article"), strings.HasSuffix(name, "Posting"):
			rank = max(rank, 6)
		case name == "Recipe", name == "HowTo", name == "Report", name == "Question", name == "CreativeWork":
			rank = max(rank, 3)
		case strings.HasSuffix(name, "Page"):
			rank = max(rank, 1)
		}
	}
	if rank > 0 && item.Prop("datePublished") != nil {
		rank++
	}
	return rank
}
