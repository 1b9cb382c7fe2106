package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/websift/websift/internal/crawl"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/harvest"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// A list goes on to its next pages, and each row to a page of its own. The
// template says so in <sift:list>. The rows' pages have their own template,
// which a second Session edits, at details/ below this one.

// onward is what the template's <sift:list> says.
type onward struct {
	// Possible says that there is a list of rows, or such a directive already.
	Possible bool   `json:"possible"`
	Paginate bool   `json:"paginate"`
	Details  string `json:"details"`
	// IsOpen says that the details' studio is running.
	IsOpen bool `json:"isOpen"`
}

func (s *Session) onward() onward {
	list := s.outcome.template.List()
	o := onward{Paginate: list.Paginate, Details: list.Details, IsOpen: s.openDetails(list.Details) != nil}
	// A list that was guessed beside a page's own fields, such as a film's cast, is not what the page is for.
	rows := s.outcome.rowList()
	isMain := s.outcome.shape.ListName() != "" || rows != "" && !slices.Contains(s.draft().guessed, rows)
	o.Possible = o.Paginate || o.Details != "" || isMain && s.config.guess == ""
	return o
}

// rowList returns the list whose rows would be gathered, or "".
func (o *outcome) rowList() string {
	lists := slices.DeleteFunc(o.names(), func(name string) bool { return o.fields[name].Kind != record.Objects })
	if len(lists) == 1 {
		return lists[0]
	}
	return o.shape.ListName()
}

// editList changes the template's <sift:list>, which goes once it says nothing.
func (c *change) editList(edit func(*syntax.Node)) error {
	script := readScript(c.next.text)
	at := slices.IndexFunc(script.parts, func(p *part) bool { return p.node.Op == syntax.OpList })
	if at < 0 {
		at = 0
		script.insert(0, []*syntax.Node{{Op: syntax.OpList}})
	}
	list, rows := script.parts[at].node, c.outcome.rowList()
	edit(list)
	switch {
	case printNode(list) == printNode(&syntax.Node{Op: syntax.OpList}):
		script.parts = slices.Delete(script.parts, at, at+1)
	case c.As == "off":
	case rows == "":
		return errors.New("that needs one list with columns: choose it under Lists, and delete any others")
	case c.outcome.shape.ListName() == "":
		script.rename(rows, gatheredList)
		c.intent.moved = moves{rows: gatheredList}
		c.reply.say("Renamed %s to %s, the list whose rows are gathered.", rows, gatheredList)
	}
	c.next.text = script.String()
	return nil
}

// gatheredList is the name that marks a page's rows among its other fields.
const gatheredList = "items"

func (c *change) paginate() error {
	if err := c.editList(func(list *syntax.Node) { list.Paginate = c.As != "off" }); err != nil {
		return err
	}
	if c.As == "off" {
		c.next.label = "stop at this page"
		c.reply.say("The list ends on this page.")
		return nil
	}
	c.next.label = "go through the next pages"
	if _, next := layout.Of(c.sheets[c.Page].doc).NextPage(); next != "" {
		c.reply.say("The list goes on at %s.", shorten(next, longestCell))
	} else {
		c.reply.doubt("This page has no link to a next one; a button or scrolling needs --render.")
	}
	return nil
}

// openRows has the list open its rows' links, and starts the studio for those pages.
func (c *change) openRows() error {
	if c.As == "off" {
		c.next.label = "leave out the detail pages"
		c.reply.say("The rows' links are no longer opened.")
		return c.editList(func(list *syntax.Node) { list.Details, list.Link = "", "" })
	}
	was := c.outcome.template.List()
	name := cmp.Or(was.Details, harvest.DetailsFile(c.suggestedName()))
	if err := c.editList(func(list *syntax.Node) { list.Paginate, list.Details = true, "" }); err != nil {
		return err
	}
	found, err := c.learnDetails()
	if err != nil {
		return err
	}
	if c.openDetails(name) == nil {
		details, err := New(c.ctx, Config{Pages: found.Pages, Template: c.beside(name), guess: found.Template})
		if err != nil {
			return err
		}
		c.details.Store(details)
	}
	c.next.label, c.next.text, c.reply = "add the detail pages", c.outcome.text, reply{}
	c.reply.say("Each row gets the fields of the page at its %s, which are in %s.", found.Link, name)
	return c.editList(func(list *syntax.Node) { list.Details, list.Link = name, found.Link })
}

