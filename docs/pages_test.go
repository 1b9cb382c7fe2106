package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/websift/websift/internal/cli"
)

// A page is what the tests need of a Markdown file.
type page struct {
	anchors, links []string
	// code has each span of code, and each line of a block.
	code []string
	// examples are the sections with fenced blocks that name a language.
	examples []section
}

type section struct {
	heading string
	blocks  []block
}

type block struct{ language, text string }

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readPage(t *testing.T, file string) (p page) {
	t.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var sections []section
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			heading := string(node.Lines().Value(source))
			p.anchors = append(p.anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
			sections = append(sections, section{heading: heading})
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.CodeSpan:
			first, last := node.FirstChild().(*ast.Text), node.LastChild().(*ast.Text)
			p.code = append(p.code, strings.ReplaceAll(string(source[first.Segment.Start:last.Segment.Stop]), "\n", " "))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			code := string(node.Lines().Value(source))
			p.code = append(p.code, strings.Split(code, "\n")...)
			if fenced, ok := node.(*ast.FencedCodeBlock); ok && !slices.Contains([]string{"", "html", "sql"}, string(fenced.Language(source))) {
				current := &sections[len(sections)-1]
				current.blocks = append(current.blocks, block{string(fenced.Language(source)), code})
			}
		}
		return ast.WalkContinue, nil
	})
	p.examples = slices.DeleteFunc(sections, func(s section) bool { return s.blocks == nil })
	return p
}

func allPages(t *testing.T) map[string]page {
	t.Helper()
	files, _ := filepath.Glob("*.md") // the pattern is valid
	pages := map[string]page{}
	for _, file := range append(files, "../README.md", "../CONTRIBUTING.md") {
		pages[file] = readPage(t, file)
	}
	return pages
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := allPages(t)
	for file, p := range pages {
		for _, link := range p.links {
			if strings.Contains(link, "://") {
				continue
			}
			path, anchor, _ := strings.Cut(link, "#")
			target := file
			if path != "" {
				target = filepath.Join(filepath.Dir(file), path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %s: no such file", file, link)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors, anchor) {
				t.Errorf("%s: %s: no such heading", file, link)
			}
		}
		if filepath.Dir(file) == "." && !slices.Contains(pages["../README.md"].links, "docs/"+file) {
			t.Errorf("the README does not link to %s", file)
		}
	}
}

var (
	commandLine = regexp.MustCompile(`(?:^|[$;{&] )websift ([a-z]+)\b([^|;&#]*)`)
	longFlag    = regexp.MustCompile(`(?:^|[ \[])(--[a-z][a-z0-9-]*)`)
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	helpFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z0-9-]+)`)
)

func inHelp(t *testing.T, pattern *regexp.Regexp, args ...string) []string {
	t.Helper()
	var help strings.Builder
	if status := cli.Run(t.Context(), append(args, "--help"), nil, &help, &help); status != 0 {
		t.Fatal(help.String())
	}
	return captures(pattern, help.String())
}

func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// A flag beside a command must be one of its own, and one that stands alone must be some command's.
func TestCommandsAndFlagsAreThoseOfHelp(t *testing.T) {
	pages := allPages(t)
	flags, anyFlag := map[string][]string{}, inHelp(t, helpFlag)
	for _, command := range inHelp(t, helpCommand) {
		flags[command] = inHelp(t, helpFlag, command)
		anyFlag = append(anyFlag, flags[command]...)
		isListed := func(code string) bool { return strings.HasPrefix(code+" ", command+" ") }
		if command != "help" && !slices.ContainsFunc(pages["commands.md"].code, isListed) {
			t.Errorf("commands.md lacks %s", command)
		}
	}
	for file, p := range pages {
		check := func(code, arguments string, known []string) {
			for _, flag := range captures(longFlag, arguments) {
				if !slices.Contains(known, flag) {
					t.Errorf("%s: %s: there is no %s", file, code, flag)
				}
			}
		}
		for _, code := range p.code {
			if first, _, _ := strings.Cut(code, " "); flags[first] != nil {
				check(code, code, flags[first])
			} else if strings.HasPrefix(first, "--") {
				check(code, code, anyFlag)
			}
			for _, line := range commandLine.FindAllStringSubmatch(code, -1) {
				if flags[line[1]] == nil {
					t.Errorf("%s: %s: there is no command %s", file, code, line[1])
				}
				check(code, line[2], flags[line[1]])
			}
		}
	}
}
