package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/userfile"
)

// A call is one run of a tool.
type call struct {
	*server
	*result
}

// input opens the pages that the caller names.
func (c *call) input(args pageArgs) (*jobs.Input, error) {
	if len(args.Inputs) == 0 {
		return nil, errors.New(`"inputs" must name at least one URL, file or folder`)
	}
	inputs := &page.Inputs{BaseURL: args.BaseURL, Allow: c.roots.allow, Fetch: c.fetchPage, Warn: c.warn}
	if args.BaseURL != "" && !page.IsURL(args.BaseURL) {
		return nil, errors.New(`"base-url" must begin with http:// or https://`)
	}
	for _, name := range args.Inputs {
		if !page.IsURL(name) {
			var err error
			if name, err = c.roots.find(name); err != nil {
				return nil, err
			}
		}
		inputs.Names = append(inputs.Names, name)
	}
	return &jobs.Input{Inputs: inputs, Tell: c.tell}, nil
}

func (c *call) fetchPage(ctx context.Context, url string) (page.Page, error) {
	response, err := c.client.Get(ctx, fetch.Typed(url))
	if err != nil {
		return page.Page{}, fetch.WithoutAddress(err, url)
	}
	p, err := response.Page()
	p.Source = fetch.Redact(url)
	return p, err
}

// templates takes a saved template's name, or a template's text.
func (c *call) templates(given string) (*follow.Templates, error) {
	root, read := withEnding(given), c.roots.readTemplate
	if strings.Contains(given, "<") {
		root, read = "template", func(name string) (string, error) {
			if name == "template" {
				return given, nil
			}
			return c.roots.readTemplate(name)
		}
	}
	templates, err := follow.Load(root, match.Limits{}, read)
	if err == nil {
		for _, warning := range templates.Warnings {
			c.warn(warning.Error())
		}
	}
	return templates, err
}

func (c *call) follower(ctx context.Context, templates *follow.Templates) func(page.Page, record.Object, func(string)) record.Object {
	if !templates.Follows() {
		return nil
	}
	return jobs.Following(ctx, follow.New(templates, follow.DefaultDepth), func(p page.Page) page.Links {
		return c.client.Links(func(url string) fetch.Request { return fetch.SavedLink(p.URL, url) })
	})
}

// records reads those in a file under the roots, or those given as JSON.
func (c *call) records(given any) (records []record.Record, file string, err error) {
	switch given := given.(type) {
	case nil:
		return nil, "", nil
	case string:
		if file, err = c.roots.find(given); err == nil {
			records, err = userfile.Records(file)
		}
		return records, file, err
	}
	if values, ok := given.(map[string]any); ok && values["fields"] == nil && !c.namesPage(values["source"]) {
		given = map[string]any{"fields": values}
	}
	// A file is read in every shape that a person or a model may give records.
	folder, err := os.MkdirTemp("", "websift")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(folder)
	text, err := json.Marshal(given)
	if file = filepath.Join(folder, "records.json"); err == nil {
		err = os.WriteFile(file, text, 0o600)
	}
	if err == nil {
		records, err = userfile.Records(file)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s", strings.ReplaceAll(err.Error(), file, "the records"))
	}
	for i, r := range records {
		if path, err := c.roots.find(r.Source); err == nil && r.Source != "" {
			records[i].Source = path
		}
	}
	return records, "", nil
}

// namesPage tells a record's source from an example of a field that is called so.
func (c *call) namesPage(source any) bool {
	name, _ := source.(string)
	_, err := c.roots.find(name)
	return name != "" && (err == nil || page.IsURL(name))
}

func (c *call) past(template string, given any, all bool) (past jobs.Past, err error) {
	templates, err := c.templates(template)
	if err != nil {
		return past, err
	}
	past = jobs.Past{Program: templates.Root(), All: all}
	past.Records, past.File, err = c.records(given)
	return past, err
}

// addRecord adds a record as the commands print it.
func (c *call) addRecord(shape record.Shape, r record.Record, asRows bool) error {
	r.Source = c.roots.short(r.Source)
	if !asRows {
		return c.add(record.Object{{Name: "source", Value: r.Source}, {Name: "fields", Value: r.Fields}})
	}
	for _, row := range shape.SourcedRows(r) {
		if err := c.add(row); err != nil {
			return err
		}
	}
	return nil
}
