package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A Report says how a template fits a set of pages. Its JSON is promised to users.
type Report struct {
	Drift   bool `json:"drift"`
	Pages   int  `json:"pages"`
	Matched int  `json:"matched"`
	// Earlier counts the pages of the earlier records, and Paired those that
	// are among the pages.
	Earlier  int            `json:"earlier"`
	Paired   int            `json:"paired"`
	Findings []Finding      `json:"findings"`
	Fields   []FieldReport  `json:"fields"`
	Failures []FailureGroup `json:"failures"`
	// Unchecked names the fields that follow= fills. Only their links are checked.
	Unchecked []string `json:"unchecked,omitempty"`
	// Linked has the reports on the templates behind it. Their findings are among its own too.
	Linked []LinkedReport `json:"linked,omitempty"`
}

// A LinkedReport is about a template that follow= or details= names.
type LinkedReport struct {
	Template string `json:"template"`
	Report
}

// Link adds the report on the template that fills a field, or with "" a list's details.
func (r *Report) Link(template, field string, linked Report) {
	r.Linked, r.Drift = append(r.Linked, LinkedReport{template, linked}), r.Drift || linked.Drift
	r.Unchecked = slices.DeleteFunc(r.Unchecked, func(name string) bool { return name == field })
	for _, finding := range linked.Findings {
		finding.Field, finding.Message = strings.Trim(field+"."+finding.Field, "."), finding.Message+" ("+template+")"
		r.Findings = append(r.Findings, finding)
	}
}

// A Finding is one sign of drift.
type Finding struct {
	// Field is "" for one about whole pages.
	Field   string `json:"field"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// The kinds of Finding.
const (
	KindUnmatched = "unmatched"
	KindEmpty     = "empty"
	KindMissed    = "missed"
	KindShape     = "shape"
	KindConstant  = "constant"
	KindNeighbour = "neighbour"
	KindShortened = "shortened"
	KindMoved     = "moved"
)

// A FieldReport says how often a field has a value: in Filled Of the records,
// or of the rows for a field of a list.
type FieldReport struct {
	Name          string `json:"name"`
	Filled        int    `json:"filled"`
	Of            int    `json:"of"`
	Sample        string `json:"sample"`
	EarlierFilled int    `json:"earlier_filled"`
	EarlierOf     int    `json:"earlier_of"`
	EarlierSample string `json:"earlier_sample"`
	Drift         bool   `json:"drift"`
}

// A FailureGroup is the pages that fail at one place in the template.
type FailureGroup struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	// Message is about the first of the pages.
	Message string `json:"message"`
	// Fields are those that the failure leaves empty, or none if it fails the page.
	Fields []string `json:"fields"`
	Pages  int      `json:"pages"`
	// Sources names the first hundred.
	Sources []string `json:"sources"`
}

// DefaultMinMatched is the share of pages that a template must match.
const DefaultMinMatched = 0.8

// A Checker sums up observations. Its memory does not grow with their number.
type Checker struct {
	MinMatched float64

	baseline               *Baseline
	pages, matched, paired int
	now                    map[string]*present // by path
	failures               map[syntax.Pos]*FailureGroup
}

// present is how one field fares.
type present struct {
	tally
	// pairs counts the pages whose earlier records had a value, and byFate what
	// became of it, with an example of each.
	pairs    int
	byFate   [fates]int
	examples [fates]change
}

// NewChecker returns a Checker that has seen no page.
func (b *Baseline) NewChecker() *Checker {
	c := &Checker{MinMatched: DefaultMinMatched, baseline: b, now: map[string]*present{}, failures: map[syntax.Pos]*FailureGroup{}}
	for _, f := range b.fields {
		c.now[f.path] = new(present)
	}
	return c
}

// Add counts one page.
func (c *Checker) Add(o Observation) {
	if c.pages++; o.Known {
		c.paired++
	}
	c.addFailures(o)
	if len(o.Records) == 0 {
		return
	}
	c.matched++
	for _, f := range c.baseline.fields {
		now := c.now[f.path]
		for _, owner := range f.owners(o.Records) {
			now.add(c.baseline, f, owner, false)
		}
		if change, had := o.changes[f.path]; had {
			now.pairs++
			if now.byFate[change.fate]++; now.byFate[change.fate] == 1 {
				now.examples[change.fate] = change
			}
		}
	}
}

func (c *Checker) addFailures(o Observation) {
	const mostSources = 100
	isFatal := func(f match.Failure) bool { return f.Segment == nil || f.Segment.Required }
	failures := o.Failures
	if i := slices.IndexFunc(failures, isFatal); i >= 0 {
		failures = failures[i : i+1]
	}
	for _, failure := range failures {
		fields := []string{}
		if !isFatal(failure) {
			fields = slices.DeleteFunc(append(fields, boundNames(failure.Segment.Body)...), func(name string) bool {
				return len(o.Records) > 0 && hasValue(o.Records[0], name)
			})
			if len(fields) == 0 { // another segment stood in
				continue
			}
		}
		at := failure.Expected[0].Pos
		group := c.failures[at]
		if group == nil {
			group = &FailureGroup{Line: at.Line, Column: at.Column, Message: failure.Message(), Fields: fields}
			c.failures[at] = group
		}
		if group.Pages++; len(group.Sources) < mostSources {
			group.Sources = append(group.Sources, o.Source)
		}
	}
}

func hasValue(fields record.Object, name string) bool {
	value, _ := fields.Get(name)
	return !record.Absent(value)
}

// Report judges the pages so far.
func (c *Checker) Report() Report {
	r := Report{
		Pages: c.pages, Matched: c.matched, Earlier: len(c.baseline.entries), Paired: c.paired,
		Findings: []Finding{}, Fields: []FieldReport{}, Failures: []FailureGroup{}, Unchecked: c.baseline.followed(),
	}
	if finding, ok := c.unmatched(); ok {
		r.Findings = append(r.Findings, finding)
	}
	collapsed := c.hasCollapsed()
	for _, f := range c.baseline.fields {
		s := subject{field: f, was: c.baseline.past[f.path], now: c.now[f.path], collapsed: collapsed, matched: c.matched}
		finding, drifts := s.finding()
		if drifts {
			r.Findings = append(r.Findings, finding)
		}
		r.Fields = append(r.Fields, FieldReport{
			Name: f.path, Filled: s.now.filled, Of: s.now.owners, Sample: summary(s.now.sample),
			EarlierFilled: s.was.filled, EarlierOf: s.was.owners, EarlierSample: summary(s.was.sample), Drift: drifts,
		})
	}
	for _, group := range c.failures {
		r.Failures = append(r.Failures, *group)
	}
	slices.SortFunc(r.Failures, func(a, b FailureGroup) int {
		return cmp.Or(cmp.Compare(b.Pages, a.Pages), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	r.Drift = len(r.Findings) > 0
	return r
}

// String returns the finding as one line.
func (f Finding) String() string {
	if f.Field == "" {
		return f.Message
	}
	return f.Field + ": " + f.Message
}

// boundNames returns the fields that nodes fill, but not those inside rows.
func boundNames(nodes []*syntax.Node) (names []string) {
	syntax.Walk(nodes, func(n *syntax.Node) bool {
		for _, binding := range append(slices.Clip(n.Binds), n.Field) {
			for _, name := range binding.Names() {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return !isRows(n)
	})
	return names
}

func isRows(n *syntax.Node) bool {
	return (n.Op == syntax.OpRepeated || n.Op == syntax.OpEach) && n.Field.Name != ""
}
