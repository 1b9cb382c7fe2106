package studio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A lesson is what the user has shown of one top-level field, on one page.
type lesson struct {
	name string
	// example holds a learn.Spot wherever a place is known.
	example any
	// revises says that the field keeps its shape, and may be right on other pages.
	revises bool
	// nests names a list of values that becomes this field's first column.
	nests string
	// column is set if the lesson is about one column of a list only.
	column *site
	// fresh is the path of a new field. Its type is guessed, unless read has one.
	fresh string
	read  syntax.Binding
	// bare is the path of a field that is to lose its conversions.
	bare string
	// loose says that a list has only some of its items, not all up to the last.
	loose bool
	// unwanted is the place of an item that the list must not have.
	unwanted *learn.Spot
}

// A way is one manner of changing the template so that it gives a lesson.
type way struct {
	*site
	how   learner
	place placement
	// isPlain says that it pays no heed to the other pages.
	isPlain bool
}

type placement int

const (
	inPlace placement = iota // instead of the field's segments
	inFront                  // as an exception to them
	behind                   // as their fallback
)

// A proposal is the template that a way gives.
type proposal struct {
	way
	after *outcome
	// misfit says how it falls short of the example, or is "".
	misfit string
	harm   int
}

// ways lists those that change least first. The last ignores the other pages.
func (c *change) ways(l lesson, s *site) (ways []way) {
	switch {
	case c.Spread || l.unwanted != nil:
	case !l.revises && s.settled != nil:
		ways = []way{{s, afresh, inPlace, true}, {s, learn.Revise, inPlace, false}}
	case !l.revises:
	case l.example == nil:
		ways = []way{{s, learn.Revise, inPlace, false}}
	case s.isGap:
		ways = []way{{s, learn.Exception, behind, false}, {s, learn.Revise, inPlace, false}, {s, afresh, behind, true}}
	case s.settled != nil:
		ways = []way{{s, learn.Revise, inPlace, false}, {s, learn.Exception, inFront, false}}
	}
	return append(ways, way{s, afresh, inPlace, true})
}

// remember notes what a lesson shows beyond the field's values.
func (c *change) remember(l lesson) {
	known := c.next.taught[l.name]
	if !l.revises {
		known = taught{}
	}
	if l.unwanted != nil {
		unwanted := map[int][]learn.Spot{}
		maps.Copy(unwanted, known.unwanted)
		unwanted[c.Page] = append(slices.Clip(unwanted[c.Page]), *l.unwanted)
		known.unwanted = unwanted
	}
	known.pages = append(slices.Clip(known.pages), c.Page)
	c.next.taught[l.name] = known
}

// teach changes the template so that it gives the lesson, in the first way that
// does no harm on any page.
func (c *change) teach(l lesson) error {
	c.remember(l)
	ways := c.ways(l, c.topSite(l))
	if l.column != nil {
		own := l
		own.revises = l.fresh == ""
		ways = append(c.ways(own, l.column), ways...)
	}
	best, err := c.choose(l, ways)
	if err != nil {
		return err
	}
	c.next.text = best.after.text
	if l.fresh != "" && l.read.Type == "" {
		c.guessType(best.after, l.fresh)
	}
	if items, _ := best.after.held(c.Page, l.name).([]any); len(items) > 0 {
		c.reply.say("This page has %s.", count(len(items), "item"))
	}
	if best.misfit != "" {
		c.reply.doubt("No rule gives just what you showed: %s.", best.misfit)
	}
	if !best.isPlain && l.revises && l.fresh == "" && !best.isGap && best.settled != nil {
		c.offerToSpread("Correct the others likewise…")
	}
	return nil
}

func (c *change) offerToSpread(label string) {
	all := c.action
	all.Spread, all.Amend, all.Force = true, true, false
	c.reply.Offers = append(c.reply.Offers, offer{label, all})
}

