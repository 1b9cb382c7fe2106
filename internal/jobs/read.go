package jobs

import (
	"context"
	"errors"

	"github.com/websift/websift/internal/content"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// ReadOptions say how Read gives a page.
type ReadOptions struct {
	// Plain gives paragraphs without Markdown's marks, addresses and pictures.
	Plain bool
	// Data adds the page's embedded data.
	Data bool
}

// A Reading is what one page says. What is unknown is "".
type Reading struct {
	Source, Title, Author string
	// Date is the day of publication, as 2006-01-02.
	Date, Language string
	// Text is the main content, and Next the next page of the same list, thread or article.
	Text, Next string
	// Data is nil unless it was asked for.
	Data *embedded.Value
}

// Shape returns the columns of a Reading's Object.
func (o ReadOptions) Shape() record.Shape {
	shape := record.Shape{{Name: "source"}, {Name: "title"}, {Name: "author"}, {Name: "date", Type: record.Date},
		{Name: "language"}, {Name: "text", Type: record.Markdown}, {Name: "next", Type: record.URL}}
	if o.Data {
		shape = append(shape, record.Column{Name: "data"})
	}
	return shape
}

// Object returns a reading as it is written, with null for what is unknown.
func (r Reading) Object() record.Object {
	values := []any{orNull(r.Source), orNull(r.Title), orNull(r.Author), orNull(r.Date), orNull(r.Language), orNull(r.Text), orNull(r.Next), r.Data}
	var object record.Object
	for i, column := range (ReadOptions{Data: r.Data != nil}).Shape() {
		object.Set(column.Name, values[i])
	}
	return object
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Pages wait in batches, in which those of one site show what they all repeat.
const (
	readBatchPages = 32
	readBatchBytes = 16 << 20
)

// Read gives each page's main text and byline, in input order. A page with no text is a Miss.
func Read(ctx context.Context, in *Input, options ReadOptions, emit func(Reading) error) error {
	type read struct {
		source string
		kind   page.Kind
		view   *layout.Page
		*content.Reading
	}
	var batch []read
	var repeats content.Repeats
	size := 0
	flush := func() error {
		for _, r := range batch {
			repeats.Drop(r.Reading)
			reading := Reading{r.source, r.Title, r.Author, r.Date, r.Language, r.Text(options.Plain), r.Next, nil}
			if options.Data {
				reading.Data = r.view.Data().Root()
				for _, warning := range r.view.Data().Warnings() {
					in.tellf(Warning, r.source, "%s", warning)
				}
			}
			if reading.Text == "" {
				in.tellOfNoText(r.source, r.kind, reading.Data)
			}
			if err := errors.Join(ctx.Err(), emit(reading)); err != nil {
				return err
			}
		}
		repeats.Forget()
		batch, size = nil, 0
		return nil
	}
	err := Each(ctx, in, func(p page.Page) (read, error) {
		view := layout.Read(p)
		return read{p.Source, p.Kind, view, content.Read(view)}, nil
	}, func(p page.Page, r read) error {
		repeats.Add(r.Reading)
		if batch, size = append(batch, r), size+len(p.HTML); len(batch) < readBatchPages && size < readBatchBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func (in *Input) tellOfNoText(source string, kind page.Kind, data *embedded.Value) {
	n := Notice{Level: Miss, Source: source, Text: "the page has no content to read", Advice: "one that scripts draw needs --render"}
	if kind == page.JSON {
		n.Text, n.Advice = "this is JSON, with no content to read", "--data gives it, and extract makes a table of it"
	}
	if data.Len() > 0 && kind == page.JSON {
		return
	}
	in.tell(n)
}
