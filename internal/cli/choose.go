package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn/induce"
)

// choiceFlags say what to take from pages that come with no examples.
type choiceFlags struct {
	fields []string
	jobs.ExtractOptions
}

// choiceFlagNames are those of choiceFlags.
var choiceFlagNames = []string{"fields", "list", "layout", "typed", "max-fields"}

func (f *choiceFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.fields, "fields", nil, "find only the fields with these `NAMES`, each NAME or NAME:TYPE")
	cmd.Flags().StringVar(&f.List, "list", "", "take the list with the number or `WORD` that extract --lists shows")
	cmd.Flags().IntVar(&f.Layout, "layout", 0, "of pages of several layouts, take those of number `N` (default the commonest)")
	cmd.Flags().BoolVar(&f.Typed, "typed", false, "convert each field whose values are all numbers, prices or dates")
	cmd.Flags().IntVar(&f.MaxFields, "max-fields", 0,
		fmt.Sprintf("keep the best `N` fields (default %d, and every labelled one)", induce.DefaultMaxFields))
	cmd.MarkFlagsMutuallyExclusive("fields", "max-fields")
}

// read checks the flags, and completes the options.
func (f *choiceFlags) read() (err error) {
	if f.MaxFields < 0 || f.Layout < 0 {
		return errors.New("--layout and --max-fields must not be negative")
	}
	if f.fields != nil {
		f.Fields, err = jobs.ParseFields(f.fields)
	}
	return err
}

// showLists prints the lists that --list chooses among.
func showLists(a *app, inputs *jobs.Input, options jobs.ExtractOptions, out *outputFlags) error {
	lists, err := jobs.Lists(a.ctx, inputs, options)
	if err != nil {
		return a.unlessNotLearned(err)
	}
	sink, err := out.objects(a, jobs.ListShape)
	if err != nil {
		return err
	}
	for _, list := range lists {
		err = cmp.Or(err, sink.object(list))
	}
	return sink.close(err)
}
