package studio

import (
	"fmt"
	"slices"
	"strings"
)

// An intent is what an action means to touch. All else must stay as it is,
// unless the user agrees.
type intent struct {
	// everything is meant by typing a template, or loading one.
	everything bool
	// paths names the fields, as they are called afterwards.
	paths []string
	// allows says which changes to their cells are meant. With nil all are, and
	// so is deleting them.
	allows func(cellChange) bool
	moved  moves
	// chosen names a list that gives way to the next one chosen, as a guessed one does.
	chosen string
}

func fillsGap(c cellChange) bool { return c.Was == "" }

func leavesValue(c cellChange) bool { return c.Now != "" }

// harm returns the part of an effect that was not meant.
func (i intent) harm(e effect, before *outcome) (harm effect) {
	if i.everything {
		return harm
	}
	for _, c := range e.cells {
		isNamed := under(c.Path, i.paths)
		if !before.failed[c.Page] && (!isNamed || i.allows != nil && !i.allows(c)) {
			harm.cells = append(harm.cells, c)
		}
	}
	harm.deleted = slices.DeleteFunc(slices.Clone(e.deleted), func(path string) bool { return i.allows == nil && under(path, i.paths) })
	return harm
}

func (e effect) size() int { return len(e.cells) + len(e.deleted) }

// A question is an action that has not been done, since the user must choose.
type question struct {
	Message string `json:"error"`
	// Changes are the first of the Total cells that it is about.
	Changes []cellChange `json:"changes,omitempty"`
	Total   int          `json:"total,omitempty"`
	Offers  []offer      `json:"offers"`
}

func (q *question) Error() string { return q.Message }

// insisting returns the action as one that the user has confirmed.
func (a action) insisting(label string) []offer {
	a.Force = true
	return []offer{{label, a}}
}

func (c *change) askAbout(harm effect) *question {
	var parts []string
	if harm.deleted != nil {
		parts = append(parts, "delete "+enumerate(harm.deleted))
	}
	if harm.cells != nil {
		parts = append(parts, c.describe(harm.cells, [3]string{"change", "fill", "remove"}))
	}
	message := fmt.Sprintf("To %s would also %s.", c.next.label, strings.Join(parts, ", and "))
	offers := c.insisting("Change these too")
	for _, o := range c.reply.Offers {
		if o.Action.Spread {
			o.Action.Amend = c.Amend // nothing has been done that it could replace
			offers = append(offers, o)
		}
	}
	return &question{message, listed(harm.cells), len(harm.cells), offers}
}

// askIfStale keeps a window from acting on a template that it has not seen.
func (s *Session) askIfStale(a action) error {
	if a.Revision == 0 || a.Revision == s.revision {
		return nil
	}
	q := &question{Message: fmt.Sprintf("The template was changed in another window, last to %s.", s.lastStep)}
	a.Amend, a.Force = false, false
	switch a.Op {
	case "text":
		aside := a
		aside.As = "aside"
		q.Message += " What you typed here lacks that change. Whichever you keep, undo or redo brings the other back."
		q.Offers = []offer{{"Keep the other window's", aside}, {"Keep mine", a}}
	case "undo":
		q.Offers = []offer{{"Undo: " + s.draft().label, a}}
	default:
		q.Message += " This window now shows that."
		q.Offers = []offer{{"Go on", a}}
	}
	return q
}
