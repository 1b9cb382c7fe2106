package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/learn"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/userfile"
)

// exampleFlags give learn its examples.
type exampleFlags struct {
	pairs, types []string
	isFileNamed  func() bool
	jobs.Examples
}

func (f *exampleFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.pairs, "example", nil, "a value on the first page, as `NAME=VALUE`; repeat a name for a list, write LIST.NAME for rows")
	flags.StringVar(&f.File, "examples", "", "read examples from `FILE`: records as JSON lines, CSV or xlsx")
	flags.StringArrayVar(&f.types, "type", nil, "convert a field, as `NAME=TYPE`: "+strings.Join(record.TypeNames, ", "))
	f.isFileNamed = func() bool { return flags.Changed("examples") }
}

func (f *exampleFlags) read() (err error) {
	if f.isFileNamed() {
		if f.Records, err = userfile.Records(f.File); err != nil {
			return err
		}
	}
	if f.pairs != nil {
		fields, err := learn.ParsePairs(f.pairs)
		if err != nil {
			return fmt.Errorf("--example %w", err)
		}
		f.Records = append(f.Records, record.Record{Fields: fields})
	}
	f.Types, err = jobs.ParseTypes(f.types)
	return err
}
