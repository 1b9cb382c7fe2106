package ask

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

func (w want) binding() syntax.Binding { return syntax.Binding{Type: w.Type} }

// value returns field n of a page of the layout, or nil. It is a list if there
// are several. An error says why a value does not have the wanted type.
func (c *Choice) value(r *Reading, n int) (any, error) {
	found := c.clueOn(r, n)
	if found == nil {
		return nil, nil
	}
	var values []any
	for _, text := range found.texts {
		value, err := c.q.wants[n].convert(strings.ReplaceAll(text, "\u00ad", ""), record.Context{Language: r.Language(), URL: r.Base()})
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if !c.IsList(n) && len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}

// teach returns the segments that give field n on the pages that it was chosen
// on. They are nil if no rule gives nearly all of its values.
func (c *Choice) teach(ctx context.Context, pages []*Reading, lessons []*learn.Page, n int) []*syntax.Node {
	const firstExamples, rounds = 3, 2
	w := c.q.wants[n]
	var examples []record.Record
	var best []*syntax.Node
	wrong := slices.DeleteFunc(indexes(len(pages)), func(i int) bool { return c.clueOn(pages[i], n) == nil })
	fewest := len(wrong)/10 + 1
	for round := 0; round < rounds && len(wrong) > 0; round++ {
		for k := range min(len(wrong), firstExamples) {
			i := wrong[k*len(wrong)/min(len(wrong), firstExamples)]
			examples = append(examples, record.Record{Source: lessons[i].Source, Fields: record.Object{{Name: w.Name, Value: c.example(pages[i], n)}}})
		}
		learned, err := learn.Field(ctx, w.Name, lessons, examples, learn.Options{Keep: map[string]syntax.Binding{w.Name: w.binding()}, Gapless: true})
		if err != nil || learned.Segments == nil {
			break
		}
		if wrong = c.missedBy(learned.Segments, pages, n); len(wrong) < fewest {
			best, fewest = learned.Segments, len(wrong)
		}
	}
	return best
}

func lessonsOf(pages []*Reading) (lessons []*learn.Page) {
	for i, r := range pages {
		lessons = append(lessons, learn.NewPage(strconv.Itoa(i), r.URL(), r.Doc))
	}
	return lessons
}

func indexes(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func (c *Choice) example(r *Reading, n int) any {
	found := c.clueOn(r, n)
	if found == nil {
		return nil
	}
	var items []any
	for i, text := range found.texts {
		if found.spots != nil && gist([]string{r.Doc.Visible(found.spots[i].From, found.spots[i].To)}) == gist([]string{text}) || found.spots != nil && found.spots[i].Text != "" {
			items = append(items, found.spots[i])
		} else {
			items = append(items, text)
		}
	}
	if c.IsList(n) {
		return items
	}
	return items[0]
}

// missedBy returns the pages on which segments give another value than the clues do.
func (c *Choice) missedBy(segments []*syntax.Node, pages []*Reading, n int) (missed []int) {
	program, err := match.Compile(&syntax.Template{Nodes: segments}, match.Limits{})
	if err != nil {
		return indexes(len(pages))
	}
	spell := func(value any) string { return gist([]string{string(record.AppendJSON(nil, value))}) }
	for i, r := range pages {
		var got any
		if result, _ := program.Match(r.Doc, match.Options{URL: r.URL()}); result.Matches != nil {
			got = result.Matches[0].Fields[0].Value
		}
		if want, _ := c.value(r, n); spell(got) != spell(want) && (!record.Absent(got) || want != nil) {
			missed = append(missed, i)
		}
	}
	return missed
}
