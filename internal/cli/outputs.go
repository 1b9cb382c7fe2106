package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/record"
)

// flushInterval lets a slow run's rows through a pipe without a system call
// for each row of a fast one.
const flushInterval = 100 * time.Millisecond

// outputFlags belong to every command that writes records or objects.
type outputFlags struct {
	// own is a text format that the command writes itself, and its default.
	own string
	// piped is the default away from a terminal, if that is not own.
	piped     string
	format    string
	path      string
	unguarded bool
	rows      bool
}

func (f *outputFlags) formats() []string {
	if f.own == "" {
		return output.Formats
	}
	return append([]string{f.own}, output.Formats...)
}

func (f *outputFlags) add(cmd *cobra.Command) {
	usual := cmp.Or(f.own, "table on a terminal, else jsonl")
	if f.piped != "" {
		usual += " on a terminal, else " + f.piped
	}
	cmd.Flags().StringVar(&f.format, "format", "", fmt.Sprintf("output `FORMAT`: %s (default %s)", strings.Join(f.formats(), ", "), usual))
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to `FILE`, in the format of its extension")
	cmd.Flags().BoolVar(&f.unguarded, "no-formula-guard", false, "in CSV, put no ' before text that a spreadsheet would compute")
	completeWith(cmd, "format", f.formats()...)
}

// addRows is for the commands that write records.
func (f *outputFlags) addRows(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.rows, "rows", false, "write one flat object for each item of a list, with its source")
}

func (f *outputFlags) toFile() bool { return f.path != "" && f.path != "-" }

// chosen returns the format to write. A command may call it early, to refuse
// a mistake before long work.
func (f *outputFlags) chosen(a *app) (string, error) {
	terminal := !f.toFile() && output.IsTerminal(a.stdout)
	format := strings.ToLower(f.format)
	if extension := strings.ToLower(filepath.Ext(f.path)); format == "" && f.own == "markdown" && (extension == ".md" || extension == ".markdown") {
		format = f.own
	}
	if f.rows {
		f.own = "" // bindings have no rows
	}
	if format == "" && filepath.Ext(f.path) != "" {
		if format = output.FormatOf(f.path); format == "" {
			return "", fmt.Errorf("cannot tell a format from the name %s: end it in .jsonl, .json, .csv, .xlsx, .parquet or .txt, or give --format", f.path)
		}
		if format == "table" {
			format = cmp.Or(f.own, format)
		}
	}
	switch {
	case format == "" && terminal:
		return cmp.Or(f.own, "table"), nil
	case format == "":
		return cmp.Or(f.piped, f.own, "jsonl"), nil
	case !slices.Contains(f.formats(), format):
		return "", fmt.Errorf("unknown format %q: use %s", f.format, strings.Join(f.formats(), ", "))
	case terminal && (format == "xlsx" || format == "parquet"):
		return "", fmt.Errorf("%s is not for a terminal: give -o FILE.%s", format, format)
	}
	return format, nil
}

// records opens the output for records of one shape.
func (f *outputFlags) records(a *app, shape record.Shape) (*sink, error) {
	if !f.rows {
		return f.open(a, shape, output.Records)
	}
	s, err := f.objects(a, shape.Sourced())
	if err == nil {
		s.rowsOf = shape.SourcedRows
	}
	return s, err
}

// objects opens the output for flat objects.
func (f *outputFlags) objects(a *app, shape record.Shape) (*sink, error) {
	return f.open(a, shape, output.Objects)
}

type writerMaker func(io.Writer, string, record.Shape, output.Options) (output.Writer, error)

func (f *outputFlags) open(a *app, shape record.Shape, newWriter writerMaker) (*sink, error) {
	format, err := f.chosen(a)
	if err != nil {
		return nil, err
	}
	s := &sink{app: a, format: format, path: f.path, flushed: time.Now()}
	to := a.stdout
	if f.toFile() {
		if s.file, err = output.Create(f.path); err != nil {
			return nil, err
		}
		a.atExit(s.file.Discard)
		to = s.file
	}
	s.buffer, s.terminal = bufio.NewWriterSize(to, 64<<10), output.IsTerminal(to)
	a.scrolling = s.terminal && format != "table"
	if format != f.own {
		s.writer, err = newWriter(s.buffer, format, shape, output.Options{Width: output.Width(to), Terminal: s.terminal, NoFormulaGuard: f.unguarded, Warn: s.warn})
	}
	return s, err
}

// A sink is a command's open output.
type sink struct {
	app      *app
	format   string
	path     string
	file     *output.File  // nil for standard output
	writer   output.Writer // nil for the command's own format
	buffer   *bufio.Writer
	terminal bool
	flushed  time.Time
	used     bool
	// rowsOf is set for --rows.
	rowsOf func(record.Record) []record.Object
}

func (s *sink) record(r record.Record) error {
	if s.rowsOf == nil {
		return s.object(output.Row(r))
	}
	for _, row := range s.rowsOf(r) {
		if err := s.object(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *sink) object(object record.Object) error {
	if err := s.writer.Write(object); err != nil {
		return err
	}
	return s.wrote()
}

// Write takes the command's own format, in whole characters.
func (s *sink) Write(text []byte) (int, error) {
	safe := text
	if s.terminal {
		safe = []byte(output.Printable(string(text)))
	}
	if _, err := s.buffer.Write(safe); err != nil {
		return 0, err
	}
	return len(text), s.wrote()
}

func (s *sink) wrote() error {
	s.used = true
	if !s.terminal && time.Since(s.flushed) < flushInterval {
		return nil
	}
	s.flushed = time.Now()
	return s.buffer.Flush()
}

// warn puts a note below the output that it is about.
func (s *sink) warn(message string) {
	s.buffer.Flush() // an error stays in the buffer, for close
	s.app.warnf("%s", message)
}

// close ends the output and returns the run's error, or else its own. A file
// is replaced only if the run exits 0 or 1.
func (s *sink) close(runErr error) error {
	undoable := s.file != nil && !s.file.Direct()
	if undoable && runErr != nil {
		return runErr
	}
	var err error
	if s.writer != nil {
		err = s.writer.Close()
	}
	if err = cmp.Or(runErr, err, s.buffer.Flush()); err != nil || s.file == nil {
		return err
	}
	if !undoable || s.app.status() != statusError {
		return s.file.Commit()
	}
	if !s.used {
		return fmt.Errorf("%s was not written, because of the errors above", s.path)
	}
	// One bad page must cost neither the old file nor the work on the others.
	extension := filepath.Ext(s.path)
	partial := strings.TrimSuffix(s.path, extension) + ".partial" + extension
	if err := s.file.CommitAs(partial); err != nil {
		return err
	}
	return fmt.Errorf("%s was not written, because of the errors above; what the other pages gave is in %s", s.path, partial)
}
