package studio

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// An action is something that the user asks for. Op says which of the other
// fields count.
type action struct {
	Op   string `json:"op"`
	Page int    `json:"page"`
	// Path is the field to change, and Paths are several.
	Path  string   `json:"path,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Text is a template, a section's text, a name or a type.
	Text   string `json:"text,omitempty"`
	Format string `json:"format,omitempty"`
	// Amend makes the action take the place of the one before it.
	Amend bool `json:"amend,omitempty"`

	// Element is the tag or text that was clicked, and Last the end of a
	// selection that starts there. Part is the selected part of their text.
	Element int    `json:"element"`
	Last    int    `json:"last,omitempty"`
	Attr    string `json:"attr,omitempty"`
	Part    string `json:"part,omitempty"`
	// As settles what a click means: "value" of Path, "item" of Path, or a
	// "field" of its own. With "" that is guessed, and Path is the selected field.
	As   string `json:"as,omitempty"`
	Item int    `json:"item,omitempty"`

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
	// Field is the field to select, and Fresh says that it wants a name.
	Field string `json:"field,omitempty"`
	Fresh bool   `json:"fresh,omitempty"`
	// Line is the line of the comparison to select.
	Line   *int    `json:"line,omitempty"`
	Offers []offer `json:"offers,omitempty"`
}

// A change is an action under way: the draft that it builds, and its reply.
type change struct {
	*Session
	action
	next  draft
	reply reply
}

var errBroken = errors.New("the template has an error: mend it in the Template view, or undo")

// do carries out an action. After an error nothing has changed.
func (s *Session) do(a action) (r reply, err error) {
	switch {
	case a.Page < 0 || a.Page >= len(s.sheets):
		return r, fmt.Errorf("there is no page %d", a.Page+1)
	case a.Op == "undo":
		return reply{Message: "Undone: " + s.draft().label + "."}, s.moveTo(s.at - 1)
	case a.Op == "redo":
		err := s.moveTo(s.at + 1)
		return reply{Message: "Redone: " + s.draft().label + "."}, err
	case a.Op == "text":
		s.write(a.Text, a.Amend)
		return r, nil
	}
	if a.Amend {
		at, outcome := s.at, s.outcome
		if err := s.moveTo(at - 1); err != nil {
			return r, err
		}
		defer func() {
			if err != nil {
				s.at, s.outcome = at, outcome
			}
		}()
	}
	return s.apply(a)
}

func (s *Session) apply(a action) (reply, error) {
	c := &change{Session: s, action: a, next: s.draft()}
	step := c.step()
	switch {
	case step == nil:
		return reply{}, fmt.Errorf("there is no action %q", a.Op)
	case c.next.text != c.next.sound && a.Op != "compare":
		return reply{}, errBroken
	}
	c.next.label = ""
	c.next.clicks = map[string]map[int]any{}
	maps.Copy(c.next.clicks, s.draft().clicks)
	if err := step(); err != nil || c.next.label == "" {
		return c.reply, err
	}
	if c.next.text != s.draft().text {
		o, err := s.run(c.next.text)
		if err != nil {
			return reply{}, fmt.Errorf("that would break the template: %s", diagnose(err).Message)
		}
		s.outcome, c.next.sound = o, o.text
	}
	s.push(c.next)
	return c.reply, nil
}

// step returns the work of the action, which labels the draft if it changes it.
func (c *change) step() func() error {
	return map[string]func() error{
		"point": c.point, "absent": c.absent, "widen": c.widen, "drop": c.dropItem,
		"rename": c.rename, "retype": c.retype, "delete": c.remove, "keep": c.keepOnly,
		"relax": c.relax, "loosen": c.loosen, "guess": c.guessAgain, "products": c.adoptProducts,
		"compare": c.compare, "move": c.moveEdge, "split": c.split, "section": c.useSection, "unuse": c.dropSection,
	}[c.Op]
}

// write takes typed text, even with an error in it. A burst of typing is one
// step of the history.
func (s *Session) write(text string, continues bool) {
	const label = "edit the template"
	d := s.draft()
	if text = cleanText(text); text == d.text {
		return
	}
	if continues && d.label == label {
		s.at--
	}
	d.label, d.text = label, text
	if o, err := s.run(text); err == nil {
		// Where the text now gives other values, it overrules earlier clicks.
		d.clicks = maps.Clone(d.clicks)
		maps.DeleteFunc(d.clicks, func(name string, examples map[int]any) bool {
			for page := range examples {
				if !reflect.DeepEqual(s.outcome.value(page, name), o.value(page, name)) {
					return true
				}
			}
			return false
		})
		s.outcome, d.sound = o, text
	}
	s.push(d)
}

// cleanText does what the parser does first, so that its offsets fit the text.
func cleanText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(text, "\ufeff"))
}

func (c *change) guessAgain() error {
	text, err := c.guess()
	if err != nil {
		return err
	}
	c.next.label, c.next.text, c.next.clicks = "guess the fields", text, nil
	return nil
}
