// Command speed times websift beside goquery on a folder of pages.
//
//	go run ./speed FOLDER
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/websift/websift"
	"github.com/websift/websift/bench/speed/fields"
)

const (
	rounds = 11
	// passes over the folder make a run long enough to share between cores.
	passes = 20
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: speed FOLDER")
	}
	paths := must(filepath.Glob(filepath.Join(os.Args[1], "*.html")))
	if len(paths) == 0 {
		log.Fatalf("%s holds no .html file", os.Args[1])
	}
	var pages [][]byte
	var megabytes float64
	for _, path := range paths {
		pages = append(pages, must(os.ReadFile(path)))
		megabytes += float64(len(pages[len(pages)-1])) / 1e6
	}
	fmt.Printf("%d pages, %.1f MB, median of %d rounds\n", len(pages), megabytes, rounds)
	compareValues(paths, pages)
	timeLibraries(pages, megabytes)
	timeProcesses(paths, megabytes)
}

var template = websift.MustCompile(fields.Template)

func withWebsift(html []byte) (found fields.Fields, err error) {
	record, err := template.Match(websift.Page{HTML: html})
	if err == nil {
		err = record.Unmarshal(&found)
	}
	return found, err
}

// compareValues shows that both do the same job. It ignores spaces, because
// goquery puts none at a <br>.
func compareValues(paths []string, pages [][]byte) {
	squeeze := func(f fields.Fields) string { return strings.Join(strings.Fields(fmt.Sprint(f)), "") }
	var differing []string
	for i, page := range pages {
		if squeeze(must(withWebsift(page))) != squeeze(must(fields.WithGoquery(page))) {
			differing = append(differing, filepath.Base(paths[i]))
		}
	}
	fmt.Printf("all four fields are the same on %d pages; they differ on %v\n", len(pages)-len(differing), differing)
}

func timeLibraries(pages [][]byte, megabytes float64) {
	runtime.GOMAXPROCS(1)
	all := func(extract func([]byte) (fields.Fields, error)) func() {
		return func() {
			for _, page := range pages {
				must(extract(page))
			}
		}
	}
	race("library, one core", megabytes, "goquery", all(fields.WithGoquery), "websift", all(withWebsift))
	race("library, one core", megabytes, "goquery", all(fields.WithGoquery), "finding products", func() {
		for _, page := range pages {
			must(websift.FindProducts([]websift.Page{{HTML: page}}, websift.ProductOptions{}))
		}
	})
}

func timeProcesses(paths []string, megabytes float64) {
	scratch := must(os.MkdirTemp("", "speed"))
	defer os.RemoveAll(scratch)
	ours, theirs, sift := filepath.Join(scratch, "websift"), filepath.Join(scratch, "goquery"), filepath.Join(scratch, "t.sift")
	command(runtime.NumCPU(), "go", "build", "-C", "..", "-o", ours, "./cmd/websift")()
	command(runtime.NumCPU(), "go", "build", "-o", theirs, "./speed/goquery")()
	must(0, os.WriteFile(sift, []byte(fields.Template), 0o644))

	match := func(cores, times int) func() {
		return command(cores, ours, append([]string{"match", "--format", "jsonl", sift}, slices.Repeat(paths, times)...)...)
	}
	race("whole process, one core", megabytes, "goquery", command(1, theirs, paths...), "websift", match(1, 1))
	race("whole process", megabytes, "one core", match(1, 1), "two cores", match(2, 1))
	race(fmt.Sprintf("whole process, the folder %d times", passes), passes*megabytes, "one core", match(1, passes), "two cores", match(2, passes))
}

func command(cores int, program string, args ...string) func() {
	return func() {
		cmd := exec.Command(program, args...)
		cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
		if out, err := cmd.CombinedOutput(); err != nil {
			log.Fatalf("%s: %v\n%.2000s", program, err, out)
		}
	}
}

// race takes turns, so that a busy moment slows both alike.
func race(title string, megabytes float64, firstName string, first func(), secondName string, second func()) {
	var seconds [2][]float64
	for range rounds {
		for i, run := range []func(){first, second} {
			runtime.GC()
			start := time.Now()
			run()
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	slices.Sort(seconds[0])
	slices.Sort(seconds[1])
	a, b := seconds[0][rounds/2], seconds[1][rounds/2]
	fmt.Printf("%s: %s %.0f ms (%.0f MB/s), %s %.0f ms (%.0f MB/s): %.2f times\n",
		title, firstName, 1000*a, megabytes/a, secondName, 1000*b, megabytes/b, a/b)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
