package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/syntax"
	"github.com/websift/websift/internal/userfile"
)

const templateEnding = ".sift"

// roots are folders, by their paths with no link in them.
type roots []string

func openRoots(folders []string) (r roots, err error) {
	for _, folder := range folders {
		resolved, err := realPath(folder)
		if info, _ := os.Stat(resolved); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--root %s: there is no such folder", folder)
		}
		r = append(r, resolved)
	}
	return r, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (r roots) contain(resolved string) bool {
	return slices.ContainsFunc(r, func(root string) bool {
		relative, err := filepath.Rel(root, resolved)
		return err == nil && filepath.IsLocal(relative)
	})
}

// allow refuses a path that leads out of the roots, or to a pipe or device. It
// says the same of one that does not exist, so that nothing is learned of others.
func (r roots) allow(path string) error {
	resolved, err := realPath(path)
	if err == nil && r.contain(resolved) {
		if info, err := os.Stat(resolved); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			return nil
		}
	}
	return fmt.Errorf("there is no such file or folder under --root (%s)", strings.Join(r, ", "))
}

// find returns the path of a file or folder. A relative one is tried from each root.
func (r roots) find(name string) (string, error) {
	paths := []string{name}
	if !filepath.IsAbs(name) {
		paths = nil
		for _, root := range r {
			paths = append(paths, filepath.Join(root, name))
		}
	}
	var err error
	for _, path := range paths {
		if err = r.allow(path); err == nil {
			return filepath.Clean(path), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, err)
}

// short names a path as the caller would: from the first root.
func (r roots) short(text string) string {
	return strings.ReplaceAll(text, r[0]+string(filepath.Separator), "")
}

func withEnding(name string) string {
	if filepath.Ext(name) == "" {
		return name + templateEnding
	}
	return name
}

// readTemplate also serves the files that a template's follow= names.
func (r roots) readTemplate(name string) (string, error) {
	if filepath.Ext(name) != templateEnding {
		return "", fmt.Errorf("%s: a template's name ends in %s", name, templateEnding)
	}
	path, err := r.find(name)
	if err != nil {
		return "", fmt.Errorf("%w; the saved templates are: %s", err, r.templateNames())
	}
	return userfile.Text(path)
}

func (r roots) templateNames() string {
	const most = 30
	names, _ := fs.Glob(os.DirFS(r[0]), "*"+templateEnding) // the pattern is sound
	if names == nil {
		return "none"
	}
	return strings.Join(names[:min(len(names), most)], ", ")
}

// templatePath returns where a template of some name is saved.
func (r roots) templatePath(name string) (string, error) {
	path := withEnding(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(r[0], path)
	}
	folder, err := realPath(filepath.Dir(path))
	switch base := filepath.Base(path); {
	case filepath.Ext(base) != templateEnding || strings.HasPrefix(base, "."):
		return "", fmt.Errorf("%s: only templates are written, and their names end in %s", name, templateEnding)
	case err != nil || !r.contain(folder):
		return "", fmt.Errorf("%s: there is no such folder under --root", name)
	default:
		path = filepath.Join(folder, base)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is a link or a folder, and is not replaced", name)
	}
	return path, nil
}

// A saving is where a tool keeps its template, if anywhere.
type saving struct {
	path    string
	replace bool
}

// saving checks a name before any work is done.
func (r roots) saving(name string, replace bool) (s saving, err error) {
	if name == "" {
		return s, nil
	}
	if s.path, err = r.templatePath(name); err != nil {
		return s, err
	}
	if _, err := os.Lstat(s.path); !replace && !errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf(`%s exists: choose another name, or pass "overwrite"`, r.short(s.path))
	}
	s.replace = replace
	return s, nil
}

func (s saving) write(text string) error {
	if s.path == "" {
		return nil
	}
	if _, err := syntax.Parse(s.path, text); err != nil {
		return err
	}
	return output.WriteFile(s.path, []byte(text))
}
