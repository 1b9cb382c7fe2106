package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/websift/websift/bench/overlap"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/record"
)

// readAlone runs the read command's job on the page that a line of truth.jsonl names.
func readAlone(dir string, truth record.Object, address string) (reading jobs.Reading, err error) {
	p, err := readPage(dir, first(truth, "page"), address)
	if err != nil {
		return reading, err
	}
	err = jobs.Read(context.Background(), jobs.Held(nil, p), jobs.ReadOptions{Plain: true}, func(r jobs.Reading) error {
		reading = r
		return nil
	})
	return reading, err
}

var labelledDay = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// scoreBylines gives the shares of articles with the right title, author and day, where labelled.
func scoreBylines(r *run, dir string) ([]float64, error) {
	lines, err := readTruth(dir + "/truth.jsonl")
	if err != nil {
		return nil, err
	}
	points := map[string][]float64{}
	for _, truth := range lines {
		if first(truth, "kind") != "article" {
			continue
		}
		reading, err := readAlone(dir, truth, "")
		if err != nil {
			return nil, err
		}
		for key, got := range map[string]string{"title": reading.Title, "author": reading.Author, "date": reading.Date} {
			want := first(truth, key)
			right := overlap.WordF1(got, want) >= 0.8
			if key == "date" {
				want = labelledDay.FindString(want)
				right = got == want
			}
			if want == "" {
				continue
			}
			if points[key] = append(points[key], point(right)); !right {
				r.miss("%s of %s: got %q, want %q", key, reading.Source, got, want)
			}
		}
	}
	return []float64{mean(points["title"]), mean(points["author"]), mean(points["date"])}, nil
}

// scorePaging gives the F1 of the next page's address.
func scorePaging(r *run, dir string) ([]float64, error) {
	lines, err := readTruth(dir + "/truth.jsonl")
	if err != nil {
		return nil, err
	}
	var t tally
	for _, truth := range lines {
		reading, err := readAlone(dir, truth, first(truth, "url"))
		if err != nil {
			return nil, err
		}
		next, _ := truth.Get("next")
		labels := texts(next)
		got, _, _ := strings.Cut(reading.Next, "#")
		t.given, t.wanted = t.given+min(len(got), 1), t.wanted+min(len(labels), 1)
		if slices.ContainsFunc(labels, func(label string) bool { return unescaped(label) == unescaped(got) }) {
			t.right++
		} else if got != "" || labels != nil {
			r.miss("%s: got %q, want %q", reading.Source, got, labels)
		}
	}
	return []float64{t.f1()}, nil
}
