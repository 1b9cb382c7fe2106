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

// expand replaces the links in a record. After Ctrl-C they are absent, and the
// page is never written.
func (l *linkFollower) expand(p page.Page, fields record.Object, warn func(string)) record.Object {
	if l.follower == nil {
		return fields
	}
	fields, warnings, _ := l.follower.Expand(l.ctx, fields, p.URL, l.web.linksOf(p))
	for _, warning := range warnings {
		warn(warning.Error())
	}
	return fields
}

// expandBinding replaces a link by its record, as JSON.
func (l *linkFollower) expandBinding(p page.Page, b *match.Binding, warn func(string)) {
	if _, isLink := b.Value.(match.Link); isLink {
		b.Value = l.expand(p, record.Object{{Name: b.Name, Value: b.Value}}, warn)[0].Value
		if nested, ok := b.Value.(record.Object); ok {
			b.Value = string(record.AppendJSON(nil, nested))
		}
	}
}
