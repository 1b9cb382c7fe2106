package induce

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func pagesOf(documents ...string) (pages []page.Page) {
	for i, document := range documents {
		pages = append(pages, page.Page{Source: fmt.Sprint(i+1, ".html"), HTML: []byte(document)})
	}
	return pages
}

// fill returns the layout once for each row, with {1}, {2} … replaced by the
// row's values, which ¦ parts.
func fill(layout string, rows ...string) (documents []string) {
	for _, row := range rows {
		document := layout
		for i, value := range strings.Split(row, "¦") {
			document = strings.ReplaceAll(document, fmt.Sprintf("{%d}", i+1), value)
		}
		documents = append(documents, document)
	}
	return documents
}

// each is fill for the items of one list.
func each(layout string, rows ...string) string { return strings.Join(fill(layout, rows...), "\n") }

// A lesson is a learned template as a user gets it: printed and parsed again.
type lesson struct {
	text    string
	program *match.Program
	Report
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func learnFrom(t failer, options Options, documents ...string) lesson {
	t.Helper()
	template, report, err := FromPages(context.Background(), pagesOf(documents...), options)
	if err != nil {
		t.Fatalf("learning: %v", err)
	}
	return reread(t, template, report)
}

func reread(t failer, template *syntax.Template, report Report) lesson {
	t.Helper()
	text := syntax.Print(template)
	parsed, err := syntax.Parse("learned.sift", text)
	if err != nil {
		t.Fatalf("the template does not parse: %v\n%s", err, text)
	}
	program, err := match.Compile(parsed, match.Limits{})
	if err != nil {
		t.Fatalf("the template does not compile: %v\n%s", err, text)
	}
	return lesson{text, program, report}
}

func (l lesson) fields(t failer, document string) record.Object {
	t.Helper()
	result, err := l.program.Match(element.Scan([]byte(document)), match.Options{})
	if err != nil {
		t.Fatalf("matching: %v", err)
	}
	if result.Matches == nil {
		return nil
	}
	return result.Matches[0].Fields
}

// expect compares a page's whole record, with its order, to JSON.
func (l lesson) expect(t *testing.T, document, want string) {
	t.Helper()
	got, err := json.Marshal(l.fields(t, document))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("got  %s\nwant %s\n%s", got, want, l.text)
	}
}
