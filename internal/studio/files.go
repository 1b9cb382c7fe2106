package studio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/userfile"
)

const extension = ".sift"

// A file is a template on disk, as the studio last saw it.
type file struct{ path, text string }

// openFile reads a template, which need not exist yet.
func openFile(path string) (file, error) {
	if path == "" {
		return file{}, nil
	}
	text, err := userfile.Text(path)
	if errors.Is(err, fs.ErrNotExist) {
		// Better to hear of a missing folder now than after the work is done.
		if _, err = os.Stat(filepath.Dir(path)); err != nil {
			err = fmt.Errorf("%s could not be saved: %w", path, err)
		}
	}
	return file{path, cleanText(text)}, err
}

// A conflict is a save that would overwrite text which the user has not seen.
type conflict struct{ error }

// save writes the template to its file. If it has none, name is one in the
// session's folder.
func (s *Session) save(name string, overwrite bool) error {
	d, target := s.draft(), s.file
	switch {
	case d.text != d.sound:
		return errBroken
	case s.outcome.program == nil:
		return errors.New("the template is empty: click a value first")
	case target.path == "":
		name = strings.TrimSuffix(strings.TrimSpace(name), extension)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, ".") {
			return errors.New("give a plain file name, without a folder; to save elsewhere, start the studio with --template")
		}
		target.path = filepath.Join(s.config.Folder, name+extension)
	}
	if onDisk, err := openFile(target.path); !overwrite && (err != nil || onDisk.text != target.text && onDisk.text != "") {
		if s.file.path == "" {
			return conflict{fmt.Errorf("%s exists already", target.path)}
		}
		return conflict{fmt.Errorf("%s has been changed by another program", target.path)}
	}
	if err := output.WriteFile(target.path, []byte(d.text)); err != nil {
		return err
	}
	s.file = file{target.path, d.text}
	return nil
}

// Unsaved returns the template if the user has changed it and not saved it.
func (s *Session) Unsaved() (text string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text = s.draft().text
	return text, text != s.opening && text != s.file.text && strings.TrimSpace(text) != ""
}

// suggestedName is for the template and for exports, and has no extension.
func (s *Session) suggestedName() string {
	if s.file.path != "" {
		return strings.TrimSuffix(filepath.Base(s.file.path), extension)
	}
	if name := slug(filepath.Base(s.sharedFolder())); name != "" {
		return name
	}
	return "template"
}

// eachPage visits all the inputs, also those beyond the sample on show.
func (s *Session) eachPage(ctx context.Context, visit func(page.Page) error) error {
	if s.config.Rest != nil {
		return s.config.Rest(ctx, visit)
	}
	for _, p := range s.config.Pages {
		if err := visit(p); err != nil {
			return err
		}
	}
	return nil
}

// exportable returns the program whose records may be exported.
func (s *Session) exportable() (*match.Program, error) {
	if d := s.draft(); d.text != d.sound {
		return nil, errBroken
	}
	for _, u := range usesIn(s.outcome.template.Nodes, "") {
		if u.binding.Follow != "" {
			return nil, fmt.Errorf("%s follows a link, and the studio fetches nothing: save the template and run websift match", u.path)
		}
	}
	if len(s.outcome.shape) == 0 {
		return nil, errors.New("there is no field to export: click a value first")
	}
	return s.outcome.program, nil
}

// exportRecords writes what match would.
func (s *Session) exportRecords(ctx context.Context, w io.Writer, format string, program *match.Program) error {
	out, err := output.Records(w, format, program.Shape(), output.Options{})
	if err != nil {
		return err
	}
	err = s.eachPage(ctx, func(p page.Page) error {
		doc := element.Scan(p.HTML)
		defer doc.Release()
		result, err := program.Match(doc, match.Options{URL: p.URL})
		if err != nil {
			return fmt.Errorf("%s: %w", p.Source, err)
		}
		if len(result.Matches) == 0 {
			return nil
		}
		return out.Write(output.Row(record.Record{Source: p.Source, Fields: result.Matches[0].Fields}))
	})
	return errors.Join(err, out.Close())
}

// exportProducts writes what the products command would.
func (s *Session) exportProducts(ctx context.Context, w io.Writer, format string) error {
	out, err := output.Objects(w, format, product.Shape, output.Options{})
	if err != nil {
		return err
	}
	write := func(results []product.Result) error {
		for _, result := range results {
			for _, item := range result.Items {
				if err := out.Write(item.Object()); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var batch product.Batch
	err = s.eachPage(ctx, func(p page.Page) error {
		if reading, err := batch.Read(p); err == nil {
			return write(batch.Add(reading))
		}
		return nil // it has no products, and its view says why
	})
	return errors.Join(err, write(batch.Flush()), out.Close())
}
