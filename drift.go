package websift

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

// CheckOptions adjust [Check]. The zero value is the default.
type CheckOptions struct {
	// Records are what the template gave earlier. With them a field that now
	// holds something else is noticed too. Their pages need not exist any more.
	Records []Record
	// All takes every match of a page, as is done anyway if a page has several Records.
	All bool
	// MinMatched is the share of pages below which it is drift; 0 means 0.8.
	MinMatched float64
}

// A CheckReport says how well a template fits pages.
type CheckReport struct {
	// Drift says that the site has changed. Ordinary change in its data is none.
	Drift bool
	// Matched counts the Pages that gave a value.
	Pages, Matched int
	Findings       []Finding
	Warnings       []string

	text string
}

// String returns the report as the command prints it.
func (r CheckReport) String() string { return r.text }

// A Finding is one sign of drift.
type Finding struct {
	// Field is "" for one about whole pages.
	Field string `json:"field"`
	// Kind is "unmatched", "empty", "missed", "shape", "constant", "neighbour" or "shortened".
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

func findings(all []drift.Finding) (public []Finding) {
	for _, f := range all {
		public = append(public, Finding(f))
	}
	return public
}

// Check tells whether a template still fits a site's pages. It follows no links.
func Check(ctx context.Context, t *Template, pages []Page, options CheckOptions) (CheckReport, error) {
	in, notices, err := strictly(pages)
	past, badRecords := t.past(options.Records, options.All)
	if err = errors.Join(err, badRecords); err != nil {
		return CheckReport{}, err
	}
	report, err := jobs.Check(ctx, in, jobs.CheckOptions{Past: past, MinMatched: cmp.Or(options.MinMatched, drift.DefaultMinMatched)})
	if err != nil {
		return CheckReport{}, err
	}
	return CheckReport{report.Drift, report.Pages, report.Matched, findings(report.Findings), notices.Texts(), report.String()}, nil
}

func (t *Template) past(records []Record, all bool) (jobs.Past, error) {
	past := jobs.Past{Program: t.program, All: all, File: "Records"}
	for _, r := range records {
		fields, err := objectOf(r.ordered())
		if err != nil {
			return past, fmt.Errorf("the record of %s: %w", r.Source, err)
		}
		past.Records = append(past.Records, record.Record{Source: r.Source, Fields: fields})
	}
	return past, nil
}

// RepairOptions adjust [Repair].
type RepairOptions struct {
	// Records are what the template gave before the site changed. One is enough.
	Records []Record
	// All is as in [CheckOptions].
	All bool
}

// A RepairReport says how each field fared.
type RepairReport struct {
	// Changed says that the template differs from the old one.
	Changed bool
	Fields  []RepairedField
	// Lost names the fields that were not found again.
	Lost []string
	// Remaining is the drift that [Check] would still find in the others.
	Remaining []Finding
	Warnings  []string
}

// A RepairedField is one line of a [RepairReport].
type RepairedField struct {
	Name string
	// Outcome is "kept", "found by value", "found by similar value", "found by
	// label", "found by shape", "not seen" or "lost".
	Outcome string
	// Pages is how many have a value, and Was and Now are samples.
	Pages    int
	Was, Now string
}

// Repair writes a template for a site's new layout, from pages as they are now.
// It keeps what still works. A field that is lost is no error while others are
// found; if none is, the error wraps [ErrNotLearned].
func Repair(ctx context.Context, t *Template, pages []Page, options RepairOptions) (*Template, RepairReport, error) {
	if len(options.Records) == 0 {
		return nil, RepairReport{}, errors.New("a repair needs records from before the change")
	}
	in, notices, err := strictly(pages)
	past, badRecords := t.past(options.Records, options.All)
	if err = errors.Join(err, badRecords); err != nil {
		return nil, RepairReport{}, err
	}
	repair, err := jobs.Repair(ctx, in, past)
	if err != nil {
		return nil, RepairReport{}, err
	}
	report := RepairReport{Changed: repair.Changed, Lost: repair.Lost(), Remaining: findings(repair.Remaining), Warnings: notices.Texts()}
	for _, f := range repair.Fields {
		report.Fields = append(report.Fields, RepairedField{f.Name, string(f.Outcome), f.Found, f.Was, f.Now})
	}
	if repair.Template == nil {
		return nil, report, fmt.Errorf("%w: no field was found on these pages", ErrNotLearned)
	}
	mended, err := t.replacedBy(repair.Template)
	return mended, report, err
}
