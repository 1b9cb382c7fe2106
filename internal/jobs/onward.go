package jobs

import (
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

// Onward notices that a list goes on past the pages that a job was given.
type Onward struct {
	// read holds the pages' addresses, and ends the pages that lead on, with where to.
	read map[string]bool
	ends [][2]string
}

// See takes a page that has a list. Saved pages do not know their addresses, so of several none is asked.
func (o *Onward) See(in *Input, p page.Page) {
	if in.Several() && !page.IsURL(p.Source) {
		return
	}
	if o.read == nil {
		o.read = map[string]bool{}
	}
	o.read[p.Source], o.read[p.URL] = true, true
	doc := p.Scan()
	defer doc.Release()
	if _, next := layout.Of(doc).NextPage(); next != "" || p.HasMore {
		o.ends = append(o.ends, [2]string{p.Source, next})
	}
}

// Notice returns a warning if the list goes on.
func (o *Onward) Notice() (n Notice, goesOn bool) {
	for _, end := range o.ends {
		switch source, next := end[0], end[1]; {
		case next == "":
			return Notice{Level: Warning, Source: source, Text: "the list goes on behind a button", Advice: "--paginate gives the rest"}, true
		case !o.read[next] && page.IsURL(source):
			return Notice{Level: Warning, Source: source, Text: "there is a next page, " + next, Advice: "--paginate reads them all"}, true
		case !o.read[next]:
			return Notice{Level: Warning, Source: source, Text: "there is a next page, " + next, Advice: "given the list's address, --paginate reads them all"}, true
		}
	}
	return Notice{}, false
}
