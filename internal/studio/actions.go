package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/websift/websift/internal/learn/induce"
)

// An action is something that the user asks for. Op says which of the other
// fields count.
type action struct {
	Op   string `json:"op"`
	Page int    `json:"page"`
	// Revision is that of the state which the user saw, or 0 for any.
	Revision int `json:"revision,omitempty"`
	// Path is the field to change, and Paths are several.
	Path  string   `json:"path,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Text is a template, a section's text, a name or a type.
	Text   string `json:"text,omitempty"`
	Format string `json:"format,omitempty"`
	// Amend makes the action take the place of the one before it.
	Amend bool `json:"amend,omitempty"`
	// Force says that the user has answered its question with yes.
	Force bool `json:"force,omitempty"`
	// Spread asks for the rule that the click alone gives, whatever other pages have.
	Spread bool `json:"spread,omitempty"`

	// Element is the tag or text that was clicked, and Last the end of a
	// selection that starts there. Part is the selected part of their text.
	Element int    `json:"element"`
	Last    int    `json:"last,omitempty"`
	Attr    string `json:"attr,omitempty"`
	Part    string `json:"part,omitempty"`
	// As settles what a click means: "value" of Path, "item" of Path, or a
	// "field" of its own. With "" that is guessed, and Path is the selected field.
	// Other actions take "beside" the guess, "off", or "aside" for typed text that redo is to bring back.
	As string `json:"as,omitempty"`
	// Item counts within a list, or among choices.
	Item int `json:"item,omitempty"`

	// Other is the second page of a comparison. Line is a line of it, By moves
	// the Edge ("start" or "end") of the section there.
	Other int    `json:"other,omitempty"`
	Line  int    `json:"line,omitempty"`
	Edge  string `json:"edge,omitempty"`
	By    int    `json:"by,omitempty"`
}

// An offer is an action that the user may choose.
type offer struct {
	Label  string `json:"label"`
	Action action `json:"action"`
}

// A reply tells the user what an action did.
type reply struct {
	Message string `json:"message,omitempty"`
	// Doubt says that the result is not quite what was asked for.
	Doubt bool `json:"doubt,omitempty"`
	// Changes are the first of the Total cells that changed.
	Changes []cellChange `json:"changes,omitempty"`
	Total   int          `json:"total,omitempty"`
	Moved   moves        `json:"moved,omitempty"`
	// Field is the field to select, and Fresh says that it wants a name.
	Field string `json:"field,omitempty"`
	Fresh bool   `json:"fresh,omitempty"`
	// Line is the line of the comparison to select.
	Line   *int    `json:"line,omitempty"`
	Offers []offer `json:"offers,omitempty"`
}

func (r *reply) say(format string, args ...any) {
	r.Message = strings.TrimSpace(r.Message + " " + fmt.Sprintf(format, args...))
}

func (r *reply) doubt(format string, args ...any) {
	r.Doubt = true
	r.say(format, args...)
}

// A change is an action under way: the draft that it builds, and its reply.
type change struct {
	*Session
	action
	ctx context.Context
	// outcome is that of the draft which it starts from.
	outcome *outcome
	next    draft
	intent  intent
	reply   reply
}

var errBroken = errors.New("the template has an error: mend it in the Template view, or undo")

// do carries out an action. After an error, which may be a question, nothing has changed.
func (s *Session) do(ctx context.Context, a action) (r reply, err error) {
	if a.Page < 0 || a.Page >= len(s.sheets) {
		return r, fmt.Errorf("there is no page %d", a.Page+1)
	}
	if err = s.askIfStale(a); err == nil {
		switch a.Op {
		case "undo":
			r, err = s.travel(ctx, -1)
		case "redo":
			r, err = s.travel(ctx, 1)
		case "save":
			r, err = s.save(ctx, a)
		default:
			r, err = s.apply(ctx, a)
		}
	}
	offers := r.Offers
	if q, ok := errors.AsType[*question](err); ok {
		offers = q.Offers
	}
	for i := range offers {
		if o := &offers[i].Action; err != nil || o.Amend || o.Op == "undo" {
			o.Revision = s.revision // it makes sense only in this state
		}
	}
	return r, err
}

// apply is where the studio's one rule holds: an action says which cells it
// changed, and asks before it changes any that it did not mean to.
func (s *Session) apply(ctx context.Context, a action) (r reply, err error) {
	base := s.at
	if a.Amend && base > 0 && (a.Op != "text" || s.isTyping()) {
		base--
	}
	c := &change{Session: s, action: a, ctx: ctx, next: s.history[base]}
	step := c.step()
	switch {
	case step == nil:
		return r, fmt.Errorf("there is no action %q", a.Op)
	case c.next.text != c.next.sound && !slices.Contains([]string{"text", "load", "compare"}, a.Op):
		return r, errBroken
	}
	if c.outcome, err = s.run(ctx, c.next.sound); err != nil {
		return r, err
	}
	c.next.label, c.next.moved, c.next.taught = "", nil, maps.Clone(c.next.taught)
	if err := cmp.Or(step(), ctx.Err()); err != nil || c.next.label == "" {
		return c.reply, err
	}
	after, err := s.run(ctx, c.next.text)
	switch {
	case err == nil:
		c.next.sound = c.next.text
	case ctx.Err() != nil:
		return r, ctx.Err()
	case !c.intent.everything:
		return r, fmt.Errorf("that would break the template: %s", diagnose(err).Message)
	default: // typed text is kept, even with an error in it
		after, c.next.sound = s.outcome, s.outcome.text
	}
	e := effectOf(c.outcome, after, c.intent.moved)
	if harm := c.intent.harm(e, c.outcome); harm.size() > 0 && !a.Force {
		return r, c.askAbout(harm)
	}
	c.commit(base, after, e)
	if a.As == "aside" {
		return s.travel(ctx, -1)
	}
	return c.reply, nil
}

// step returns the work of the action, which labels the draft if it changes it.
func (c *change) step() func() error {
	return map[string]func() error{
		"text": c.write, "load": c.load, "guess": c.guessAgain,
		"point": c.point, "absent": c.absent, "widen": c.widen, "drop": c.dropItem,
		"rename": c.rename, "retype": c.retype, "delete": c.remove, "keep": c.keepOnly,
		"relax": c.relax, "loosen": c.loosen, "repair": c.repair, "products": c.adoptProducts,
		"list": c.chooseList, "find": c.findByName, "datum": c.addDatum, "paginate": c.paginate, "details": c.openRows,
		"compare": c.compare, "move": c.moveEdge, "split": c.split, "section": c.useSection, "unuse": c.dropSection,
	}[c.Op]
}

func (c *change) commit(base int, after *outcome, e effect) {
	c.next.moved = c.intent.moved
	c.next.forgetWhatChanged(c.outcome, after, c.intent)
	c.at = base
	c.push(c.next)
	c.arrive(c.next.label, after, e, c.intent.moved, &c.reply)
	if c.Op == "compare" {
		c.reply = reply{}
		return
	}
	c.tellFailures(after)
	c.reply.Offers = append(c.reply.Offers, offer{"Undo", action{Op: "undo"}})
}

// tellFailures keeps a step from passing for a success on pages that give no record.
func (c *change) tellFailures(after *outcome) {
	failures, isHere := after.failures(), after.failed[c.Page] && c.reply.Field != ""
	hasSpread := failures > c.outcome.failures() && c.outcome.program != nil && c.Op != "text"
	if !isHere && !hasSpread {
		return
	}
	c.reply.doubt("The template fails on %d of %s.", failures, count(len(c.sheets), "page"))
	if 2*failures > len(c.sheets) {
		c.reply.Offers = append(c.reply.Offers, repairOffer)
	}
	if isHere && slices.ContainsFunc(after.units, func(u *unit) bool { return u.blocks[c.Page] }) {
		c.reply.say("This one lacks a part that the template requires.")
		c.reply.Offers = append(c.reply.Offers, offer{"Make it optional", action{Op: "relax", Page: c.Page}})
	}
}

// arrive makes an outcome the current one, and tells what that changed.
func (s *Session) arrive(step string, o *outcome, e effect, moved moves, r *reply) {
	s.outcome, s.changed, s.lastStep = o, e.cells, step
	s.revision++
	for path, colour := range maps.Clone(s.colours) {
		s.colours[moved.follow(path)] = colour
	}
	r.Changes, r.Total, r.Moved = listed(e.cells), len(e.cells), moved
	if len(e.cells) == 0 {
		r.say("No cell changed.")
	} else {
		r.say("That %s.", s.describe(e.cells, [3]string{"changed", "filled", "removed"}))
	}
}

// travel undoes or redoes one step.
func (s *Session) travel(ctx context.Context, by int) (r reply, err error) {
	to := s.at + by
	if to < 0 {
		return r, errors.New("there is nothing to undo")
	} else if to >= len(s.history) {
		return r, errors.New("there is nothing to redo")
	}
	o, err := s.run(ctx, s.history[to].sound)
	if err != nil {
		return r, err
	}
	step := s.history[max(to, s.at)]
	moved, verb, done := step.moved, "redo", "Redone"
	if by < 0 {
		moved, verb, done = moves{}, "undo", "Undone"
		for from, to := range step.moved {
			moved[to] = from
		}
	}
	r.say("%s: %s.", done, step.label)
	s.at = to
	s.arrive(verb+" “"+step.label+"”", o, effectOf(s.outcome, o, moved), moved, &r)
	return r, nil
}

const typingLabel = "edit the template"

// isTyping reports whether more typing would go on with the current step.
func (s *Session) isTyping() bool {
	return s.at == len(s.history)-1 && s.lastStep == typingLabel
}

// write takes typed text.
func (c *change) write() error {
	if text := cleanText(c.Text); text != c.draft().text {
		c.next.label, c.next.text, c.intent.everything = typingLabel, text, true
	}
	return nil
}

// cleanText does what the parser does first, so that its offsets fit the text.
func cleanText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(text, "\ufeff"))
}

func (c *change) guessAgain() error {
	text, err := c.extract(c.ctx, induce.Options{})
	if err != nil {
		return err
	}
	o, err := c.run(c.ctx, text)
	if err != nil {
		return err
	}
	c.next.label, c.next.text, c.next.guessed = "guess the fields", text, o.names()
	c.intent = intent{paths: c.next.guessed, allows: fillsGap}
	c.reply.say("Guessed %s.", count(len(o.shape), "field"))
	return nil
}
