// Command read times websift beside go-trafilatura on one core, from a page's
// bytes to its text and byline, and scores go-trafilatura's text.
//
//	go run ./read [-every N] FOLDER
//
// The folder holds pages/ and truth.jsonl. Websift was fitted to those pages, so
// its accuracy is what ./fit reports.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/markusmobius/go-trafilatura"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/page"
)

type labelled struct {
	Page, URL, Kind, Text string
	html                  []byte
}

func main() {
	log.SetFlags(0)
	every := flag.Int("every", 1, "take only every `N`th page")
	if flag.Parse(); flag.NArg() != 1 || *every < 1 {
		log.Fatal("usage: read [-every N] FOLDER")
	}
	runtime.GOMAXPROCS(1)
	pages := readPages(flag.Arg(0), *every)
	var ours, theirs time.Duration
	var size, allocated uint64
	var ratios []float64
	scores := map[string][]float64{}
	// In turns, so that both meet the same machine. Each pays for its own garbage.
	for some := range slices.Chunk(pages, 32) {
		ours += timed(func() {
			for _, l := range some {
				withWebsift(l)
			}
		})
		texts := make([]string, len(some))
		theirs += timed(func() {
			for i, l := range some {
				texts[i] = withTrafilatura(l)
			}
		})
		for i, l := range some {
			score := overlap.WordF1(texts[i], l.Text)
			scores[l.Kind], scores["all"] = append(scores[l.Kind], score), append(scores["all"], score)
			used := allocatedBy(func() { withWebsift(l) })
			size, allocated, ratios = size+uint64(len(l.html)), allocated+used, append(ratios, float64(used)/float64(len(l.html)))
		}
	}
	each := func(total time.Duration) float64 { return total.Seconds() * 1000 / float64(len(pages)) }
	fmt.Printf("%d pages, %.0f MB\n", len(pages), float64(size)/1e6)
	fmt.Printf("websift %.2f ms a page, go-trafilatura %.2f ms: %.1f times as fast\n", each(ours), each(theirs), each(theirs)/each(ours))
	slices.Sort(ratios)
	fmt.Printf("websift allocates %.1f times the pages' size; %.1f for the median page, %.1f at the 99th percentile\n",
		float64(allocated)/float64(size), ratios[len(ratios)/2], ratios[len(ratios)*99/100])
	for _, kind := range slices.Sorted(maps.Keys(scores)) {
		mean := 0.0
		for _, score := range scores[kind] {
			mean += score / float64(len(scores[kind]))
		}
		fmt.Printf("%.3f go-trafilatura's word F1: %s (%d)\n", mean, kind, len(scores[kind]))
	}
}

func readPages(folder string, every int) (pages []labelled) {
	decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(filepath.Join(folder, "truth.jsonl")))))
	for n := 0; decoder.More(); n++ {
		var l labelled
		if err := decoder.Decode(&l); err != nil {
			log.Fatal(err)
		}
		if n%every == 0 {
			l.html = must(os.ReadFile(filepath.Join(folder, "pages", l.Page)))
			pages = append(pages, l)
		}
	}
	return pages
}

func withWebsift(l labelled) {
	in := jobs.Held(nil, must(page.New(l.Page, l.URL, l.html, "")))
	if err := jobs.Read(context.Background(), in, jobs.ReadOptions{}, func(jobs.Reading) error { return nil }); err != nil {
		log.Fatal(err)
	}
}

func withTrafilatura(l labelled) string {
	result, err := trafilatura.Extract(bytes.NewReader(l.html), trafilatura.Options{EnableFallback: true})
	if err != nil {
		return ""
	}
	return result.ContentText + " " + result.CommentsText
}

func timed(work func()) time.Duration {
	runtime.GC()
	start := time.Now()
	work()
	return time.Since(start)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
