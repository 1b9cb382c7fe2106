package harvest

import (
	"context"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

// Details is a guess at what the pages behind a list's rows hold.
type Details struct {
	// Link is the field that leads to them, and Pages are those that were read.
	Link     string
	Pages    []page.Page
	Template string
}

// LearnDetails fetches some of the pages that the rows of a given template link to.
func (h *Harvest) LearnDetails(ctx context.Context) (d Details, err error) {
	templates, err := follow.Compile(h.options.Settings.Template.Bundle, match.Limits{})
	if err != nil {
		return d, err
	}
	l := &learner{Harvest: h, list: templates.Root()}
	if l.preview, h.local, err = h.plan.Preview(h.db, h.local); err != nil {
		return d, err
	}
	h.cleanups = append(h.cleanups, l.preview.Close)
	if l.first, err = l.preview.Seed(ctx); err != nil {
		return d, err
	}
	first, err := l.first.WholePage()
	if err != nil {
		return d, err
	}
	l.pages, l.rows = []page.Page{first}, rowsOn(ctx, l.list, first)
	if d.Link = l.list.Template().List().Link; d.Link == "" {
		d.Link = linkField(l.list.Shape().Rows(), l.rows, first.URL)
	}
	details, err := l.learnDetails(ctx, d.Link)
	if err != nil {
		return d, err
	}
	d.Template = syntax.Print(&syntax.Template{Nodes: details.Template().Nodes})
	d.Pages = l.sampled
	return d, nil
}
