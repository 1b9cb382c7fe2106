package jobs

import (
	"context"
	"errors"

	"github.com/websift/websift/internal/page"
)

var errNoPage = errors.New("no page could be read")

// An Input is the pages of a job, and who hears how it goes.
type Input struct {
	*page.Inputs
	// Tell is called on the goroutine that runs the job. It may be nil.
	Tell func(Notice)
	// Progress, unless nil, is called before each pass over all the pages.
	Progress func() (step, done func())

	// Before, unless nil, is called with each page before it is worked on, on any goroutine.
	Before func(page.Page)

	// sampled holds what sampling has told, which a later pass does not repeat.
	sampled map[string]bool
}

// Held returns an input of pages that are in memory.
func Held(tell func(Notice), pages ...page.Page) *Input {
	return &Input{Inputs: &page.Inputs{Held: pages}, Tell: tell}
}

// Each runs work on all cores and emit in input order. A page that cannot be
// read, or on which work fails, is told of and stops no other.
func Each[T any](ctx context.Context, in *Input, work func(page.Page) (T, error), emit func(page.Page, T) error) error {
	step, done := func() {}, func() {}
	if in.Progress != nil {
		step, done = in.Progress()
	}
	defer done()
	announced := func(p page.Page) (T, error) {
		if in.Before != nil {
			in.Before(p)
		}
		return work(p)
	}
	return page.Each(ctx, in.Inputs, announced, func(p page.Page, result T, err error) error {
		step()
		if in.TellOf(p, err); err != nil {
			return nil
		}
		return emit(p, result)
	})
}

// Sample returns at most n pages to learn from, and at least one.
func (in *Input) Sample(ctx context.Context, n int) ([]page.Page, error) {
	if in.sampled == nil {
		in.sampled = map[string]bool{}
	}
	tell := func(p page.Page, err error) {
		in.TellOf(p, err)
		in.sampled[problemOf(p, err).String()] = true
	}
	pages, err := in.Inputs.Sample(ctx, n, func(source string, err error) { tell(page.Page{Source: source}, err) })
	for _, p := range pages {
		tell(p, nil)
	}
	if err == nil && len(pages) == 0 {
		err = errNoPage
	}
	return pages, err
}

// TellOf tells what is wrong with a page, if anything.
func (in *Input) TellOf(p page.Page, err error) {
	if n := problemOf(p, err); n.Text != "" && !in.sampled[n.String()] {
		in.tell(n)
	}
}

func problemOf(p page.Page, err error) Notice {
	if err != nil {
		return Notice{Level: Failure, Source: p.Source, Text: err.Error(), Err: err}
	}
	return Notice{Level: Warning, Source: p.Source, Text: p.Doubt}
}
