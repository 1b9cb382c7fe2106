// Accuracy measures learning on a folder of labelled pages.
//
//	go run ./accuracy [flags] DATA [TASK...]
//
// A site is a folder with pages/ and truth.jsonl, whose lines look like
// {"page": "1.html", "fields": {"title": ["Metropolis"]}}. A list page has
// "records" in place of "fields". The table of tasks says where under DATA each
// finds its sites; with none named, all run.
//
// To add a task, write its function in a file of its own and list it in tasks.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A task scores each field of a site from 0 to 1.
type task struct {
	// sites is a pattern for paths under DATA.
	name, sites, figure string
	score               func(r *run, siteDir string) ([]float64, error)
}

var tasks = []task{
	{"examples", "sites/*", "mean F1 of a field", scoreExamples},
	{"lists", "lists/*", "mean F1 of a field's items", scoreLists},
	{"unsupervised", "sites/*", "mean F1 of a field's best column", scoreUnsupervised},
	{"unsupervised-loose", "sites/*", "mean F1 of the best column for a field, words at the edges aside", scoreLoosely},
	{"repair", "redesigns/*", "mean F1 of a field after repair", scoreRepair},
	{"repair-one", "redesigns/*", "mean F1 of a field after repair from one record", scoreRepairFromOne},
	{"repair-unpaired", "redesigns/*", "mean F1 of a field after repair on pages with no old record", scoreRepairUnpaired},
	{"alarm", "redesigns/*", "share of breaking redesigns on which check reports drift", scoreAlarm},
	{"quiet", "sites/*", "share of unchanged sites on which check reports none", scoreQuiet},
	{"records", "records/*", "mean F1 of a field's best column, on one list page", scoreListed(readListPage)},
	{"names", "records/*", "share of common fields that are found and plainly named", scoreNames},
	{"asked", "*sites/*", "mean F1 of a field asked for by name", scoreAsked},
	{"asked-records", "records/*", "mean F1 of a list's columns asked for by name", scoreAskedRecords},
	{"schema", "schema", "mean F1 of a field asked of many sites at once", scoreSchema},
	{"schema-bare", "schema", "the same without scripts and microdata", scoreSchemaBare},
	{"state", "state/*", "mean F1 of a field's best column, from scripts alone", scoreListed(readShell)},
	{"state-examples", "state/*", "mean F1 of a field in scripts, learned from 3 items", scoreStateExamples},
	{"bylines", "content", "mean share of right titles, authors and dates", scoreBylines},
	{"paging", "paging", "F1 of the next page's address", scorePaging},
	{"prices", "prices.jsonl", "share of price strings with the right amount", scorePrices},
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
	entries, err := fs.Glob(os.DirFS(data), t.sites)
	if err != nil {
		return err
	}
	var all []float64
	for _, entry := range entries {
		name := filepath.Base(entry)
		if strings.HasPrefix(name, ".") || !r.sites.MatchString(name) {
			continue
		}
		scores, err := t.score(r, filepath.Join(data, entry))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if len(scores) > 0 {
			fmt.Fprintf(r.out, "%.3f  %s\n", mean(scores), name)
			all = append(all, scores...)
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("%s: no site to score", t.name)
	}
	fmt.Fprintf(r.out, "%.3f %s: %s, over %d scores\n", mean(all), t.name, t.figure, len(all))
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

func point(right bool) float64 {
	if right {
		return 1
	}
	return 0
}

// A tally counts answers toward an F1 score.
type tally struct{ right, given, wanted int }

func (t tally) f1() float64 {
	if t.given+t.wanted == 0 {
		return 1
	}
	return 2 * float64(t.right) / float64(t.given+t.wanted)
}
