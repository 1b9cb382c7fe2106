package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/record"
)

func tablesCommand(a *app) *cobra.Command {
	var in inputFlags
	var out outputFlags
	var options jobs.TablesOptions
	cmd := &cobra.Command{
		Use:   "tables [INPUT...]",
		Short: "Give every table of data on a page",
		Long: `Tables gives each table of data in page order, with its spans filled and its
header joined. A workbook has a sheet a table. CSV and Parquet take one table, or
several with equal columns.

The exit status is 1 if a page had no such table.`,
		Example: `  websift tables report.html
  websift tables report.html -o report.xlsx
  websift tables report.html --table rainfall -o rainfall.csv`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := refuseOverwrite(out.path, args); err != nil {
				return err
			}
			inputs, err := in.open(a, args)
			if err != nil {
				return err
			}
			writer := &tablesWriter{}
			sink, err := out.open(a, nil, writer.open)
			if err != nil {
				return err
			}
			return sink.close(jobs.Tables(a.ctx, inputs, options, func(t record.Table) error {
				if sink.writer != writer {
					return sink.object(t.Object())
				}
				writer.tables, sink.used = append(writer.tables, t), true
				return nil
			}))
		},
	}
	cmd.Flags().StringVar(&options.Table, "table", "", "take only the table with this number, or with this text in its title or header (`N|TEXT`)")
	in.add(cmd)
	out.add(cmd)
	return cmd
}

// A tablesWriter holds the tables until the last, for the formats of rows and columns.
type tablesWriter struct {
	output.Writer
	tables []record.Table
	write  func() error
}

func (t *tablesWriter) open(w io.Writer, format string, shape record.Shape, options output.Options) (output.Writer, error) {
	if format == "json" || format == "jsonl" {
		return output.Objects(w, format, shape, options)
	}
	t.write = func() error { return output.Tables(w, format, t.tables, options) }
	return t, nil
}

func (t *tablesWriter) Close() error {
	err := t.write()
	if errors.Is(err, output.ErrUnlikeTables) {
		return fmt.Errorf("%w\nPick one with --table N, or write xlsx or jsonl", err)
	}
	return err
}
