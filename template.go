package websift

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// ErrNoMatch is what the error of [Template.Match] wraps when the page does
// not fit the template.
var ErrNoMatch = errors.New("no match")

// A Template is a compiled template. It is safe for concurrent use.
type Template struct {
	program *match.Program
	// linked has the templates behind its follow=, if it came from CompileFS.
	linked *follow.Templates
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

// CompileFS reads a .sift file, and those that its follow= and details= name.
func CompileFS(files fs.FS, name string) (*Template, error) {
	linked, err := follow.Load(name, match.Limits{}, func(path string) (string, error) {
		content, err := fs.ReadFile(files, filepath.ToSlash(path))
		if err == nil {
			content, err = page.Decode(content, "utf-8")
		}
		return string(content), err
	})
	if err != nil {
		return nil, err
	}
	return &Template{linked.Root(), linked}, nil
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
	return &Template{program: program}, nil
}

// replacedBy returns a template that leads to the same ones as t.
func (t *Template) replacedBy(tree *syntax.Template) (*Template, error) {
	if t.linked == nil {
		return compileTree(tree)
	}
	bundle := t.linked.Bundle()
	bundle.Files[bundle.Root] = syntax.Print(tree)
	linked, err := follow.Compile(bundle, match.Limits{})
	if err != nil {
		return nil, err
	}
	return &Template{linked.Root(), linked}, nil
}

func (t *Template) bundle() follow.Bundle {
	if t.linked != nil {
		return t.linked.Bundle()
	}
	return follow.Bundle{Root: "template", Files: map[string]string{"template": t.String()}}
}

// A Field is one key of a template's records.
type Field struct {
	Name string
	// Type is "text", "int", "number", "price", "date", "url", "html" or
	// "markdown", or "object" for a value that has fields of its own.
	Type string
	// List says that the value is a list of that type.
	List bool
	// Fields are those of an object, where the template settles them.
	Fields []Field
}

// Fields describes the template's records, in order.
func (t *Template) Fields() []Field { return fieldsOf(t.program.Shape()) }

func fieldsOf(shape record.Shape) (fields []Field) {
	for _, column := range shape {
		f := Field{Name: column.Name, Type: column.Type.String(), List: column.Kind == record.List || column.Kind == record.Objects}
		if column.Kind != record.Scalar && column.Kind != record.List {
			f.Type = "object"
		}
		if column.Kind == record.Objects {
			f.Fields = fieldsOf(column.Fields)
		}
		fields = append(fields, f)
	}
	return fields
}

// Warnings says what in the template is allowed but probably a mistake, each with its line.
func (t *Template) Warnings() (warnings []string) {
	found := t.program.Warnings()
	if t.linked != nil {
		found = t.linked.Warnings
	}
	for _, warning := range found {
		warnings = append(warnings, warning.Error())
	}
	return warnings
}

// String returns the template as the text of a .sift file.
func (t *Template) String() string { return syntax.Print(t.program.Template()) }

// Match returns the first match on the page. If there is none, the error wraps
// [ErrNoMatch] and says how far the template got.
//
// It fetches nothing, so a field with follow= holds the link's address: see [Match].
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
		records[i] = newRecord(p.Source, m.Fields, result.Warnings)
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
