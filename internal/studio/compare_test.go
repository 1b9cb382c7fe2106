package studio

import (
	"slices"
	"testing"

	"github.com/websift/websift/internal/page"
)

// line returns the first line of the comparison with a text.
func (d desk) line(text string) int {
	d.Helper()
	at := slices.IndexFunc(d.comparisonView().Lines, func(l lineView) bool { return l.Text == text })
	if at < 0 {
		d.Fatalf("the comparison has no line %q", text)
	}
	return at
}

func (d desk) hasSections(want ...string) {
	d.Helper()
	var got []string
	for _, s := range d.comparisonView().Sections {
		got = append(got, s.Text)
	}
	if !slices.Equal(got, want) {
		d.Errorf("the sections are %q, want %q", got, want)
	}
}

func comparisonPages() []page.Page {
	return pagesOf(
		"<h1>One</h1><p class=price><b>5</b>EUR</p><hr><em>New</em><br>",
		"<h1>Two</h1><p class=price><b>7</b>EUR</p><hr><br>",
		"<h1>Three</h1><p class=price><b>9</b>EUR</p><hr><br>")
}

func TestSectionsStartFromGuess(t *testing.T) {
	open(t, comparisonPages(), "").hasSections("<variable name=title>", "<variable name=price>", "<optional><em>New</em></optional>")
}

func TestSectionStaysInStep(t *testing.T) {
	d := open(t, comparisonPages(), "")
	five := d.line("5")
	d.must(action{Op: "section", Line: five})
	d.has("price", "5|7|9")

	d.must(action{Op: "rename", Path: "price", Text: "cost"})
	d.must(action{Op: "move", Line: five, Edge: "end", By: 1})
	d.must(action{Op: "move", Line: five, Edge: "end", By: 1})
	d.has("cost", "5EUR|7EUR|9EUR")
	d.hasSections("<variable name=title>", "<variable name=cost allowed_tags=b>", "<optional><em>New</em></optional>")

	d.must(action{Op: "split", Line: d.line("</b>")})
	d.has("cost", "5|7|9")

	if r := d.must(action{Op: "section", Line: five, Text: "5"}); !r.Doubt {
		t.Errorf("a text that fits one page only got the reply %+v", r)
	}
	d.refuses(action{Op: "section", Line: five, Text: "<optional>"}, "line 1, column 1: <optional> is never closed")
	d.must(action{Op: "unuse", Line: five})
	d.reads("")
}

func TestSectionLimits(t *testing.T) {
	d := open(t, pagesOf("a<hr>b", "c<hr>d"), "")
	d.refuses(action{Op: "move", Edge: "start", By: -1}, "pages end")
	d.refuses(action{Op: "split"}, "select the line")
	d.refuses(action{Op: "split", Line: 2}, "select a section")
	d.must(action{Op: "move", Edge: "end", By: 1})
	d.must(action{Op: "move", Edge: "end", By: 1})
	d.hasSections("<variable name=field allowed_tags=hr>")
	d.refuses(action{Op: "compare", Other: 2}, "no page 3")
}

func TestEverySectionOfTwoFilmsCanBeUsed(t *testing.T) {
	d := open(t, films(t)[:2], "")
	for _, s := range d.comparisonView().Sections {
		if r := d.must(action{Op: "section", Line: s.From}); r.Doubt {
			t.Errorf("%s: %s", s.Text, r.Message)
		}
	}
	for _, s := range d.comparisonView().Sections {
		if !s.Used {
			t.Errorf("%s was lost", s.Text)
		}
	}
	d.has("director", "Ilse Varnhagen|Benedek Thorncastle")
	if gaps := d.problems(0); len(gaps) > 0 {
		t.Errorf("there are gaps: %+v", gaps)
	}
}
