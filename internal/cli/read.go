package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
)

func readCommand(a *app) *cobra.Command {
	var in inputFlags
	var options jobs.ReadOptions
	out := outputFlags{own: "markdown", piped: "jsonl"}
	cmd := &cobra.Command{
		Use:   "read [INPUT...]",
		Short: "Give any page's main text as Markdown, with its title, author and date",
		Long: `Read gives a page's title, author, date, language, next page and main text,
without menus, adverts and notices. Give several pages of a site together: what
they all repeat is dropped.

The exit status is 1 if a page had no content.`,
		Example: `  websift read https://example.com/story
  websift read story.html -o story.md
  websift read pages/ --plain -o texts.parquet`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := refuseOverwrite(out.path, args); err != nil {
				return err
			}
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			sink, err := out.objects(a, options.Shape())
			if err != nil {
				return err
			}
			return sink.close(jobs.Read(a.ctx, inputs, options, func(r jobs.Reading) error {
				if sink.format != out.own {
					return sink.object(r.Object())
				}
				if sink.used {
					if _, err := io.WriteString(sink, "\n"); err != nil {
						return err
					}
				}
				return output.WriteDocument(sink, r.Object(), "text")
			}))
		},
	}
	cmd.Flags().BoolVar(&options.Plain, "plain", false, "give paragraphs, but no Markdown marks, link addresses or pictures")
	cmd.Flags().BoolVar(&options.Data, "data", false, "add the page's embedded data, as a template's paths see it")
	in.add(cmd)
	out.add(cmd)
	return cmd
}