// learnDetails goes by the rows that the next draft gives.
func (c *change) learnDetails() (harvest.Details, error) {
	script := readScript(c.next.text)
	script.parts = slices.DeleteFunc(script.parts, func(p *part) bool { return p.node.Op == syntax.OpList })
	h, err := c.prepare(c.ctx, follow.Bundle{Root: rootFile, Files: map[string]string{rootFile: script.String()}}, nil)
	if err != nil {
		return harvest.Details{}, err
	}
	defer h.Close()
	return h.LearnDetails(c.ctx)
}

// beside returns the path of a file that the template names.
func (s *Session) beside(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(cmp.Or(s.file.path, filepath.Join(s.config.Folder, rootFile))), name)
}

// openDetails returns the session that edits the named template, or nil.
func (s *Session) openDetails(name string) *Session {
	if details := s.details.Load(); details != nil && details.config.Template == s.beside(name) {
		return details
	}
	return nil
}

// saveDetails comes before saving a template that names them.
func (s *Session) saveDetails(ctx context.Context) error {
	details := s.openDetails(s.outcome.template.List().Details)
	if details == nil {
		return nil
	}
	details.mu.Lock()
	defer details.mu.Unlock()
	if !details.pulse().Unsaved {
		return nil
	}
	if _, err := details.do(ctx, action{Op: "save"}); err != nil {
		return fmt.Errorf("save the detail pages' template in its own tab first: %s", err.Error())
	}
	return nil
}

const rootFile = "list" + extension

// bundle returns the template with that of the details, as they are being edited.
func (s *Session) bundle() (follow.Bundle, error) {
	name := s.outcome.template.List().Details
	bundle := follow.Bundle{Root: rootFile, Files: map[string]string{rootFile: s.outcome.text}}
	if name == "" {
		return bundle, nil
	}
	f, err := openFile(s.beside(name))
	if details := s.openDetails(name); details != nil {
		details.mu.Lock()
		defer details.mu.Unlock()
		f.text, err = details.draft().text, nil
	}
	bundle.Files[filepath.ToSlash(filepath.Clean(name))] = f.text
	return bundle, err
}

func (s *Session) prepare(ctx context.Context, bundle follow.Bundle, tell func(jobs.Notice)) (*harvest.Harvest, error) {
	if s.config.Gather == nil {
		return nil, errors.New("those pages must be fetched: start the studio with the list's address, such as https://example.com/jobs")
	}
	options := *s.config.Gather
	options.Settings.Template, options.Tell = &crawl.Template{Name: "list", Bundle: bundle}, tell
	return harvest.Prepare(ctx, options)
}

// exportGathered writes what match would for the list's address.
func (s *Session) exportGathered(ctx context.Context, w io.Writer, format string, bundle follow.Bundle) (r reply, err error) {
	var notices []string
	h, err := s.prepare(ctx, bundle, func(n jobs.Notice) {
		if r.Doubt = r.Doubt || n.Level != jobs.Detail; n.Text != "" {
			notices = append(notices, n.String())
		}
	})
	if err != nil {
		return r, err
	}
	defer h.Close()
	out, err := output.Records(w, format, h.Shape(), output.Options{})
	if err != nil {
		return r, err
	}
	if err := h.Run(ctx); err != nil {
		return r, errors.Join(err, out.Close())
	}
	rows := 0
	for row, err := range h.Rows(ctx) {
		if rows++; err == nil {
			err = out.Write(output.Row(row))
		}
		if err != nil {
			return r, errors.Join(err, out.Close())
		}
	}
	r.say("It has %s. %s", count(rows, "row"), enumerate(notices))
	return r, out.Close()
}
