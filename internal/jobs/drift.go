package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A Past is a template and what it gave before.
type Past struct {
	Program *match.Program
	Records []record.Record
	// File names the records in messages.
	File string
	// All takes every match of a page, as is done anyway if a page has several records.
	All bool
}

func (p Past) baseline(in *Input) (*drift.Baseline, error) {
	name := p.File
	if name == "" {
		name = "the file of records"
	}
	baseline, err := drift.NewBaseline(p.Program, p.Records, p.All)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// One new field is no reason for cron to send mail.
	if unknown := baseline.Unknown(); 2*len(unknown) > len(p.Program.Shape()) {
		in.tellf(Caveat, "", "%s may be from another template: it has no %s", name, strings.Join(unknown, ", "))
	}
	return baseline, nil
}

// CheckOptions adjust Check.
type CheckOptions struct {
	Past
	// MinMatched is the share of pages below which it is drift.
	MinMatched float64
}

// Check reports how well a template fits the pages.
func Check(ctx context.Context, in *Input, options CheckOptions) (drift.Report, error) {
	baseline, err := options.baseline(in)
	if err != nil {
		return drift.Report{}, err
	}
	checker := baseline.NewChecker()
	checker.MinMatched = options.MinMatched
	err = Each(ctx, in, func(p page.Page) (drift.Observation, error) {
		doc := p.Scan()
		defer doc.Release()
		return baseline.Observe(drift.Page{Source: page.Redact(p.Source), URL: p.URL, Doc: doc})
	}, func(_ page.Page, o drift.Observation) error {
		checker.Add(o)
		return nil
	})
	report := checker.Report()
	if err == nil && report.Pages == 0 {
		err = errNoPage
	}
	return report, err
}

// Repair relearns the fields that a template no longer finds.
func Repair(ctx context.Context, in *Input, past Past) (drift.Repair, error) {
	baseline, err := past.baseline(in)
	if err != nil {
		return drift.Repair{}, err
	}
	pages, err := repairSample(ctx, in, baseline)
	if err != nil {
		return drift.Repair{}, err
	}
	return baseline.Repair(ctx, pages)
}

// repairSample reads pages until it has enough that earlier records are about,
// since one such page may be all there is among thousands.
func repairSample(ctx context.Context, in *Input, baseline *drift.Baseline) ([]drift.Page, error) {
	type seen struct {
		page  drift.Page
		known bool
	}
	errEnough := errors.New("enough pages")
	sample := baseline.NewSample()
	err := Each(ctx, in, func(p page.Page) (seen, error) {
		scanned := drift.Page{Source: p.Source, URL: p.URL, Doc: p.Scan()}
		return seen{scanned, baseline.Knows(scanned)}, nil
	}, func(_ page.Page, s seen) error {
		if sample.Add(s.page, s.known); sample.IsFull() {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if len(sample.Pages) == 0 {
		return nil, errNoPage
	}
	return sample.Pages, nil
}
