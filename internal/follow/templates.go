// Package follow completes records whose template says follow=: it fetches the
// linked page, matches the named template, and nests the result.
package follow

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
)

// maxTemplates ends a load that a linked folder would make endless.
const maxTemplates = 200

// A Bundle is the text of a template and of all that it follows. It survives
// JSON, so a machine without the files can use them.
type Bundle struct {
	Root string `json:"root"`
	// Files is keyed by path, with forward slashes.
	Files map[string]string `json:"files"`
}

// Text returns the root template's text.
func (b Bundle) Text() string { return b.Files[b.Root] }

// Templates are a compiled Bundle. They are safe for concurrent use.
type Templates struct {
	// Warnings holds what is doubtful, in all files.
	Warnings []*syntax.Diagnostic

	bundle   Bundle
	programs map[string]*match.Program
	// targets holds the file that each file's fields follow.
	targets map[[2]string]string
}

// Load reads a template's file, and those that it follows.
func Load(file string, limits match.Limits, read func(path string) (string, error)) (*Templates, error) {
	return LoadNested(file, limits, syntax.MaxNesting, read)
}

// LoadNested is Load with another limit on how deep operators nest.
func LoadNested(file string, limits match.Limits, nesting int, read func(path string) (string, error)) (*Templates, error) {
	return compile(path.Clean(filepath.ToSlash(file)), limits, nesting, func(name string) (string, error) { return read(filepath.FromSlash(name)) })
}

// Compile is Load for a Bundle. It reads no file.
func Compile(bundle Bundle, limits match.Limits) (*Templates, error) {
	return compile(bundle.Root, limits, syntax.MaxNesting, func(name string) (string, error) {
		text, ok := bundle.Files[name]
		if !ok {
			return "", fmt.Errorf("%s is not among the stored templates", name)
		}
		return text, nil
	})
}

func compile(root string, limits match.Limits, nesting int, read func(name string) (string, error)) (*Templates, error) {
	text, err := read(root)
	if err != nil {
		return nil, err
	}
	t := &Templates{
		bundle:   Bundle{Root: root, Files: map[string]string{root: text}},
		programs: map[string]*match.Program{},
		targets:  map[[2]string]string{},
	}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		template, err := syntax.ParseNested(filepath.FromSlash(name), t.bundle.Files[name], nesting)
		if err != nil {
			return nil, err
		}
		if t.programs[name], err = match.Compile(template, limits); err != nil {
			return nil, err
		}
		t.Warnings = append(t.Warnings, t.programs[name].Warnings()...)
		uses := followsOf(template)
		if list := template.List(); list.Details != "" {
			uses = append(uses, use{target: list.Details, pos: list.Pos})
		}
		for _, use := range uses {
			target := resolve(name, use.target)
			t.targets[[2]string{name, use.field}] = target
			if _, known := t.bundle.Files[target]; known {
				continue
			}
			if len(t.bundle.Files) == maxTemplates {
				return nil, template.Diagnose(use.pos, fmt.Sprintf("more than %d templates follow one another", maxTemplates), "")
			}
			if t.bundle.Files[target], err = read(target); err != nil {
				return nil, template.Diagnose(use.pos, "cannot follow: "+err.Error(), "the path starts at this template's folder")
			}
			queue = append(queue, target)
		}
	}
	return t, nil
}

type use struct {
	field, target string
	pos           syntax.Pos
}

func followsOf(template *syntax.Template) []use {
	var uses []use
	syntax.Walk(template.Nodes, func(n *syntax.Node) bool {
		for _, binding := range append(slices.Clip(n.Binds), n.Field) {
			if binding.Follow != "" {
				uses = append(uses, use{binding.Name, binding.Follow, n.Pos})
			}
		}
		return true
	})
	return uses
}

// resolve gives the same answer on every system, since bundles travel.
func resolve(from, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if hasDrive := len(target) > 2 && target[1:3] == ":/"; hasDrive || path.IsAbs(target) {
		return path.Clean(target)
	}
	return path.Join(path.Dir(from), target)
}

// Root returns the template that was named.
func (t *Templates) Root() *match.Program { return t.programs[t.bundle.Root] }

// Follows reports whether the root template has a follow=.
func (t *Templates) Follows() bool { return len(followsOf(t.Root().Template())) > 0 }

// Bundle returns the templates' text.
func (t *Templates) Bundle() Bundle { return Bundle{t.bundle.Root, maps.Clone(t.bundle.Files)} }