// harmOf counts the cells that would change against the action's intent.
func (c *change) harmOf(after *outcome) int {
	return c.intent.harm(effectOf(c.outcome, after, c.intent.moved), c.outcome).size()
}

func (c *change) choose(l lesson, ways []way) (best proposal, err error) {
	var all []proposal
	for _, w := range ways {
		p, failure := c.propose(l, w)
		switch {
		case c.ctx.Err() != nil:
			return best, c.ctx.Err()
		case failure != nil:
			err = failure
		case p.misfit == "" && p.harm == 0 && !p.after.failed[c.Page]:
			return p, nil
		default:
			all = append(all, p)
		}
	}
	if len(all) == 0 {
		return best, err
	}
	// A rule that tries to keep other pages and fails is a contrived one, so it
	// must do much better than the plain rule.
	best = all[len(all)-1]
	for _, p := range slices.Backward(all) {
		if order := cmp.Compare(min(len(p.misfit), 1), min(len(best.misfit), 1)); order < 0 || order == 0 && 2*p.harm <= best.harm {
			best = p
		}
	}
	return best, nil
}

func (c *change) propose(l lesson, w way) (p proposal, err error) {
	report, err := w.learn(c.ctx, w.how)
	switch {
	case err != nil:
		return p, err
	case len(report.Segments) == 0 && len(report.Problems) > 0:
		return p, fmt.Errorf("that could not be learned: %s", report.Problems[0])
	case len(report.Segments) == 0 || l.fresh != "" && !slices.Contains(pathsIn(report.Segments...), l.fresh) && w.site != l.column:
		return p, errors.New("that could not be learned: no rule reaches it")
	}
	if at := slices.IndexFunc(report.Problems, func(p learn.Problem) bool { return p.Source == w.clicked }); at >= 0 {
		problem := report.Problems[at]
		problem.Source = ""
		if _, isList := l.example.([]any); !isList || w.site == l.column {
			return p, fmt.Errorf("that could not be learned: %s", problem)
		}
		p.misfit = problem.String()
	}
	text := w.edit(func(s *script) { c.place(s, w, report.Segments) })
	if p.after, err = c.run(c.ctx, text); err != nil {
		return p, fmt.Errorf("that would break the template: %s", diagnose(err).Message)
	}
	p.way, p.harm = w, c.harmOf(p.after)
	return p, nil
}

func (c *change) place(s *script, w way, segments []*syntax.Node) {
	names, learned := []string{w.name}, pathsIn(segments...)
	for from := range c.intent.moved {
		names = append(names, from)
	}
	// A column that no page has a value of cannot be learned again.
	keepsColumn := func(segment *syntax.Node) bool {
		return slices.ContainsFunc(pathsIn(segment), func(path string) bool { return under(path, names[:1]) && !slices.Contains(learned, path) })
	}
	switch {
	case w.place == behind:
		s.putAfter(segments, w.name)
	case w.place == inFront || slices.ContainsFunc(s.nodes(), func(n *syntax.Node) bool { return keepsColumn(n) && !w.isIdle(n) }):
		s.putBefore(segments, w.name)
	default:
		s.replace(segments, names, c.intent.moved, w.isIdle)
	}
}

// guessType gives a new field the type that all its values are written in.
func (c *change) guessType(plain *outcome, path string) {
	texts := func(o *outcome) (all []string) {
		root := o.fields[path].root
		for page := range c.sheets {
			for _, value := range valuesAt(o.held(page, root), inside(root, path)) {
				all = append(all, spell(value))
			}
		}
		return all
	}
	before := texts(plain)
	guess := record.GuessType(before)
	if guess == record.Text || guess == record.URL {
		return
	}
	script := readScript(plain.text)
	for _, u := range usesIn(script.nodes(), "") {
		if u.path == path {
			u.binding.Type = guess.String()
		}
	}
	// A date whose day and month could be swapped looks right but does not convert.
	if typed, err := c.run(c.ctx, script.String()); err == nil && len(texts(typed)) == len(before) {
		c.next.text = typed.text
	}
}
