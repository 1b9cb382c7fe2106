package studio

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/record"
)

func (c *change) field() (field, error) {
	f, ok := c.outcome.fields[c.Path]
	if !ok {
		return f, fmt.Errorf("there is no field %q", c.Path)
	}
	return f, nil
}

// fieldName returns typed text as a name.
func fieldName(text string) (string, error) {
	name := strings.Join(strings.Fields(text), "_")
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !lexicon.IsWordRune(r) && r != '_' && r != '-' }) {
		return "", fmt.Errorf("“%s” cannot be a name, which is made of letters, digits, _ and -", shorten(text, longestQuote))
	}
	return name, nil
}

func (c *change) rename() error {
	f, err := c.field()
	if err != nil {
		return err
	}
	name, err := fieldName(c.Text)
	if err != nil {
		return err
	}
	path := strings.TrimSuffix(c.Path, f.Name) + name
	if path == c.Path {
		return nil
	}
	if _, taken := c.outcome.fields[path]; taken {
		return fmt.Errorf("there is a field %s already", path)
	}
	script := readScript(c.next.text)
	script.rename(c.Path, name)
	c.next.label, c.next.text, c.intent.moved = "rename "+c.Path, script.String(), moves{c.Path: path}
	if known, ok := c.next.taught[c.Path]; ok {
		c.next.taught[path] = known
	}
	c.reply.say("Renamed %s to %s.", c.Path, name)
	return nil
}

func (c *change) retype() error {
	column, err := c.field()
	if err != nil {
		return err
	}
	if !isLeaf(column.Column) {
		return fmt.Errorf("the field %s holds other fields, and has no type of its own", c.Path)
	}
	script := readScript(c.next.text)
	for _, u := range usesIn(script.nodes(), "") {
		if u.path != c.Path {
			continue
		}
		if len(u.binding.Names()) > 1 {
			return fmt.Errorf("the field %s shares its expression, and so its type, with other fields: change it in the Template view", c.Path)
		}
		u.binding.Type, u.binding.Format = c.Text, strings.TrimSpace(c.Format)
		// An attribute that holds an address is a url unless it is told otherwise.
		if c.Text == record.Text.String() && u.binding.Attr == "" {
			u.binding.Type = ""
		}
	}
	c.next.label, c.next.text, c.intent.paths = "change the type of "+c.Path, script.String(), []string{c.Path}
	c.reply.say("Gave %s the type %s.", c.Path, c.Text)
	if o, err := c.run(c.ctx, c.next.text); err == nil {
		if lost := c.outcome.valueCount(c.Path) - o.valueCount(c.Path); lost > 0 {
			c.reply.doubt("%s cannot be read so.", count(lost, "value"))
		}
	}
	return nil
}

func isLeaf(c record.Column) bool { return c.Kind != record.Objects && c.Kind != record.Keyed }

func (c *change) remove() error {
	if len(c.Paths) == 0 {
		return errors.New("there is no field to delete")
	}
	for _, c.Path = range c.Paths {
		if _, err := c.field(); err != nil {
			return err
		}
	}
	script := readScript(c.next.text)
	script.remove(c.Paths...)
	what := c.Paths[0]
	if len(c.Paths) > 1 {
		what = count(len(c.Paths), "field")
	}
	c.next.label, c.next.text, c.intent.paths = "delete "+what, script.String(), c.Paths
	c.reply.say("Deleted %s.", what)
	return nil
}

// keepOnly deletes all fields but the given ones, and those in and around them.
func (c *change) keepOnly() error {
	var unwanted []string
	walkShape(c.outcome.shape, "", func(path string, _ record.Column) {
		holdsWanted := slices.ContainsFunc(c.Paths, func(wanted string) bool { return under(wanted, []string{path}) })
		if !holdsWanted && !under(path, c.Paths) && !under(path, unwanted) {
			unwanted = append(unwanted, path)
		}
	})
	c.Paths, c.next.guessed = unwanted, nil
	return c.remove()
}

// unused numbers a name if a field at prefix+name exists.
func (o *outcome) unused(prefix, name string) string {
	for n, candidate := 2, name; ; n++ {
		if _, taken := o.fields[prefix+candidate]; !taken {
			return candidate
		}
		candidate = name + "_" + strconv.Itoa(n)
	}
}
