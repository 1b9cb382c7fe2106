// Fit refits the embedded weights from a folder of labelled pages.
//
//	go run ./fit [flags] DATA [MODEL...]
//
// It prints each model's accuracy by cross-validation over sites, and then
// writes the weights fitted to all sites. The same data gives the same files.
// With no model named, all are refitted.
//
// To add a model, call register in a file of its own.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/websift/websift/internal/fitted"
	"github.com/websift/websift/internal/page"
)

type job struct {
	name string
	// stage is 0 for a model that stands alone, and higher for one whose features use those below.
	stage int
	fit   func(*run) error
}

var jobs []job

// register adds a model: var _ = register("name", 0, fitName).
func register(name string, stage int, fit func(*run) error) bool {
	jobs = append(jobs, job{name, stage, fit})
	return true
}

// A run holds the arguments.
type run struct {
	out           io.Writer
	data, weights string
	kept          string
	folds         int
	verbose, dry  bool
}

func main() {
	if err := refit(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(2)
	}
}

func refit(args []string, out io.Writer) error {
	r := &run{out: out}
	flags := flag.NewFlagSet("fit", flag.ContinueOnError)
	flags.StringVar(&r.weights, "o", "../internal/fitted/weights", "write the weights into `DIR`")
	flags.IntVar(&r.folds, "folds", 5, "cross-validate over `N` groups of sites; 0 skips it")
	flags.BoolVar(&r.dry, "n", false, "write no weights")
	flags.StringVar(&r.kept, "keep", "", "keep each fold's content weights in `DIR`; with -n, judge by those that are there")
	flags.BoolVar(&r.verbose, "v", false, "list every miss")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 || r.folds < 0 || r.folds == 1 {
		return errors.New("usage: fit [flags] DATA [MODEL...]; see -help")
	}
	r.data = flags.Arg(0)
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Or(a.stage-b.stage, cmp.Compare(a.name, b.name)) })
	var known []string
	for _, j := range jobs {
		known = append(known, j.name)
	}
	asked := flags.Args()[1:]
	for _, name := range asked {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown model %q: use %s", name, strings.Join(known, ", "))
		}
	}
	for _, j := range jobs {
		if len(asked) == 0 || slices.Contains(asked, j.name) {
			if err := j.fit(r); err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
		}
	}
	return nil
}

// save writes a model's weights under a credit for the data, and puts them to
// use as the file has them, for the models that build on this one.
func (r *run) save(m *fitted.Model, w *fitted.Weights, credit string) error {
	text := "# Fitted to " + credit + "\n" + w.String()
	stored, err := fitted.Parse(text)
	if err != nil {
		return err
	}
	if m.Use(stored); r.dry {
		return nil
	}
	return os.WriteFile(filepath.Join(r.weights, m.Name()+".txt"), []byte(text), 0o644)
}

func (r *run) report(figure float64, format string, args ...any) {
	fmt.Fprintf(r.out, "%.3f %s\n", figure, fmt.Sprintf(format, args...))
}

func (r *run) miss(format string, args ...any) {
	if r.verbose {
		fmt.Fprintf(r.out, "  "+format+"\n", args...)
	}
}

// readTruth reads the truth.jsonl of a folder, a T a line.
func readTruth[T any](dir string) (labels []T, err error) {
	file, err := os.Open(filepath.Join(dir, "truth.jsonl"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var label T
		if err := decoder.Decode(&label); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// readPage reads a page of a labelled folder. Its address may be "".
func readPage(dir, name, address string) (page.Page, error) {
	body, err := os.ReadFile(filepath.Join(dir, "pages", name))
	if err != nil {
		return page.Page{}, err
	}
	return page.New(name, address, body, "")
}
