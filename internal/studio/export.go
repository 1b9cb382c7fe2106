package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
)

// exported returns all the inputs, also those beyond the sample on show. The
// tally hears of those that cannot be read.
func (s *Session) exported(t *tally) *jobs.Input {
	in := *cmp.Or(s.config.All, s.shown())
	in.Progress, in.Tell = nil, func(n jobs.Notice) {
		if n.Level == jobs.Failure {
			t.unread = append(t.unread, strings.TrimPrefix(n.Source, s.folder))
		}
	}
	return &in
}

// exportable returns the program whose records may be exported.
func (s *Session) exportable() (*match.Program, error) {
	if d := s.draft(); d.text != d.sound {
		return nil, errBroken
	}
	for _, u := range usesIn(s.outcome.template.Nodes, "") {
		if u.binding.Follow != "" {
			return nil, fmt.Errorf("the field %s follows a link, which the studio does not: save the template and run websift match", u.path)
		}
	}
	if len(s.outcome.shape) == 0 {
		return nil, errors.New("there is no field to export: click a value first")
	}
	return s.outcome.program, nil
}

// An export is a request for a file.
type export struct {
	Format   string `json:"format"`
	Products bool   `json:"products"`
	// List names the one list to keep, so that a table has a row for each of its items.
	List string `json:"list"`
}

// export writes a file, and says what it lacks. Other actions go on meanwhile.
func (s *Session) export(ctx context.Context, w io.Writer, e export) (reply, error) {
	s.exporting.Lock()
	defer s.exporting.Unlock()
	if e.Products {
		t, err := s.exportProducts(ctx, w, e.Format)
		return t.reply(), err
	}
	s.mu.Lock()
	program, unfit := s.exportable()
	bundle, err := s.bundle()
	onward := s.onward()
	s.mu.Unlock()
	gathers := onward.Paginate || onward.Details != ""
	if err = cmp.Or(unfit, err); err != nil {
		return reply{}, err
	} else if gathers && s.config.Gather != nil {
		return s.exportGathered(ctx, w, e.Format, bundle)
	}
	t, err := s.exportRecords(ctx, w, e, program)
	r := t.reply()
	if gathers {
		r.doubt("Next pages and details need the list's address, and so were not read.")
	}
	return r, err
}

// A tally counts the pages that an export read, and those that it has no rows of.
type tally struct {
	pages                      int
	unread, unmatched, noItems []string
}

func (t tally) reply() (r reply) {
	r.say("It read %s.", count(t.pages, "page"))
	if n := len(t.unread); n > 0 {
		r.doubt("Left out, since they could not be read: %s (%s).", count(n, "page"), enumerate(t.unread))
	}
	if n := len(t.unmatched); n > 0 {
		r.doubt("Left out, since the template does not match: %s (%s).", count(n, "page"), enumerate(t.unmatched))
	}
	if n := len(t.noItems); n > 0 {
		r.doubt("Without an item: %s (%s).", count(n, "page"), enumerate(t.noItems))
	}
	return r
}

// exportRecords writes what match would.
func (s *Session) exportRecords(ctx context.Context, w io.Writer, e export, program *match.Program) (t tally, err error) {
	shape := slices.DeleteFunc(slices.Clone(program.Shape()), func(c record.Column) bool {
		return e.List != "" && c.Name != e.List && (c.Kind == record.List || c.Kind == record.Objects)
	})
	lists := slices.DeleteFunc(slices.Clone(shape), func(c record.Column) bool { return c.Kind != record.Objects })
	out, err := output.Records(w, e.Format, shape, output.Options{})
	if err != nil {
		return t, err
	}
	err = jobs.Match(ctx, s.exported(&t), jobs.MatchOptions{Program: program}, func(p page.Page, m jobs.Matched) error {
		name := strings.TrimPrefix(p.Source, s.folder)
		if t.pages++; !m.Found {
			t.unmatched = append(t.unmatched, name)
			return nil
		}
		fields := slices.DeleteFunc(m.Records[0], func(f record.Field) bool {
			return !slices.ContainsFunc(shape, func(c record.Column) bool { return c.Name == f.Name })
		})
		if len(lists) == 1 && valuesAt(fields, lists[0].Name) == nil {
			t.noItems = append(t.noItems, name)
		}
		return out.Write(output.Row(record.Record{Source: p.Source, Fields: fields}))
	})
	return t, errors.Join(err, out.Close())
}

// exportProducts writes what the products command would.
func (s *Session) exportProducts(ctx context.Context, w io.Writer, format string) (t tally, err error) {
	out, err := output.Objects(w, format, product.Shape, output.Options{})
	if err != nil {
		return t, err
	}
	err = jobs.Products(ctx, s.exported(&t), product.Options{}, func(_ page.Page, result product.Result) error {
		t.pages++
		for _, item := range result.Items {
			if err := out.Write(item.Object()); err != nil {
				return err
			}
		}
		return nil
	})
	return t, errors.Join(err, out.Close())
}
