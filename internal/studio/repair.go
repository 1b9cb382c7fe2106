package studio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Three ways to make pages match that the template fails on.

var repairOffer = offer{"Repair the template", action{Op: "repair"}}

// relax lets the page match without the required segments that it lacks.
func (c *change) relax() error {
	if !c.outcome.failed[c.Page] {
		return errors.New("the page matches already")
	}
	script := readScript(c.next.text)
	for _, failure := range c.outcome.explain(c.Page, nil) {
		for _, p := range script.parts {
			if failure.Segment != nil && p.node.Pos == failure.Segment.Pos {
				p.node.Required = false
			}
		}
	}
	c.next.label, c.next.text = "make segments optional", script.String()
	c.reply.say("Made the segment optional.")
	return nil
}

// loosen replaces a pattern, which one odd place makes fail, with segments
// learned from what it finds on the pages that it does match.
func (c *change) loosen() error {
	script := readScript(c.next.text)
	old := usesIn(script.nodes(), "")
	script.parts = slices.DeleteFunc(script.parts, func(p *part) bool { return !p.node.Op.IsDirective() })
	for _, name := range c.outcome.names() {
		s := c.topSite(lesson{name: name, revises: true})
		s.examples = slices.DeleteFunc(s.examples, func(r record.Record) bool { return r.Source == s.clicked })
		if len(s.settled)+len(s.examples) == 0 {
			return fmt.Errorf("no other page has a value of %s to learn from: delete it, or mend the template", name)
		}
		report, err := s.learn(c.ctx, learn.Revise)
		if err != nil {
			return err
		}
		if !fits(report) {
			return fmt.Errorf("the field %s could not be learned on its own: delete it, or mend the template", name)
		}
		inherit(report.Segments, old, nil)
		script.insert(len(script.parts), report.Segments)
	}
	c.next.label, c.next.text = "learn each field on its own", script.String()
	c.intent = intent{paths: c.outcome.names(), allows: fillsGap}
	c.reply.say("Learned each field on its own.")
	return nil
}

// repair does what the command of that name does without earlier records.
func (c *change) repair() error {
	if c.outcome.program == nil {
		return errors.New("there is no template to repair")
	}
	repair, err := jobs.Repair(c.ctx, c.shown(), jobs.Past{Program: c.outcome.program})
	if err != nil {
		return err
	}
	if repair.Template == nil || !repair.Changed {
		return errors.New("no field could be found again by its label: point at the values, or give earlier records to websift repair")
	}
	script := readScript(c.next.text).segmented()
	script.become(readScript(syntax.Print(repair.Template)).segmented().nodes())
	c.next.label, c.next.text = "repair the template", script.String()
	c.intent = intent{paths: c.outcome.names(), allows: fillsGap}
	c.reply.say("Repaired the template.")
	if lost := repair.Lost(); lost != nil {
		c.reply.doubt("Not found, so point at them: %s.", enumerate(lost))
	}
	return nil
}
