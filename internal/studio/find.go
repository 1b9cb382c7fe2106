package studio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/learn/induce"
	"github.com/websift/websift/internal/learn/pointing"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// Three ways to a field without a click on it: among the pages' lists, by its
// name, and in the embedded data.

// A choice is one of several things that an action could add.
type choice struct {
	Title  string `json:"title"`
	Size   string `json:"size"`
	Sample string `json:"sample"`
	Action action `json:"action"`
}

// choices are the first of Total.
type choices struct {
	Choices []choice `json:"choices"`
	Total   int      `json:"total"`
}

// lists returns what extract --lists shows.
func (s *Session) lists(ctx context.Context) (choices, error) {
	pages, err := s.shown().Sample(ctx, induce.SampleSize) // those that a choice is learned from
	if err != nil {
		return choices{}, err
	}
	lists, err := induce.Lists(ctx, pages, 0)
	all := choices{[]choice{}, len(lists)}
	for i, list := range lists {
		c := choice{Title: shorten(list.Heading, longestQuote), Size: count(list.Rows, "row"), Action: action{Op: "list", Item: i}}
		if c.Title == "" {
			c.Title = fmt.Sprintf("List %d", i+1)
		}
		for n, sample := range list.Sample {
			c.Sample += fmt.Sprintf(" · %s: %s", list.Columns[n], shorten(sample, longestQuote))
		}
		c.Sample = shorten(strings.TrimPrefix(c.Sample, " · "), longestCell)
		all.Choices = append(all.Choices, c)
	}
	return all, err
}

// extract returns the template that the command of that name would save.
func (s *Session) extract(ctx context.Context, options induce.Options) (string, error) {
	found, err := jobs.Extract(ctx, s.shown(), jobs.ExtractOptions{Options: options})
	if err != nil {
		return "", err
	}
	return found.Text(), nil
}

// chooseList takes one of the lists, in the place of those that were guessed.
func (c *change) chooseList() error {
	text, err := c.extract(c.ctx, induce.Options{List: strconv.Itoa(c.Item + 1)})
	if err != nil {
		return err
	}
	found := readScript(text)
	found.remove(slices.DeleteFunc(topLevel(found), func(name string) bool { return name == "items" })...)
	guessed := slices.DeleteFunc(slices.Clone(c.next.guessed), func(name string) bool { return c.outcome.fields[name].Kind != record.Objects })
	c.next.label = "add a list"
	c.reply.say("Made fields of the list.")
	if err := c.adopt(found.String(), guessed); err != nil {
		return err
	}
	c.intent.chosen = c.reply.Field
	return nil
}

// findByName adds what extract --fields finds for a name. A value that lies in
// the rows of a list becomes its column.
func (c *change) findByName() error {
	name, err := fieldName(c.Text)
	if err != nil {
		return err
	}
	if _, taken := c.outcome.fields[name]; taken {
		c.reply.Field = name
		return nil
	}
	text, err := c.extract(c.ctx, induce.Options{Fields: []induce.Wanted{{Name: name}}})
	if errors.Is(err, jobs.ErrNotLearned) {
		text = ""
	} else if err != nil {
		return err
	}
	o, err := c.run(c.ctx, text)
	if err != nil || !slices.ContainsFunc(o.units, func(u *unit) bool { return !u.isEmpty() }) {
		return fmt.Errorf("nothing on these pages seems to be “%s”: try another word, or click the value", name)
	}
	k := c.click()
	for _, f := range o.found(c.Page) {
		k.spot = f.spot
		if list, item := k.itemAround(); item >= 0 && f.path != name {
			return k.addColumn(list, item, name)
		}
	}
	c.next.label = "find " + name
	c.reply.say("Found %s.", name)
	return c.adopt(text, nil)
}

// data returns the values of a page's embedded data whose path or text has all of some words.
func (s *Session) data(page int, query string) choices {
	const most = 300
	all, words := choices{Choices: []choice{}}, strings.Fields(strings.ToLower(query))
	for i, d := range pointing.Data(layout.Of(s.sheets[page].doc)) {
		c := choice{Title: d.Path(), Sample: shorten(d.Sample, longestCell), Action: action{Op: "datum", Page: page, Item: i}}
		text := strings.ToLower(c.Title + " " + d.Sample)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		if d.Rows != nil {
			c.Size = count(d.Count, "row")
		} else if d.IsList {
			c.Size = count(d.Count, "item")
		}
		if all.Total++; all.Total <= most {
			all.Choices = append(all.Choices, c)
		}
	}
	return all
}

// addDatum binds a value of the embedded data. Columns of one array share their rows.
func (c *change) addDatum() error {
	data := pointing.Data(layout.Of(c.sheets[c.Page].doc))
	if c.Item < 0 || c.Item >= len(data) {
		return errors.New("the page's data has no such value")
	}
	d, script := data[c.Item], readScript(c.next.text).segmented()
	uses := usesIn(script.nodes(), "")
	at := slices.IndexFunc(uses, func(u use) bool { return d.Rows != nil && isNamedRepeat(u.node) && u.node.Path == d.Rows.String() })
	path := c.outcome.unused("", d.Name())
	switch {
	case at >= 0:
		name := c.outcome.unused(uses[at].path+".", d.Name())
		path, uses[at].node.Body = uses[at].path+"."+name, append(uses[at].node.Body, d.Node(name))
	case d.Rows != nil:
		list := c.outcome.unused("", d.RowsName())
		path = list + "." + d.Name()
		script.insert(len(script.parts), []*syntax.Node{syntax.Segment(syntax.EachAt(list, d.Rows.String(), d.Node(d.Name())))})
	default:
		script.insert(len(script.parts), []*syntax.Node{syntax.Segment(d.Node(path))})
	}
	c.next.label, c.next.text, c.intent.paths = "add "+path, script.String(), []string{path}
	c.reply = reply{Field: path, Fresh: true, Message: "Added " + path + "."}
	if o, err := c.run(c.ctx, c.next.text); err == nil {
		c.guessType(o, path)
	}
	return nil
}
