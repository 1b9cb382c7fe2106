package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

const (
	// DefaultDepth is how many links lead from a record's own page to its
	// most distant part.
	DefaultDepth = 3
	// maxLinks bounds one record, since each level multiplies the last.
	maxLinks = 10_000
)

// Why a link was left absent, other than a failure to fetch it.
var (
	ErrNoMatch = errors.New("the template does not match")
	ErrCycle   = errors.New("not followed: it leads back to a page that this record comes from")
	ErrDepth   = errors.New("not followed: past the depth limit (--follow-depth)")
	ErrTooMany = errors.New("not followed, nor any later link: one record may follow 10,000")
)

// A Follower expands the records of one set of templates. It is safe for
// concurrent use, and for a while remembers the pages that records share.
type Follower struct {
	templates *Templates
	depth     int
	follows   bool
	memo      memo
}

// New returns a Follower that goes at most depth links deep. With 0 it leaves
// each link's address in its place.
func New(templates *Templates, depth int) *Follower {
	return &Follower{templates: templates, depth: depth, follows: templates.Follows()}
}

// Expand returns the fields of a match of the root template, with each link
// replaced by its page's fields. A link that gives none becomes absent, with a
// warning. The error is the context's.
//
// pageURL is the matched page's address, and link fetches its links.
func (f *Follower) Expand(ctx context.Context, fields record.Object, pageURL string, link page.Links) (record.Object, []error, error) {
	return f.ExpandParts(ctx, fields, pageURL, link, func(Part) {})
}

// ExpandParts is Expand for a caller that checks the followed templates: each is told of every page that answered.
func (f *Follower) ExpandParts(ctx context.Context, fields record.Object, pageURL string, link page.Links, each func(Part)) (record.Object, []error, error) {
	if !f.follows {
		return fields, nil, nil
	}
	root := f.templates.bundle.Root
	e := &expansion{Follower: f, ctx: ctx, each: each}
	expanded := e.object(fields, "", place{template: root, link: link, trail: []step{{withoutFragment(pageURL), root}}})
	return expanded, e.warnings, ctx.Err()
}

// An expansion is the work on one record.
type expansion struct {
	*Follower
	ctx      context.Context
	each     func(Part)
	links    int
	warnings []error
	tooDeep  bool
}

// A place is the page that some fields come from.
type place struct {
	template string
	link     page.Links
	depth    int
	trail    []step // how the record came here
}

type step struct{ url, template string }

// object copies, because the memo's objects are shared.
func (e *expansion) object(fields record.Object, prefix string, at place) record.Object {
	expanded := slices.Clone(fields)
	for i := range expanded {
		expanded[i].Value = e.value(expanded[i].Name, prefix+expanded[i].Name, expanded[i].Value, at)
	}
	return expanded
}

func (e *expansion) value(name, path string, value any, at place) any {
	switch value := value.(type) {
	case record.Object:
		return e.object(value, path+".", at)
	case []any:
		items := make([]any, 0, len(value))
		for _, item := range value {
			// A list has no absent items.
			if item = e.value(name, itemPath(path, len(items)), item, at); item != nil {
				items = append(items, item)
			}
		}
		return items
	case match.Link:
		if e.depth == 0 {
			return value.URL
		}
		nested, err := e.follow(value, path, at)
		if err != nil {
			e.warn(name, value.URL, err)
		}
		if nested == nil {
			return nil
		}
		return nested
	}
	return value
}

func (e *expansion) warn(field, url string, err error) {
	e.warnings = append(e.warnings, fmt.Errorf("%s: %s: %w", field, page.Redact(url), err))
}

// follow returns neither fields nor error where a limit has been reported already.
func (e *expansion) follow(link match.Link, path string, from place) (record.Object, error) {
	to := step{withoutFragment(link.URL), resolve(from.template, link.Template)}
	switch {
	case e.ctx.Err() != nil || e.links > maxLinks:
		return nil, nil
	case slices.Contains(from.trail, to):
		return nil, ErrCycle
	case from.depth == e.depth && e.tooDeep:
		return nil, nil
	case from.depth == e.depth:
		e.tooDeep = true
		return nil, ErrDepth
	case !strings.Contains(link.URL, ":"):
		return nil, errors.New("the link is relative, and the page's address is unknown (--base-url)")
	case !page.IsURL(link.URL):
		return nil, errors.New("not an http or https address")
	}
	if e.links++; e.links > maxLinks {
		return nil, ErrTooMany
	}
	request := from.link(to.url)
	part := Part{File: to.template, Path: path, Page: page.Page{Source: to.url}}
	found := e.memo.get(e.ctx, memoKey{to, request.Trust}, func() linkedPage {
		return e.load(request, &part)
	})
	if errors.Is(found.err, ErrNoMatch) {
		e.each(part)
	}
	if found.err != nil {
		return nil, found.err
	}
	arrived := step{found.url, to.template}
	if slices.Contains(from.trail, arrived) {
		return nil, ErrCycle
	}
	e.warnings = append(e.warnings, found.warnings...)
	part.Fields = e.object(found.fields, path+".", place{
		template: to.template, link: found.link, depth: from.depth + 1,
		trail: append(slices.Clip(from.trail), to, arrived),
	})
	e.each(part)
	return part.Fields, nil
}

// A linkedPage is a match whose own links are still to be followed.
type linkedPage struct {
	url      string
	fields   record.Object
	link     page.Links
	warnings []error
	err      error
	// temporary says that the error is not worth remembering.
	temporary bool
}

// load also gives the part its page, which the memo does not keep.
func (e *expansion) load(request page.Link, part *Part) linkedPage {
	template := part.File
	program := e.templates.programs[template]
	if program == nil {
		return linkedPage{err: fmt.Errorf("the template %s was not loaded", template)}
	}
	p, onward, err := request.Get(e.ctx)
	if err != nil {
		return linkedPage{err: err, temporary: request.IsTemporary(err)}
	}
	part.Page = p
	doc := p.Scan()
	defer doc.Release()
	result, err := program.Match(doc, match.Options{URL: p.URL})
	if err != nil {
		return linkedPage{err: err}
	}
	if len(result.Matches) == 0 {
		return linkedPage{err: fmt.Errorf("%w (%s)", ErrNoMatch, template)}
	}
	found := linkedPage{url: p.URL, fields: result.Matches[0].Fields, link: onward}
	for _, warning := range result.Warnings {
		found.warnings = append(found.warnings, fmt.Errorf("%s: %s", p.URL, warning))
	}
	return found
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}
