package studio

import (
	"errors"
	"slices"

	"github.com/websift/websift/internal/syntax"
)

// adopt adds the fields of a template that a finder has made, in the place of
// some guessed ones. Those stay if the action asks for it "beside" them.
func (c *change) adopt(template string, guessed []string) error {
	if c.As == "beside" {
		guessed = nil
	}
	script := readScript(c.next.text)
	script.remove(guessed...)
	rest, err := c.run(c.ctx, script.String())
	if err != nil {
		return err
	}
	found := readScript(template)
	for _, name := range topLevel(found) {
		if unused := rest.unused("", name); unused != name {
			found.rename(name, unused)
		}
	}
	names := topLevel(found)
	if len(names) == 0 {
		return errors.New("no field could be learned from that")
	}
	if c.next.text = found.String(); rest.program != nil {
		script = script.segmented()
		script.join(found.segmented())
		c.next.text = script.String()
	}
	c.intent.paths, c.reply.Field = slices.Concat(guessed, names), names[0]
	if len(guessed) > 0 {
		beside := c.action
		beside.As, beside.Amend = "beside", true
		c.reply.say("They replace %s.", count(len(guessed), "guessed field"))
		c.reply.Offers = append(c.reply.Offers, offer{"Keep those too", beside})
	}
	return nil
}

func topLevel(s *script) (names []string) {
	for _, u := range usesIn(s.nodes(), "") {
		if u.path == u.name && !slices.Contains(names, u.name) {
			names = append(names, u.name)
		}
	}
	return names
}

// join appends another script's segments, and takes the directives that it needs.
func (s *script) join(other *script) {
	for _, n := range other.nodes() {
		at := slices.IndexFunc(s.parts, func(p *part) bool { return p.node.Op == n.Op })
		switch {
		case !n.Op.IsDirective():
			n.Required = false // the other fields do not depend on it
			s.insert(len(s.parts), []*syntax.Node{n})
		case at < 0:
			s.insert(0, []*syntax.Node{n})
		default:
			own := s.parts[at].node
			own.Tags = append(own.Tags, slices.DeleteFunc(n.Tags, func(tag string) bool { return slices.Contains(own.Tags, tag) })...)
		}
	}
}
