package jobs

import (
	"context"
	"errors"
	"strings"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/syntax"
)

// ErrNotLearned says that the input is sound but yields no field at all.
var ErrNotLearned = errors.New("nothing learned")

// A notLearnedError is ErrNotLearned in the words of its cause.
type notLearnedError struct{ error }

func (notLearnedError) Is(target error) bool { return target == ErrNotLearned }

// notLearned marks an error as ErrNotLearned if it is of that kind.
func notLearned(err, kind error) error {
	if errors.Is(err, kind) {
		return notLearnedError{err}
	}
	return err
}

// LearnOptions adjust Learn. ExtractOptions count only without examples.
type LearnOptions struct {
	Examples
	ExtractOptions
}

// Learned is a template, and what it finds on the pages that it came from.
type Learned struct {
	Program *match.Program
	// Pages is how many were learned from.
	Pages  int
	Fields []LearnedField
	// Lost names the fields of the examples that the template lacks.
	Lost []string
	// Others names the pages of other layouts than the template's.
	Others []string
	// Omitted names the lesser fields for which there was no room.
	Omitted []string
}

// A LearnedField is one field of a template.
type LearnedField struct {
	Name string
	// Pages is how many have a value.
	Pages  int
	Sample string
}

// Text returns the template as a .sift file.
func (l Learned) Text() string { return syntax.Print(l.Program.Template()) }

// Learn writes a template for the fields of the examples or, with none, for
// whatever varies. A field that cannot be learned is no error while others can.
func Learn(ctx context.Context, in *Input, options LearnOptions) (Learned, error) {
	if options.Records == nil {
		e, err := Extract(ctx, in, options.ExtractOptions)
		if err != nil {
			return Learned{}, err
		}
		e.TellLacks(in)
		return e.Learned, nil
	}
	keep, err := options.conversions()
	if err != nil {
		return Learned{}, err
	}
	pages, examples, err := options.pages(ctx, in)
	if err != nil {
		return Learned{}, err
	}
	template, report, err := learn.FromExamples(ctx, pages, examples, learn.Options{Keep: keep})
	learned := Learned{Pages: report.Pages, Lost: report.Lost()}
	for _, field := range report.Fields {
		in.tellProblems(field)
		if field.Segments != nil {
			learned.Fields = append(learned.Fields, LearnedField{field.Name, field.Found, field.Sample})
		}
	}
	if err != nil {
		return learned, notLearned(err, learn.ErrNothing)
	}
	learned.TellLacks(in)
	learned.Program, err = match.Compile(template, match.Limits{})
	return learned, err
}

// IsWhole reports whether the template alone gives all that was found.
func (l Learned) IsWhole() bool { return l.Lost == nil && l.Others == nil }

// TellLacks says what a template that is kept will not give.
func (l Learned) TellLacks(in *Input) {
	if l.Lost != nil {
		in.tellf(Miss, "", "could not learn %s; the template has the other fields", strings.Join(l.Lost, ", "))
	}
	if l.Others != nil {
		in.tellf(Caveat, "", "the template is for %d of the pages; %d are of other layouts, such as %s", l.Pages, len(l.Others), page.Redact(l.Others[0]))
	}
}

func (in *Input) tellProblems(field learn.FieldReport) {
	const most = 5
	for _, problem := range field.Problems[:min(len(field.Problems), most)] {
		in.tellf(Caveat, "", "%s", problem)
	}
	if more := len(field.Problems) - most; more > 0 {
		in.tellf(Caveat, "", "%s: and %d more like these", field.Name, more)
	}
}
