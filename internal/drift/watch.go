package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Doubt says in a line how a page's records differ from its earlier ones, with
// the worst first. It is "" if there is no value that storing them would replace.
func (o Observation) Doubt() string {
	if o.Known && len(o.Records) == 0 {
		return "the page no longer matches"
	}
	worst := ""
	for path, c := range o.changes {
		if c.fate > o.changes[worst].fate || c.fate > unchanged && c.fate == o.changes[worst].fate && path < worst {
			worst = path
		}
	}
	switch c := o.changes[worst]; {
	case c.fate == unchanged:
		return ""
	case c.now == "":
		return fmt.Sprintf("%s was %q, and is empty", worst, c.was)
	default:
		return fmt.Sprintf("%s was %q, and is %q", worst, c.was, c.now)
	}
}

// Spoilt returns the fields of a page that should not be believed, given the
// findings on its site. An old value that is on the page, yet not found, needs none.
func (b *Baseline) Spoilt(o Observation, findings []Finding) (names []string) {
	for _, f := range b.fields {
		i := slices.IndexFunc(findings, func(finding Finding) bool { return finding.Field == f.path })
		c, had := o.changes[f.path]
		spoilt := c.fate == missed || c.fate != unchanged && o.isHollow()
		switch {
		case i < 0:
		case had:
			spoilt = c.fate != unchanged
		case findings[i].Kind == KindEmpty || findings[i].Kind == KindMoved:
			spoilt = !o.Known && f.first(o.Records) == nil
		default:
			spoilt = !o.Known || f.first(o.Records) != nil
		}
		if spoilt && !slices.Contains(names, f.steps[0]) {
			names = append(names, f.steps[0])
		}
	}
	return names
}

// Wavering returns the fields that went amiss on most pages, in ways that the
// data could explain. If a repair finds them elsewhere, it did not.
func (c *Checker) Wavering() (names []string) {
	for _, f := range c.baseline.fields {
		now := c.now[f.path]
		if 2*(now.byFate[emptied]+now.byFate[misshapen]+now.byFate[borrowed]) > now.pairs {
			names = append(names, f.steps[0])
		}
	}
	return names
}

// Moved returns a finding for each of the fields that the repair found again on good evidence.
func (r Repair) Moved(names []string) (findings []Finding) {
	for _, m := range r.Fields {
		if slices.Contains(names, m.Name) && (m.Outcome == ByValue || m.Outcome == ByLabel) {
			findings = append(findings, Finding{m.Name, KindMoved, fmt.Sprintf("stands elsewhere now: %q, which was %q", m.Now, m.Was)})
		}
	}
	return findings
}

// Verify checks a repaired template on pages, against the earlier records. It
// returns why the template is not fit to take over by itself, or "".
func Verify(r Repair, records []record.Record, all bool, pages []Page) (objection string, err error) {
	if lost := r.Lost(); lost != nil {
		const named = 3
		if len(lost) > named+1 {
			lost = append(lost[:named], plural(len(lost)-named, "other field"))
		}
		return "it lacks " + strings.Join(lost, ", "), nil
	}
	// What is stored is the text, so that is what is checked.
	template, err := syntax.Parse("the repaired template", syntax.Print(r.Template))
	if err != nil {
		return "", err
	}
	program, err := match.Compile(template, match.Limits{})
	if err != nil {
		return "", err
	}
	baseline, err := NewBaseline(program, records, all)
	if err != nil {
		return "", err
	}
	checker := baseline.NewChecker()
	for _, p := range pages {
		o, err := baseline.Observe(p)
		if err != nil {
			return "", err
		}
		if o.Known || len(o.Records) > 0 { // the others may be of another kind
			checker.Add(o)
		}
	}
	if report := checker.Report(); report.Drift {
		return "it does not pass check: " + report.Findings[0].String(), nil
	}
	return "", nil
}
