package cli

import (
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// followFlags carry out a template's follow= for a command's inputs.
type followFlags struct{ depth uint16 }

func (f *followFlags) add(cmd *cobra.Command) {
	cmd.Flags().Uint16Var(&f.depth, "follow-depth", follow.DefaultDepth, "let a template's follow= go `N` links deep; 0 gives the addresses")
}

// follower comes after the inputs have been opened. It is nil if the template
// has no follow=. After Ctrl-C links are absent, and the page is never written.
func (f *followFlags) follower(a *app, templates *follow.Templates, web *webInputs) func(page.Page, record.Object, func(string)) record.Object {
	if !templates.Follows() {
		return nil
	}
	links := func(p page.Page) page.Links { return web.client.Links(web.linksOf(p)) }
	return jobs.Following(a.ctx, follow.New(templates, int(f.depth)), links)
}
