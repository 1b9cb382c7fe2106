package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/diff"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/output"
)

func diffCommand(a *app) *cobra.Command {
	var (
		in      inputFlags
		options diff.Options
		color   string
	)
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Show how two pages differ, element by element",
		Long: `Diff prints the tags and texts of two pages merged, one a line: behind "-" those
only in A, behind "+" those only in B. What differs between two pages of a site
is its data, and the rest is the template. The exit status is 1 if they differ.`,
		Example: `  websift diff films/1.html films/2.html
  websift diff --attributes old.html new.html | grep '^[-+]'
  websift diff --color always a.html b.html | less -R`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			colored, err := wantsColor(a, color)
			if err != nil {
				return err
			}
			if args[0] == "-" && args[1] == "-" {
				return errors.New("only one of the pages can come from standard input")
			}
			var docs [2]*element.Doc
			for i, name := range args {
				p, err := onePage(a, &in, name)
				if err != nil {
					return err
				}
				docs[i] = p.Scan()
			}
			alignment := diff.Align(docs[0], docs[1], options)
			if !alignment.Minimal {
				a.warnf("the pages are too large for a minimal diff: this one is correct, but may be longer")
			}
			if alignment.Differs() {
				a.noMatch()
			}
			out := bufio.NewWriter(a.stdout)
			for op, line := range alignment.Lines(docs[0], docs[1], options) {
				writeDiffLine(out, op, line, colored)
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&options.Attributes, "attributes", false, "keep and compare the attributes of tags")
	cmd.Flags().StringVar(&color, "color", "auto", "`WHEN` to color: always, never, or auto for a terminal unless NO_COLOR is set")
	completeWith(cmd, "color", "auto", "always", "never")
	in.add(cmd)
	return cmd
}

func wantsColor(a *app, when string) (bool, error) {
	switch when {
	case "always", "never":
		return when == "always", nil
	case "auto":
		return output.IsTerminal(a.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", nil
	}
	return false, fmt.Errorf("--color: %q is not auto, always or never", when)
}

// writeDiffLine spells out control characters even in a pipe, which mostly
// ends in a pager. An error stays in out until it is flushed.
func writeDiffLine(out *bufio.Writer, op diff.Op, line string, colored bool) {
	const red, green, plain = "\x1b[31m", "\x1b[32m", "\x1b[m"
	start, end := "", ""
	switch {
	case colored && op == diff.Removed:
		start, end = red, plain
	case colored && op == diff.Added:
		start, end = green, plain
	}
	fmt.Fprintf(out, "%s%c%s%s\n", start, op, output.Printable(line), end)
}
