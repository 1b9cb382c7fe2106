package websift

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A Fetcher gets the page at an address that stands on the page at from. It is
// called from several goroutines. The address comes from a page, so a Fetcher
// should refuse private ones, as web.Client.Link does.
type Fetcher func(ctx context.Context, url, from string) (Page, error)

// MatchOptions adjust [Match]. The zero value is the default.
type MatchOptions struct {
	// All takes every non-overlapping match of a page, not only the first.
	All bool
	// Rows gives a record for each row of a list, in place of one a match.
	Rows bool
	// Fetch carries out follow=, for a template from [CompileFS]. Without it
	// such a field holds the link's address.
	Fetch Fetcher
	// FollowDepth is how many links are followed in a row; 0 means 3.
	FollowDepth int
}

// Match gives the records that a template finds on pages, in order and using
// all cores. A page that does not fit gives an error that wraps [ErrNoMatch],
// and the others go on.
func Match(ctx context.Context, t *Template, pages []Page, options MatchOptions) iter.Seq2[Record, error] {
	how := jobs.MatchOptions{Program: t.program, All: options.All}
	if options.Fetch != nil && t.linked != nil {
		follower := follow.New(t.linked, cmp.Or(max(options.FollowDepth, 0), follow.DefaultDepth))
		how.Follow = jobs.Following(ctx, follower, func(p page.Page) page.Links { return options.Fetch.links(p.URL) })
	}
	return sequence(named(pages), nil, func(in *jobs.Input, emit func(Record) error) error {
		return jobs.Match(ctx, in, how, func(p page.Page, m jobs.Matched) (err error) {
			if !m.Found && m.Refusal == nil {
				in.TellOf(p, ErrNoMatch)
			}
			if p.Doubt != "" {
				m.Warnings = append(m.Warnings, p.Doubt)
			}
			for _, fields := range m.Records {
				err = cmp.Or(err, emitRecords(emit, t.program.Shape(), record.Record{Source: p.Source, Fields: fields}, m.Warnings, options.Rows))
			}
			return err
		})
	})
}

func (f Fetcher) links(from string) page.Links {
	return func(url string) page.Link {
		get := func(ctx context.Context) (page.Page, page.Links, error) {
			p, err := f(ctx, url, from)
			if err != nil {
				return page.Page{}, nil, err
			}
			p.URL = cmp.Or(p.URL, url)
			decoded, err := p.decodeAs(url)
			return decoded, f.links(p.URL), err
		}
		// The caller may trust a link by the site that it stands on.
		return page.Link{Trust: fmt.Sprint(page.Resolve(from, "/")), Get: get, IsTemporary: func(error) bool { return true }}
	}
}
