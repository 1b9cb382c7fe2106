package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/syntax"
	"github.com/websift/websift/internal/userfile"
)

// templateFlags belong to every command that reads a template.
type templateFlags struct {
	maxNesting, maxSteps int
}

func (f *templateFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.maxNesting, "max-nesting", syntax.MaxNesting, "refuse a template whose operators nest deeper than `N`")
	cmd.Flags().IntVar(&f.maxSteps, "max-steps", match.MaxSteps, "refuse a template that compiles to more than `N` steps")
}

// loadAll reads and compiles a template and those that it follows, and prints their warnings.
func (f *templateFlags) loadAll(a *app, path string) (*follow.Templates, error) {
	// Beyond these, the stack and 32-bit instruction numbers run out.
	const mostNesting, mostSteps = 100_000, 100_000_000
	if f.maxNesting < 1 || f.maxNesting > mostNesting || f.maxSteps < 1 || f.maxSteps > mostSteps {
		return nil, fmt.Errorf("--max-nesting goes from 1 to %d, and --max-steps from 1 to %d", mostNesting, mostSteps)
	}
	if path == "-" {
		return nil, errors.New("the template must be a file; standard input is for pages")
	}
	templates, err := follow.LoadNested(path, match.Limits{Steps: f.maxSteps}, f.maxNesting, userfile.Text)
	if err != nil {
		return nil, err
	}
	for _, warning := range templates.Warnings {
		a.warnf("warning: %v", warning)
	}
	return templates, nil
}
