package jobs

import (
	"cmp"
	"context"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// MatchOptions say how a template is applied.
type MatchOptions struct {
	Program *match.Program
	// All takes every non-overlapping match, not only the first.
	All bool
	// Explain asks why a page or a segment did not match.
	Explain bool
	// Follow, unless nil, replaces the links of follow= by their pages' records.
	Follow func(p page.Page, fields record.Object, warn func(string)) record.Object
}

// Following returns a MatchOptions.Follow. Once the context has ended, links are absent.
func Following(ctx context.Context, follower *follow.Follower, links func(page.Page) page.Links) func(page.Page, record.Object, func(string)) record.Object {
	return func(p page.Page, fields record.Object, warn func(string)) record.Object {
		fields, warnings, _ := follower.Expand(ctx, fields, p.URL, links(p))
		for _, warning := range warnings {
			warn(warning.Error())
		}
		return fields
	}
}

// Matched is what a template found on one page.
type Matched struct {
	// Found says that the page matched, also where Records went elsewhere.
	Found    bool
	Records  []record.Object
	Warnings []string
	Failures []match.Failure
	// Refusal is the limit that the page is past.
	Refusal error
}

// Match applies a template to every page, and emits those that do not match too.
func Match(ctx context.Context, in *Input, options MatchOptions, emit func(page.Page, Matched) error) error {
	work := func(p page.Page) (Matched, error) { return options.Page(ctx, p), nil }
	return Each(ctx, in, work, func(p page.Page, m Matched) error {
		options.Tell(in, p, m)
		return emit(p, m)
	})
}

// Page matches one page.
func (o MatchOptions) Page(ctx context.Context, p page.Page) Matched {
	var records []record.Object
	m, _ := o.Stream(ctx, p, nil, func(fields record.Object) error {
		records = append(records, fields)
		return nil
	})
	m.Records = records
	return m
}

// Stream hands on each binding and record as it is found, which spares a large
// page's memory. Either function may be nil. The only errors are theirs.
func (o MatchOptions) Stream(ctx context.Context, p page.Page, onBinding func(name, value string) error, onRecord func(record.Object) error) (m Matched, err error) {
	warned := map[string]bool{}
	warn := func(warning string) {
		if !warned[warning] {
			warned[warning], m.Warnings = true, append(m.Warnings, warning)
		}
	}
	expand := func(fields record.Object) record.Object {
		if o.Follow == nil {
			return fields
		}
		return o.Follow(p, fields, warn)
	}
	options := match.Options{URL: p.URL, All: o.All, Stopped: ctx.Err}
	if onBinding != nil {
		options.OnBinding = func(doc *element.Doc, b match.Binding) {
			if _, isLink := b.Value.(match.Link); isLink {
				b.Value = expand(record.Object{{Name: b.Name, Value: b.Value}})[0].Value
				if nested, ok := b.Value.(record.Object); ok {
					b.Value = string(record.AppendJSON(nil, nested))
				}
			}
			err = cmp.Or(err, onBinding(element.Canonical(b.Name), b.Written(doc)))
		}
	}
	if onRecord != nil {
		options.OnMatch = func(found match.Match) {
			if err == nil {
				err = onRecord(expand(found.Fields))
			}
		}
	}

	doc := p.Scan()
	defer doc.Release()
	if doc.Truncated && p.Doubt == "" {
		warn("the page seems truncated: it ends inside a tag or a comment")
	}
	result, refusal := o.Program.Match(doc, options)
	m.Found, m.Refusal = result.Matches != nil, refusal
	m.Warnings = append(m.Warnings, result.Warnings...)
	if o.Explain && ctx.Err() == nil {
		m.Failures = append(o.Program.Explain(doc), o.Program.ExplainItems(doc)...)
	}
	return m, err
}

// Tell turns how a page fared into notices.
func (o MatchOptions) Tell(in *Input, p page.Page, m Matched) {
	for _, warning := range m.Warnings {
		in.tellf(Warning, p.Source, "%s", warning)
	}
	switch {
	case m.Refusal != nil:
		in.TellOf(p, m.Refusal)
	case !m.Found && o.Explain:
		in.tellf(Miss, p.Source, "no match")
	case !m.Found:
		in.tell(Notice{Level: Miss, Source: p.Source, Text: "no match", Advice: "--explain says why"})
	case m.Failures != nil:
		in.tellf(Warning, p.Source, "matched, but not every segment")
	}
	for _, failure := range m.Failures {
		in.tellf(Detail, "", "%s", failure.Report(p.Source))
	}
}
