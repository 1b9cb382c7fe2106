package harvest

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

// Linked says how the templates behind a template's follow= and details= are reached.
type Linked struct {
	Templates *follow.Templates
	// Depth is how many links are followed in a row.
	Depth int
	Get   func(ctx context.Context, from page.Page, url string) (page.Page, error)
}

// linkSample is how many of the inputs are looked at for links.
const linkSample = 20

// each calls visit for every linked template that the pages lead to, with its
// sample as an input and its past. It goes on with the program that visit returns.
func (l Linked) each(ctx context.Context, in *jobs.Input, root *match.Program, past jobs.Past,
	visit func(follow.Sample, *jobs.Input, jobs.Past) (*match.Program, error),
) error {
	if len(l.Templates.Bundle().Files) == 1 || l.Depth == 0 {
		return nil
	}
	pages, err := in.Sample(ctx, linkSample)
	if err != nil {
		return err
	}
	get := func(from page.Page, url string) (page.Page, bool) {
		p, err := l.Get(ctx, from, url)
		if err != nil && ctx.Err() == nil && in.Tell != nil {
			in.Tell(jobs.Notice{Level: jobs.Warning, Text: err.Error()})
		}
		return p, err == nil
	}
	seen := []string{l.Templates.Bundle().Root}
	var descend func(from follow.Sample, program *match.Program, depth int) error
	descend = func(from follow.Sample, program *match.Program, depth int) error {
		for _, s := range from.Linked(ctx, program, get) {
			if file := s.Bundle().Root; !slices.Contains(seen, file) {
				seen = append(seen, file)
				next, err := visit(s, jobs.Held(in.Tell, s.Pages...), jobs.Past{Program: s.Root(), Records: s.Records, File: past.File})
				if err == nil && depth < l.Depth {
					err = descend(s, next, depth+1)
				}
				if err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}
	return descend(follow.Sample{Templates: l.Templates, Pages: pages, Records: past.Records}, root, 1)
}

// regrouped takes a list's earlier rows for the records of its pages.
func (l Linked) regrouped(past jobs.Past) jobs.Past {
	past.Records = l.Templates.Regroup(past.Records)
	return past
}

// sampleFirst keeps what it fetches and pipes in, for the job and then for the links.
func (l Linked) sampleFirst(ctx context.Context, in *jobs.Input) (err error) {
	if len(l.Templates.Bundle().Files) > 1 && l.Depth > 0 {
		_, err = in.Sample(ctx, linkSample)
	}
	return err
}

// Check is jobs.Check for a template and those behind it.
func (l Linked) Check(ctx context.Context, in *jobs.Input, options jobs.CheckOptions) (drift.Report, error) {
	if err := l.sampleFirst(ctx, in); err != nil {
		return drift.Report{}, err
	}
	report, err := jobs.Check(ctx, in, jobs.CheckOptions{Past: l.regrouped(options.Past), MinMatched: options.MinMatched})
	if err != nil {
		return report, err
	}
	err = l.each(ctx, in, options.Program, options.Past, func(s follow.Sample, pages *jobs.Input, past jobs.Past) (*match.Program, error) {
		linked, err := jobs.Check(ctx, pages, jobs.CheckOptions{Past: past, MinMatched: options.MinMatched})
		report.Link(s.Bundle().Root, s.Field, linked)
		return past.Program, err
	})
	return report, err
}

// A FileRepair is that of one of a bundle's templates.
type FileRepair struct {
	File string
	drift.Repair
}

// Repair is jobs.Repair for a template, which comes first, and those behind it.
func (l Linked) Repair(ctx context.Context, in *jobs.Input, past jobs.Past) (repairs []FileRepair, err error) {
	mend := func(s follow.Sample, pages *jobs.Input, past jobs.Past) (*match.Program, error) {
		repair, err := jobs.Repair(ctx, pages, past)
		if repairs = append(repairs, FileRepair{s.Bundle().Root, repair}); err != nil || repair.Template == nil {
			return past.Program, err
		}
		repairs[0].Unchecked = slices.DeleteFunc(repairs[0].Unchecked, func(field string) bool { return field == s.Field })
		return match.Compile(repair.Template, match.Limits{})
	}
	if err := l.sampleFirst(ctx, in); err != nil {
		return nil, err
	}
	root, err := mend(follow.Sample{Templates: l.Templates}, in, l.regrouped(past))
	if err == nil {
		err = l.each(ctx, in, root, past, mend)
	}
	return repairs, err
}

// Texts returns the templates that the repairs have changed, by file.
func Texts(repairs []FileRepair) map[string]string {
	texts := map[string]string{}
	for _, r := range repairs {
		if r.Template != nil && r.Changed {
			texts[r.File] = syntax.Print(r.Template)
		}
	}
	return texts
}

// WriteBundle writes a template to a file, and those behind it beside that. It returns their names.
func WriteBundle(bundle follow.Bundle, path string) (beside []string, err error) {
	if bundle, err = bundle.MovedTo(path); err != nil {
		return nil, err
	}
	for file, text := range bundle.Files {
		if err := output.WriteFile(filepath.FromSlash(file), []byte(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if file != bundle.Root {
			beside = append(beside, filepath.FromSlash(file))
		}
	}
	slices.Sort(beside)
	return beside, nil
}
