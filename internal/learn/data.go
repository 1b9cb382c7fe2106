package learn

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// solveWithData learns a field both from the markup and from the pages' embedded
// data. It keeps the better rule, or both where each serves pages of its own.
func (t *task) solveWithData() solution {
	if t.isInner || t.isPointed || t.options.Unwanted != nil { // clicks mean the markup
		return t.solve()
	}
	lessons, others := slices.Clone(t.lessons), spread(t.others, mostOtherPages/4)
	d := newDataTask(t)
	data := d.solve(lessons, others)
	markup := t.solve()
	if data.patterns == nil {
		return markup
	}
	// What the markup lacks is no problem if the data has it.
	data.problems = slices.DeleteFunc(slices.Clone(t.problems), func(p Problem) bool { return d.sighted[[2]string{p.Source, p.Value}] })
	if markup.patterns == nil {
		return data
	}
	if t.kind != record.Scalar {
		t.weighLengths(&markup, &data, lessons)
	}
	best, least := markup, math.Inf(1)
	for _, s := range []solution{markup, data, chained(markup, data, data.problems), chained(data, markup, data.problems)} {
		if score := s.score + t.shortcoming(s, lessons); score < least {
			best, least = s, score
		}
	}
	for _, spare := range []solution{markup, data} {
		if t.mayStandIn(spare, best, lessons, others) {
			best.patterns = append(slices.Clip(best.patterns), spare.needed()...)
			best.spares += len(spare.needed())
		}
	}
	return best
}

// needed returns the patterns that the examples call for.
func (s solution) needed() [][]*syntax.Node { return s.patterns[:len(s.patterns)-s.spares] }

func chained(first, second solution, problems []Problem) solution {
	return solution{
		patterns: slices.Concat(first.needed(), second.needed()), score: max(first.score, second.score) + costSegment,
		lost:     slices.DeleteFunc(slices.Clone(first.lost), func(path string) bool { return !slices.Contains(second.lost, path) }),
		problems: problems,
	}
}

func trialOf(patterns [][]*syntax.Node) trial {
	var segments []*syntax.Node
	for _, pattern := range patterns {
		segments = append(segments, syntax.Segment(pattern...))
	}
	return tryAll(segments)
}

// shortcoming is the loss for the example values that a solution does not give.
// Its own score knows only of those that stand where it looked.
func (t *task) shortcoming(s solution, lessons []lesson) (loss float64) {
	run := trialOf(s.patterns)
	for _, l := range lessons {
		got, given := run.value(l.page), map[string]bool{}
		eachLeaf(got, t.path, func(_ string, value any) { given[keyOf(value)] = true })
		leaves, missed := 0, 0
		eachLeaf(l.value, t.path, func(path string, value any) {
			if w := t.lookUp(l.page, path, value); !given[w.key] && !given[w.alias] && !given[trimZeros(w.key)] {
				missed++
			}
			leaves++
		})
		if leaves == 0 && !record.Absent(got) {
			missed = 1
		}
		loss += lossList * t.lossWeight() * float64(missed) / float64(max(leaves, 1))
	}
	return loss
}

func eachLeaf(value any, path string, visit func(path string, value any)) {
	switch value := value.(type) {
	case record.Object:
		for _, field := range value {
			eachLeaf(field.Value, path+"."+field.Name, visit)
		}
	case []any:
		for _, item := range items(value) {
			eachLeaf(item, path, visit)
		}
	default:
		if !record.Absent(value) {
			visit(path, value)
		}
	}
}

// weighLengths charges the data for holding only the start of a list that the
// page shows, as what is declared for search engines often does.
func (t *task) weighLengths(markup, data *solution, lessons []lesson) {
	shown, held := trialOf(markup.patterns), trialOf(data.patterns)
	for _, l := range lessons {
		if n := len(items(l.value)); n > 0 && n < wholeList && len(items(held.value(l.page))) < len(items(shown.value(l.page))) {
			data.score += costShortfall / float64(len(lessons))
		}
	}
}

// mayStandIn reports whether a spare solution finds a value on an unlabelled
// page where the main one has none, and agrees with it wherever both have one.
func (t *task) mayStandIn(spare, main solution, lessons []lesson, others []*Page) (rescues bool) {
	if spare.score > dearestSpare || t.shortcoming(spare, lessons) > 0 || trialOf(slices.Concat(main.patterns, spare.needed())).program == nil {
		return false
	}
	ours, theirs := trialOf(main.patterns), trialOf(spare.needed())
	for _, p := range others {
		have, could := ours.value(p), theirs.value(p)
		if !record.Absent(have) && !record.Absent(could) && fold(Summarise(have)) != fold(Summarise(could)) {
			return false
		}
		rescues = rescues || record.Absent(have) && !record.Absent(could)
	}
	return rescues
}

var afterJSONKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"\s*:\s*(?:\[[^\]]*)?\\?"?[^"]*$`) })

// isInJSON reports whether a spot lies in JSON, which only a path reads rightly.
// An expression knows neither its escapes nor which of two like keys is meant.
func (p *Page) isInJSON(s spot) bool {
	switch {
	case p.Data().Self() != nil:
		return true
	case s.attr != "":
		return strings.HasPrefix(s.before, `{"`) || strings.HasPrefix(s.before, `[{"`) || strings.HasPrefix(s.before, `["`)
	case s.from == 0 || !p.Is(s.from-1, "script"):
		return false
	}
	return strings.Contains(strings.ToLower(p.Attr(s.from-1, "type")), "json") || afterJSONKey().MatchString(s.before[max(len(s.before)-2*longestAffix, 0):])
}
