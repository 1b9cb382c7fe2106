// Command bylines scores the title, author, date and next page that read gives.
//
//	go run ./bylines DATA
//
// DATA holds content/ and paging/, each with pages/ and truth.jsonl.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/content"
	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/page"
)

type label struct {
	Page, URL, Kind, Title, Author, Date string
	Next                                 []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: bylines DATA")
	}
	right, asked := map[string]float64{}, map[string]float64{}
	count := func(name string, isAsked, isRight bool) {
		if isAsked {
			if asked[name]++; isRight {
				right[name]++
			}
		}
	}
	day := regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	dir := filepath.Join(os.Args[1], "content")
	for _, l := range labelsIn(dir) {
		if l.Kind == "article" {
			r := read(dir, l.Page, "")
			count("title", l.Title != "", overlap.WordF1(r.Title, l.Title) >= 0.8)
			count("author", l.Author != "", overlap.WordF1(r.Author, l.Author) >= 0.8)
			count("date", day.MatchString(l.Date), r.Date == day.FindString(l.Date))
		}
	}
	dir = filepath.Join(os.Args[1], "paging")
	for _, l := range labelsIn(dir) {
		next, _ := url.PathUnescape(read(dir, l.Page, l.URL).Next)
		hit := slices.ContainsFunc(l.Next, func(want string) bool { want, _ = url.PathUnescape(want); return want == next })
		// Counting a hit once as given and once as wanted makes the share an F1.
		count("next", next != "", hit)
		count("next", len(l.Next) > 0, hit)
	}
	for _, name := range []string{"title", "author", "date", "next"} {
		fmt.Printf("%.3f %s\n", right[name]/asked[name], name)
	}
}

func labelsIn(dir string) (labels []label) {
	for decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "truth.jsonl"))))); decoder.More(); {
		var l label
		if err := decoder.Decode(&l); err != nil {
			log.Fatal(err)
		}
		labels = append(labels, l)
	}
	return labels
}

func read(dir, name, address string) *content.Reading {
	return content.Read(layout.Read(must(page.New(name, address, must(os.ReadFile(filepath.Join(dir, "pages", name))), ""))))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
