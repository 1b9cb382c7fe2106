package induce

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

// A List describes one of the lists that a page has.
type List struct {
	// Heading is the text above it, or "".
	Heading string
	Rows    int
	Columns []string
	// Sample holds a value of each column.
	Sample []string
}

// An option is something that may be taken as the pages' list.
type option struct {
	// score is the log-odds that a person came for it.
	score   float64
	heading string
	// from and to are the elements that it spans in the first page.
	from, to int
	// isData says that it is an array of embedded data, which is never a last resort.
	isData bool
	// learn returns the field of its records, or nil if no template finds them.
	learn func() *field
}

// options returns what the first page has to offer, best first.
func (s *scope) options() (options []option) {
	u := s.units[0]
	for _, c := range u.rankLists(s.work) {
		// Several pages show which boxes only hold their facts, or their paragraphs.
		if !s.alone() && c.score >= weights.sharedList && (c.parts[0].tag == "p" || !s.mayBeList(u, &c.group)) {
			c.score = weights.sureList
		}
		options = append(options, option{c.score, c.heading(), c.from(), c.to(), false, func() *field { return s.learnCandidate(c) }})
	}
	shown := math.Inf(-1)
	if options != nil {
		shown = options[0].score
	}
	options = append(options, s.dataOptions(shown)...)
	slices.SortStableFunc(options, func(a, b option) int { return compareDesc(a.score, b.score) })
	return options
}

// heading returns a table's caption, or the nearest heading before the records.
func (c *candidate) heading() string {
	for at := c.from() - 1; at >= max(c.from()-maxSection, 0); at-- {
		if c.Chars(at) > 0 && (c.Hints(at)&layout.IsHeading != 0 || c.tag(at) == "caption") {
			// One in a box with much other text is that box's own.
			box := at
			for box >= 0 && !c.Contains(box, c.from()) && c.Chars(box) <= c.Chars(at)+maxAffix && c.count(c.nodes[at].selectors[0], box, c.End(box)) == 1 {
				box = c.Parent(box)
			}
			if c.Contains(box, c.from()) {
				return c.Text(at)
			}
			break
		}
	}
	return ""
}

func (o option) isFilledBy(inner option) bool {
	const lead = 4
	return inner.from >= o.from && inner.to <= o.to && 4*(inner.to-inner.from) > 3*(o.to-o.from) && inner.score > o.score-lead
}

// lists yields the options that give records, without other readings of the same part of the page.
func (s *scope) lists(options []option) iter.Seq2[option, *field] {
	return func(yield func(option, *field) bool) {
		var given []option
		failures := 0
		for n, o := range options {
			if slices.ContainsFunc(given, func(other option) bool { return o.from < other.to && other.from < o.to }) {
				continue
			}
			f := o.learn()
			if f == nil {
				if failures++; failures > maxLists {
					return
				}
				continue
			}
			// Sections that are little more than their records give way to a list of those.
			if f.list.core() != nil && slices.ContainsFunc(options[n+1:], o.isFilledBy) {
				continue
			}
			if given = append(given, o); !yield(o, f) || len(given) == maxLists {
				return
			}
		}
	}
}

// chooseList returns the list that was asked for by its number, or by a word of
// its heading or columns. With no wish it is the best one, if that scores enough.
func (s *scope) chooseList(wish string, least float64) (*field, error) {
	number, err := strconv.Atoi(wish)
	options, count := s.options(), 0
	if wish == "" {
		options = slices.DeleteFunc(options, func(o option) bool { return o.score < least || o.isData && o.score < weights.leastArray })
	}
	var byColumn *field
	for o, f := range s.lists(options) {
		count++
		if f.score = o.score; wish == "" || count == number || err != nil && strings.Contains(layout.Slug(o.heading), layout.Slug(wish)) {
			return f, nil
		}
		if byColumn == nil && err != nil && slices.ContainsFunc(f.list.allFields(), func(f *field) bool { return strings.Contains(f.name, layout.Slug(wish)) }) {
			byColumn = f
		}
	}
	if wish == "" || byColumn != nil {
		return byColumn, nil
	}
	return nil, fmt.Errorf("there is no list %q among the %d of the page", wish, count)
}

// Lists returns the lists of the pages, best first, as Options.List numbers them.
func Lists(ctx context.Context, pages []page.Page, layoutNumber int) (lists []List, err error) {
	sheets := readSheets(ctx, pages, false)
	if len(sheets) == 0 {
		return nil, ctx.Err()
	}
	if sheets, err = pickLayout(byLayout(sheets), layoutNumber); err != nil {
		return nil, err
	}
	s := pageScope(ctx, sheets)
	for o, f := range s.lists(s.options()) {
		f.list.trim(maxItemFields, true)
		described := List{Heading: o.heading, Rows: f.list.items}
		for _, column := range f.list.allFields() {
			values := append(column.values(), "")
			described.Columns, described.Sample = append(described.Columns, column.name), append(described.Sample, clip(values[0], sampleLength))
		}
		lists = append(lists, described)
	}
	return lists, ctx.Err()
}

// learnCandidate tries the ways to a candidate's records, the most trusted first.
func (s *scope) learnCandidate(c *candidate) *field {
	u := s.units[0]
	at := &spot{unit: u, from: c.from(), to: c.to(), at: u.textFrom(c.from(), c.to()), label: -1, section: -1, group: &c.group}
	var all proposals
	add := all.offerFor(at)
	// Any box serves in which the template finds these records and no others.
	box := u.Ancestor(u.Parent(c.from()), c.Starts[len(c.Starts)-1])
	for level := 0; level <= maxOuters; level, box = level+1, u.Parent(box) {
		found := len(u.shelve(box, c.makeup).Starts)
		if box < 0 || found > len(c.Starts) {
			break
		}
		if found == len(c.Starts) {
			s.byPosition(u, target{tag: box, take: takeInner}, func(l locator, trust float64, sole bool) {
				add(l, trust*math.Pow(weights.farOuter, float64(level)), sole)
			})
			bare := u.nodes[box].selectors[0]
			add(locator{target: bare, skip: u.count(bare, 0, box)}, weights.lastResort, false)
		}
	}
	if len(u.shelve(layout.Root, c.makeup).Starts) == len(c.Starts) {
		add(locator{}, cmp.Or(c.section, c.parts[0].selector).trust*weights.nested, false)
	}
	ranked := all.ranked(func(p *proposal) float64 { return p.trust })
	for _, p := range ranked[:min(len(ranked), maxRetries)] {
		if f, parts := s.findRecords(p); f != nil && (s.alone() || 2*countIf(f.cells, cell.bound) > len(f.cells)) {
			return s.learnRecords(f, parts, true)
		}
	}
	return nil
}

// A Reading is one way to read a page as a list, as fitting ListModel needs it.
type Reading struct {
	Features []float32
	// Records holds the text of each.
	Records []string
}

// Readings returns those of a page.
func Readings(p page.Page) (readings []Reading) {
	for _, s := range readSheets(context.Background(), []page.Page{p}, false) {
		for _, c := range s.rankLists(&budget{left: maxWork}) {
			r := Reading{Features: ListModel.Values(c)}
			for n, start := range c.Starts {
				r.Records = append(r.Records, s.Doc.Visible(start, c.Ends[n]))
			}
			readings = append(readings, r)
		}
	}
	return readings
}
