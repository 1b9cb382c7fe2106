package websift

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/websift/websift/internal/jobs"
)

// named gives each page a source of its own: its URL or its place, if it has none.
func named(pages []Page) []Page {
	pages = slices.Clone(pages)
	taken := map[string]int{}
	for i := range pages {
		name := cmp.Or(pages[i].Source, pages[i].URL, "page "+strconv.Itoa(i+1))
		if taken[name]++; taken[name] > 1 {
			name += " (again, as page " + strconv.Itoa(i+1) + ")"
		}
		pages[i].Source = name
	}
	return pages
}

// held makes a job's input of pages. One that cannot be read is told of as a failure.
func held(pages []Page, tell func(jobs.Notice)) *jobs.Input {
	in := jobs.Held(tell)
	for _, p := range pages {
		decoded, err := p.decodeAs(p.Source)
		if err != nil {
			tell(jobs.Notice{Level: jobs.Failure, Source: p.name(), Text: err.Error(), Err: err})
		} else {
			in.Held = append(in.Held, decoded)
		}
	}
	return in
}

// failures sorts a job's notices: the pages that cannot be read go to fail, and the rest to warn, which may be nil.
func failures(warn func(string), fail func(error)) func(jobs.Notice) {
	return func(n jobs.Notice) {
		switch {
		case n.Level == jobs.Failure:
			fail(fmt.Errorf("%s: %w", Page{Source: n.Source}.name(), n.Err))
		case warn != nil && n.Text != "":
			warn(n.String())
		}
	}
}

var errBreak = errors.New("the loop has ended")

// sequence turns a job into an iterator. A page that fails gives an error, and the others go on.
func sequence[T any](pages []Page, warn func(string), job func(in *jobs.Input, emit func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		wanted := true
		in := held(pages, failures(warn, func(err error) { wanted = wanted && yield(none, err) }))
		err := job(in, func(result T) error {
			if wanted = wanted && yield(result, nil); !wanted {
				return errBreak
			}
			return nil
		})
		if wanted && err != nil {
			yield(none, err)
		}
	}
}

// strictly makes an input for a job that must have all its pages, and collects what that tells.
func strictly(pages []Page) (*jobs.Input, *jobs.Notices, error) {
	notices := new(jobs.Notices)
	in := held(named(pages), notices.Add)
	for _, n := range *notices {
		return nil, nil, fmt.Errorf("%s: %w", n.Source, n.Err)
	}
	return in, notices, nil
}
