package websift

import (
	"errors"
	"fmt"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// ErrNoMatch is what the error of [Template.Match] wraps when the page does
// not fit the template.
var ErrNoMatch = errors.New("no match")

// A Template is a compiled template. It is safe for concurrent use.
type Template struct {
	program *match.Program
}

// Compile reads the text of a .sift file. An error gives the line and column,
// the source line and a suggestion.
func Compile(source string) (*Template, error) {
	tree, err := syntax.Parse("template", source)
	if err != nil {
		return nil, err
	}
	return compileTree(tree)
}

// MustCompile is like [Compile] but panics on an error. It is for templates
// that are part of the program.
func MustCompile(source string) *Template {
	t, err := Compile(source)
	if err != nil {
		panic("websift: " + err.Error())
	}
	return t
}

func compileTree(tree *syntax.Template) (*Template, error) {
	program, err := match.Compile(tree, match.Limits{})
	if err != nil {
		return nil, err
	}
	return &Template{program}, nil
}

// String returns the template as the text of a .sift file.
func (t *Template) String() string { return syntax.Print(t.program.Template()) }

// Match returns the first match on the page. If there is none, the error wraps
// [ErrNoMatch] and says how far the template got.
//
// Match fetches nothing: a field with follow= holds the link's address.
func (t *Template) Match(p Page) (Record, error) {
	records, err := t.match(p, false)
	if err != nil {
		return Record{}, err
	}
	return records[0], nil
}

// MatchAll returns every non-overlapping match on the page. If there is none,
// the error is that of [Template.Match].
func (t *Template) MatchAll(p Page) ([]Record, error) { return t.match(p, true) }

func (t *Template) match(p Page, all bool) ([]Record, error) {
	decoded, err := p.decode()
	if err != nil {
		return nil, err
	}
	doc := decoded.Scan()
	defer doc.Release()
	result, err := t.program.Match(doc, match.Options{URL: p.URL, All: all})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.name(), err)
	}
	if result.Matches == nil {
		return nil, fmt.Errorf("%s: %w\n%s", p.name(), ErrNoMatch, decisive(t.program.Explain(doc)).Report(p.name()))
	}
	if decoded.Doubt != "" {
		result.Warnings = append(result.Warnings, decoded.Doubt)
	}
	records := make([]Record, len(result.Matches))
	for i, m := range result.Matches {
		records[i] = Record{Source: p.Source, Fields: publicObject(m.Fields), Warnings: result.Warnings}
	}
	return records, nil
}

// decisive returns the failure that cost the page its match.
func decisive(failures []match.Failure) match.Failure {
	for _, f := range failures {
		if f.Segment != nil && f.Segment.Required {
			return f
		}
	}
	return failures[0]
}
