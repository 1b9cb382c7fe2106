// Accuracy measures learning on a folder of labelled pages.
//
//	go run ./accuracy [flags] DATA [TASK...]
//
// A site is a folder with pages/ and truth.jsonl, whose lines look like
// {"page": "1.html", "fields": {"title": ["Metropolis"]}}. Each task reads the
// sites under one subfolder of DATA; with none named, all tasks run.
//
// To add a task, write its function in a file of its own and list it in tasks.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A task scores each field of a site from 0 to 1.
type task struct {
	name, folder, figure string
	score                func(r *run, siteDir string) ([]float64, error)
}

var tasks = []task{
	{"examples", "sites", "mean F1 of a field", scoreExamples},
	{"lists", "lists", "mean F1 of a field's items", scoreLists},
	{"unsupervised", "sites", "mean F1 of a field's best column", scoreUnsupervised},
	{"unsupervised-loose", "sites", "mean F1 of the best column for a field, words at the edges aside", scoreLoosely},
	{"repair", "redesigns", "mean F1 of a field after repair", scoreRepair},
	{"repair-one", "redesigns", "mean F1 of a field after repair from one record", scoreRepairFromOne},
	{"repair-unpaired", "redesigns", "mean F1 of a field after repair on pages with no old record", scoreRepairUnpaired},
	{"alarm", "redesigns", "share of breaking redesigns on which check reports drift", scoreAlarm},
	{"quiet", "sites", "share of unchanged sites on which check reports none", scoreQuiet},
}

// A run holds the flags.
type run struct {
	out                io.Writer
	sites              *regexp.Regexp
	teach, rounds      int
	unlabelled         bool
	verbose, templates bool
}

func main() {
	if err := measure(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(2)
	}
}

func measure(args []string, out io.Writer) (err error) {
	r := &run{out: out}
	flags := flag.NewFlagSet("accuracy", flag.ContinueOnError)
	sites := flags.String("sites", "", "score only the sites whose name matches `REGEXP`")
	flags.IntVar(&r.teach, "teach", 0, "learn from `N` labelled pages (default 3, for lists 2)")
	flags.IntVar(&r.rounds, "rounds", 1, "repeat with up to `N` different choices of those pages")
	flags.BoolVar(&r.unlabelled, "unlabelled", false, "show the learner the other pages too, without their labels")
	flags.BoolVar(&r.verbose, "v", false, "list every miss")
	flags.BoolVar(&r.templates, "templates", false, "print what was learned")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if r.sites, err = regexp.Compile(*sites); err != nil {
		return err
	}
	if flags.NArg() == 0 || r.teach < 0 || r.rounds < 1 {
		return errors.New("usage: accuracy [flags] DATA [TASK...]; see -help")
	}
	chosen, err := choose(flags.Args()[1:])
	for _, t := range chosen {
		err = errors.Join(err, r.runTask(t, flags.Arg(0)))
	}
	return err
}

func choose(names []string) (chosen []task, err error) {
	if len(names) == 0 {
		return tasks, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(tasks, func(t task) bool { return t.name == name })
		if i < 0 {
			var known []string
			for _, t := range tasks {
				known = append(known, t.name)
			}
			return nil, fmt.Errorf("unknown task %q: use %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, tasks[i])
	}
	return chosen, nil
}

func (r *run) runTask(t task, data string) error {
	entries, err := os.ReadDir(filepath.Join(data, t.folder))
	if err != nil {
		return err
	}
	var all []float64
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || !r.sites.MatchString(entry.Name()) {
			continue
		}
		scores, err := t.score(r, filepath.Join(data, t.folder, entry.Name()))
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), err)
		}
		if len(scores) > 0 {
			fmt.Fprintf(r.out, "%.3f  %s\n", mean(scores), entry.Name())
			all = append(all, scores...)
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("%s: no site to score", t.name)
	}
	fmt.Fprintf(r.out, "%.3f %s: %s, over %d fields\n", mean(all), t.name, t.figure, len(all))
	return nil
}

func (r *run) miss(format string, args ...any) {
	if r.verbose {
		fmt.Fprintf(r.out, "  "+format+"\n", args...)
	}
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value / float64(len(values))
	}
	return sum
}

// A tally counts answers toward an F1 score.
type tally struct{ right, given, wanted int }

func (t tally) f1() float64 {
	if t.given+t.wanted == 0 {
		return 1
	}
	return 2 * float64(t.right) / float64(t.given+t.wanted)
}
