package studio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/userfile"
)

const extension = ".sift"

// A file is a template on disk, as the studio last saw it.
type file struct {
	path, text string
	// mark and newline are the byte-order mark and the line ending that it is written with.
	mark, newline string
}

// openFile reads a template, which need not exist yet.
func openFile(path string) (file, error) {
	f := file{path: path, newline: "\n"}
	if path == "" {
		return f, nil
	}
	text, err := userfile.Text(path)
	if errors.Is(err, fs.ErrNotExist) {
		// Better to hear of a missing folder now than after the work is done.
		if _, err = os.Stat(filepath.Dir(path)); err != nil {
			err = fmt.Errorf("%s could not be saved: %w", path, err)
		}
	}
	f.text = cleanText(text)
	raw, _ := os.ReadFile(path) // any error has come up above
	if bytes.ContainsRune(raw, '\r') {
		f.newline = "\r\n"
	}
	if bytes.HasPrefix(raw, []byte("\ufeff")) {
		f.mark = "\ufeff"
	}
	return f, err
}

// isOutdated reports whether the disk holds a text that the studio has not seen.
func (f file) isOutdated() bool {
	now, err := openFile(f.path)
	return err != nil || now.text != f.text && now.text != ""
}

// save writes the template to its file. If it has none, the action names one in
// the session's folder.
func (s *Session) save(ctx context.Context, a action) (r reply, err error) {
	d, target := s.draft(), s.file
	switch {
	case d.text != d.sound:
		return r, errBroken
	case s.outcome.program == nil:
		return r, errors.New("the template is empty: click a value first")
	case target.path == "":
		name := strings.TrimSuffix(strings.TrimSpace(a.Text), extension)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, ".") {
			return r, errors.New("give a plain file name, without a folder; to save elsewhere, start the studio with --template")
		}
		target.path = filepath.Join(s.config.Folder, name+extension)
	}
	switch {
	case a.Force || !target.isOutdated():
	case s.file.path == "":
		return r, &question{Message: "The file " + target.path + " exists already.", Offers: a.insisting("Overwrite")}
	default:
		message := "The file " + target.path + " has been changed by another program. If you load it, undo brings your text back."
		return r, &question{Message: message, Offers: append(a.insisting("Overwrite"), offer{"Load it", action{Op: "load"}})}
	}
	if err := s.saveDetails(ctx); err != nil {
		return r, err
	}
	if err := output.WriteFile(target.path, []byte(target.mark+strings.ReplaceAll(d.text, "\n", target.newline))); err != nil {
		return r, fmt.Errorf("the template was not saved: %w", err)
	}
	target.text = d.text
	s.file = target
	return reply{Message: "Saved " + target.path + "."}, nil
}

// load takes the file as it now is on disk, as one more step of the history.
func (c *change) load() error {
	if c.file.path == "" {
		return errors.New("the template has no file yet")
	}
	now, err := openFile(c.file.path)
	if err != nil {
		return fmt.Errorf("the file was not loaded: %w", err)
	}
	c.file = now
	c.next.label, c.next.text, c.intent.everything = "load "+filepath.Base(now.path), now.text, true
	c.reply.say("Loaded %s.", now.path)
	return nil
}

// Unsaved returns the templates that the user has changed and not saved.
func (s *Session) Unsaved() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text := s.draft().text; text != s.opening && text != s.file.text && strings.TrimSpace(text) != "" {
		texts = append(texts, text)
	}
	if details := s.details.Load(); details != nil {
		texts = append(texts, details.Unsaved()...)
	}
	return texts
}

// suggestedName is for the template and for exports, and has no extension.
func (s *Session) suggestedName() string {
	if s.file.path != "" {
		return strings.TrimSuffix(filepath.Base(s.file.path), extension)
	}
	if name := layout.Slug(filepath.Base(s.folder)); name != "" {
		return name
	}
	return "template"
}
