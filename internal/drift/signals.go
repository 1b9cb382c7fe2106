package drift

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/websift/websift/internal/record"
)

// When a difference is drift.
const (
	// chance is how often a sample of an unchanged site may look as bad.
	chance = 0.005
	// A rate must also fall to this part of what it was: in a large sample any
	// real difference beats chance.
	steepFall = 0.5
	// fewPairs is how many pages must agree on what one could do by itself.
	fewPairs = 3
	// somePairs is the part of a site on which a new layout counts.
	somePairs = 0.2
	// fewPages must all lack a field of which nothing earlier is known.
	fewPages = 5
)

// unmatched excuses one odd page among others.
func (c *Checker) unmatched() (Finding, bool) {
	failed := c.pages - c.matched
	finding := Finding{Kind: KindUnmatched, Message: fmt.Sprintf("the template finds nothing on %d of %s", failed, plural(c.pages, "page"))}
	return finding, failed > 0 && share(c.matched, c.pages) < c.MinMatched && (failed > 1 || c.matched == 0)
}

// hasCollapsed reports whether most fields that should be there are gone at
// once. Unless nearly all of many are, that takes a few records to show.
func (c *Checker) hasCollapsed() bool {
	expected, gone := 0, 0
	for _, f := range c.baseline.fields {
		if was := c.baseline.past[f.path]; !f.inRows() && was.filled == was.owners {
			if expected++; c.now[f.path].filled == 0 {
				gone++
			}
		}
	}
	const few = 4
	isBacked := c.paired > 0 || c.matched+len(c.baseline.entries) >= few || gone >= few && 4*gone >= 3*expected
	return c.matched > 0 && gone > 1 && 2*gone > expected && isBacked
}

// A subject is one field, then and now.
type subject struct {
	field
	was       *past
	now       *present
	collapsed bool
	// matched counts the pages that gave a record.
	matched int
}

// finding returns the most telling sign that the field has drifted.
func (s subject) finding() (Finding, bool) {
	// Where most pages have kept their values, it is the earlier sample that was unlike them.
	if kept := s.now.byFate[unchanged]; s.Kind != record.Objects && kept >= fewPairs && kept == s.now.pairs && 2*kept > s.matched {
		return Finding{}, false
	}
	for _, signal := range []struct {
		kind    string
		message func() string
	}{
		{KindNeighbour, s.neighbour},
		{KindConstant, s.constant},
		{KindMissed, s.missed},
		{KindEmpty, s.empty},
		{KindShape, s.reshaped},
		{KindShortened, s.shortened},
	} {
		if message := signal.message(); message != "" {
			return Finding{s.path, signal.kind, message}, true
		}
	}
	return Finding{}, false
}

// mostPairs reports whether a fate met most of several pages that had a value.
func (s subject) mostPairs(f fate) bool {
	return s.now.byFate[f] >= fewPairs && 2*s.now.byFate[f] > s.now.pairs
}

// isMissed needs only one page, as the site did not remove what is still there.
func (s subject) isMissed() bool {
	n := s.now.byFate[missed]
	return n > 0 && 2*n > s.now.byFate[unchanged]+n || n >= fewPairs && share(n, s.now.pairs) >= somePairs
}

func (s subject) missed() string {
	c := s.now.examples[missed]
	if !s.isMissed() {
		if c = s.now.examples[displaced]; !s.mostPairs(displaced) {
			return ""
		}
	}
	gives := "nothing"
	if c.now != "" {
		gives = fmt.Sprintf("%q", c.now)
	}
	return fmt.Sprintf("%q is still on its page, but the template finds %s", c.was, gives)
}

func (s subject) neighbour() string {
	const format = "holds what belongs to %s, such as %q"
	if c := s.now.examples[missed]; s.isMissed() && c.lender != "" {
		return fmt.Sprintf(format, c.lender, c.now)
	}
	if c := s.now.examples[borrowed]; s.mostPairs(borrowed) {
		return fmt.Sprintf(format, c.lender, c.now)
	}
	for _, lender := range slices.Sorted(maps.Keys(s.now.borrowed)) {
		if fell(s.was.values-s.was.borrowed[lender], s.was.values, s.now.values-s.now.borrowed[lender], s.now.values) {
			return fmt.Sprintf(format, lender, s.now.borrowedExample.text)
		}
	}
	return ""
}

