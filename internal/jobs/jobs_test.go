package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func tools(layout string) (pages []page.Page) {
	for i, name := range []string{"Spade", "Hoe", "Garden rake", "Trowel"} {
		pages = append(pages, page.Page{Source: fmt.Sprint(i), HTML: fmt.Appendf(nil, layout, name, 3+7*i, 120-11*i)})
	}
	return pages
}

const (
	before = `<h1>%s</h1><p>Weight: <b>%d kg</b></p><p>Length: <b>%d cm</b></p>`
	after  = `<h2 class=name>%s</h2><dl><dt>Weight<dd>%d kg<dt>Length<dd>%d cm</dl>`
)

var spade = jobs.Examples{Records: []record.Record{{Source: "0", Fields: record.Object{{Name: "name", Value: "Spade"}, {Name: "weight", Value: "3 kg"}}}}}

// A fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// stops checks that a job asks its context often, and gives up when told to.
func stops(t *testing.T, least int64, job func(context.Context) error) {
	t.Helper()
	const plenty = 1 << 40
	whole := &fuse{Context: t.Context()}
	whole.left.Store(plenty)
	if err := job(whole); err != nil {
		t.Fatal(err)
	}
	asked := plenty - whole.left.Load()
	if asked < least {
		t.Fatalf("the context was asked %d times, want %d or more", asked, least)
	}
	half := &fuse{Context: t.Context()}
	half.left.Store(asked / 2)
	if err := job(half); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped half way, the error is %v", err)
	}
}

func TestLearnAndRepairStop(t *testing.T) {
	var learned jobs.Learned
	stops(t, 30, func(ctx context.Context) error {
		l, err := jobs.Learn(ctx, jobs.Held(nil, tools(before)...), jobs.LearnOptions{Examples: spade})
		if err == nil {
			learned = l
		}
		return err
	})
	stops(t, 30, func(ctx context.Context) error {
		_, err := jobs.Repair(ctx, jobs.Held(nil, tools(after)...), jobs.Past{Program: learned.Program, Records: spade.Records})
		return err
	})
}

func TestMatchStopsInsideAPage(t *testing.T) {
	template, err := syntax.Parse("t", `<b><variable name=a></b><i>`)
	if err != nil {
		t.Fatal(err)
	}
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	long := page.Page{HTML: []byte(strings.Repeat("<b>x</b>", 300_000))}
	stops(t, 4, func(ctx context.Context) error { return jobs.MatchOptions{Program: program}.Page(ctx, long).Refusal })
}

func TestOmittedFieldsAreTold(t *testing.T) {
	var notices jobs.Notices
	var options jobs.LearnOptions
	options.MaxFields = 1
	learned, err := jobs.Learn(t.Context(), jobs.Held(notices.Add, tools(before)...), options)
	if err != nil || len(learned.Fields) != 1 {
		t.Fatal(learned.Fields, err)
	}
	if !slices.ContainsFunc(notices.Texts(), func(text string) bool { return strings.Contains(text, "left out 2") }) {
		t.Errorf("the notices are %q", notices.Texts())
	}
}
