package studio

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/record"
)

func (c *change) field() (record.Column, error) {
	column, ok := c.outcome.column(c.Path)
	if !ok {
		return column, fmt.Errorf("there is no field %q", c.Path)
	}
	return column, nil
}

func (c *change) rename() error {
	column, err := c.field()
	if err != nil {
		return err
	}
	name := strings.Join(strings.Fields(c.Text), "_")
	path := strings.TrimSuffix(c.Path, column.Name) + name
	c.reply.Field = path
	_, taken := c.outcome.column(path)
	switch {
	case path == c.Path:
		return nil
	case name == "" || strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) && r != '_' && r != '-' }):
		return errors.New("a name is made of letters, digits, _ and -")
	case taken:
		return fmt.Errorf("there is a field %s already", path)
	}
	script := readScript(c.next.text)
	for _, u := range usesIn(script.nodes(), "") {
		if u.path == c.Path {
			renameBinding(u.binding, u.name, name)
		}
	}
	c.next.label, c.next.text = "rename "+c.Path, script.String()
	c.rewriteClicks(c.Path, name)
	for old, colour := range maps.Clone(c.colours) {
		if under(old, []string{c.Path}) {
			c.colours[path+old[len(c.Path):]] = colour
		}
	}
	return nil
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// rewriteClicks renames a field in the examples, or with "" takes it out.
func (c *change) rewriteClicks(path, name string) {
	root, rest, nested := strings.Cut(path, ".")
	examples, ok := c.next.clicks[root]
	delete(c.next.clicks, root)
	switch {
	case !ok:
	case nested:
		c.next.clicks[root] = map[int]any{}
		for page, example := range examples {
			c.next.clicks[root][page] = renamedIn(example, rest, name)
		}
	case name != "":
		c.next.clicks[name] = examples
	}
}

func renamedIn(example any, path, name string) any {
	rows, ok := example.([]any)
	if !ok {
		return example
	}
	first, rest, nested := strings.Cut(path, ".")
	renamed := make([]any, len(rows))
	for i, row := range rows {
		old, _ := row.(record.Object)
		var object record.Object
		for _, field := range old {
			if field.Name == first && nested {
				field.Value = renamedIn(field.Value, rest, name)
			} else if field.Name == first {
				field.Name = name
			}
			if field.Name != "" {
				object = append(object, field)
			}
		}
		renamed[i] = object
	}
	return renamed
}

func (c *change) retype() error {
	column, err := c.field()
	if err != nil {
		return err
	}
	if !isLeaf(column) {
		return fmt.Errorf("%s holds other fields, and has no type of its own", c.Path)
	}
	script := readScript(c.next.text)
	for _, u := range usesIn(script.nodes(), "") {
		if u.path != c.Path {
			continue
		}
		if len(u.binding.Names()) > 1 {
			return fmt.Errorf("%s shares its expression, and so its type, with other fields: change it in the Template view", c.Path)
		}
		u.binding.Type, u.binding.Format = c.Text, strings.TrimSpace(c.Format)
		// An attribute that holds an address is a url unless it is told otherwise.
		if c.Text == record.Text.String() && u.binding.Attr == "" {
			u.binding.Type = ""
		}
	}
	c.next.label, c.next.text, c.reply.Field = "change the type of "+c.Path, script.String(), c.Path
	if o, err := c.run(c.next.text); err == nil {
		if lost := c.outcome.pagesWith(c.Path) - o.pagesWith(c.Path); lost > 0 {
			c.reply.Message = fmt.Sprintf("On %s, %s cannot be read as %s and is now empty.", count(lost, "page"), c.Path, c.Text)
			c.reply.Doubt = true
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
		c.rewriteClicks(c.Path, "")
	}
	script := readScript(c.next.text)
	script.remove(c.Paths...)
	what := c.Paths[0]
	if len(c.Paths) > 1 {
		what = count(len(c.Paths), "field")
	}
	c.next.label, c.next.text = "delete "+what, script.String()
	c.reply = reply{Message: "Deleted " + what + ".", Offers: []offer{{"Undo", action{Op: "undo"}}}}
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
	c.Paths = unwanted
	return c.remove()
}

// relax lets the page match without the required segments that it lacks.
func (c *change) relax() error {
	if !c.outcome.failed(c.Page) {
		return errors.New("the page matches already")
	}
	script := readScript(c.next.text)
	for _, failure := range c.outcome.program.Explain(c.sheets[c.Page].doc) {
		for _, p := range script.parts {
			if failure.Segment != nil && p.node.Pos == failure.Segment.Pos {
				p.node.Required = false
			}
		}
	}
	c.next.label, c.next.text = "make segments optional", script.String()
	return nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
