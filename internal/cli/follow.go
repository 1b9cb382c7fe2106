package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A linkFollower carries out a template's follow= for a command's inputs.
type linkFollower struct {
	depth uint16

	ctx      context.Context
	web      *webInputs
	follower *follow.Follower // nil if the template has no follow=
}

func (l *linkFollower) add(cmd *cobra.Command) {
	cmd.Flags().Uint16Var(&l.depth, "follow-depth", follow.DefaultDepth, "let a template's follow= go `N` links deep; 0 gives the addresses")
}

// start comes after the inputs have been opened.
func (l *linkFollower) start(a *app, templates *follow.Templates, web *webInputs) {
	if templates.Follows() {
		l.ctx, l.web, l.follower = a.ctx, web, follow.New(templates, web.client, int(l.depth))
	}
}

// expand replaces the links in the result's records and, as JSON, in its
// bindings. After Ctrl-C they are absent, and the page is never written.
func (l *linkFollower) expand(p page.Page, result *match.Result) {
	if l.follower == nil {
		return
	}
	warned := map[string]bool{}
	expand := func(fields record.Object) record.Object {
		fields, warnings, _ := l.follower.Expand(l.ctx, fields, p.URL, l.web.linksOf(p))
		for _, warning := range warnings {
			if text := warning.Error(); !warned[text] {
				warned[text] = true
				result.Warnings = append(result.Warnings, text)
			}
		}
		return fields
	}
	for i := range result.Matches {
		m := &result.Matches[i]
		m.Fields = expand(m.Fields)
		for j := range m.Bindings {
			binding := &m.Bindings[j]
			if _, isLink := binding.Value.(match.Link); isLink {
				binding.Value = expand(record.Object{{Name: binding.Name, Value: binding.Value}})[0].Value
				if nested, ok := binding.Value.(record.Object); ok {
					binding.Value = string(record.AppendJSON(nil, nested))
				}
			}
		}
	}
}