// constant passes over what a sorted sample or a daily update would explain: a
// value that pages used to share, one that they had before, and a date.
func (s subject) constant() string {
	const nearlyAll, mostlyUnique = 0.9, 0.8
	value := s.now.commonest
	same := s.now.byKey[value.key]
	if same < fewPairs || share(same, s.now.values) < nearlyAll || classOf(value) == classDate || 2*s.now.byFate[unchanged] > s.now.pairs {
		return ""
	}
	if s.was.byKey[value.key] > 0 && share(len(s.was.byKey), s.was.values) < mostlyUnique {
		return ""
	}
	alike := 0 // earlier values that repeated another
	if s.was.values > 0 {
		alike = s.was.values - len(s.was.byKey)
	}
	if !fell(s.was.values-alike, s.was.values, s.now.values-same, s.now.values-1) && (!s.changedEverywhere() || len(s.was.byKey) < fewPairs) {
		return ""
	}
	return fmt.Sprintf("is %q nearly everywhere, where it used to vary", summary(value.value))
}

func (s subject) changedEverywhere() bool {
	return s.now.pairs >= fewPairs && s.now.byFate[unchanged] == 0
}

func (s subject) empty() string {
	unit := "record"
	if s.inRows() {
		unit = "row"
	}
	gone := s.now.owners > 0 && s.now.filled == 0
	lost := s.now.byFate[emptied] + s.now.byFate[missed]
	switch {
	case s.was.owners == 0 && gone && (s.now.owners >= fewPages || s.collapsed):
		return "is empty in all of " + plural(s.now.owners, unit)
	case gone && s.collapsed && s.was.filled == s.was.owners,
		gone && lost >= fewPairs,
		// Pages that have kept their values show that the sample differs, not the site.
		fell(s.was.filled, s.was.owners, s.now.filled, s.now.owners) && (lost > 0 || s.now.pairs < fewPairs):
		return fmt.Sprintf("is filled in %d of %s, down from %d of %d", s.now.filled, plural(s.now.owners, unit), s.was.filled, s.was.owners)
	}
	return ""
}

func (s subject) reshaped() string {
	if !s.mostPairs(misshapen) && !fell(s.was.fitting, s.was.values, s.now.fitting, s.now.values) || s.now.odd.value == nil {
		return ""
	}
	was, now := summary(s.was.commonest.value), summary(s.now.odd.value)
	if before, after := s.was.form.usual(), classOf(s.now.odd); before != after {
		return fmt.Sprintf("holds %v such as %q, where it held %v such as %q", after, now, before, was)
	}
	return fmt.Sprintf("holds values such as %q, unlike the earlier %q", now, was)
}

// shortened notices a list whose rule now stops after the first item.
func (s subject) shortened() string {
	if s.Kind == record.Scalar || s.now.several > 0 || !fell(s.was.several, s.was.filled, 0, s.now.filled) {
		return ""
	}
	return fmt.Sprintf("never has a second item, where %d of %d lists had one", s.was.several, s.was.filled)
}

// fell reports whether a rate has fallen steeply, and by more than chance.
func fell(was, wasOf, now, nowOf int) bool {
	return wasOf > 0 && nowOf > 0 && was > 0 && share(now, nowOf) <= steepFall*share(was, wasOf) && oddsOfAtMost(now, nowOf, was, wasOf) < chance
}

// oddsOfAtMost returns the probability of at most k successes in n trials,
// after was in wasOf. It is the beta-binomial with Jeffreys's prior, so a small
// earlier sample predicts little.
func oddsOfAtMost(k, n, was, wasOf int) (odds float64) {
	a, b := float64(was)+0.5, float64(wasOf-was)+0.5
	for i := range k + 1 {
		x, rest := float64(i), float64(n-i)
		odds += math.Exp(logBeta(x+a, rest+b) - logBeta(a, b) - logBeta(x+1, rest+1) - math.Log(float64(n+1)))
	}
	return odds
}

func logBeta(a, b float64) float64 {
	x, _ := math.Lgamma(a)
	y, _ := math.Lgamma(b)
	z, _ := math.Lgamma(a + b)
	return x + y - z
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
