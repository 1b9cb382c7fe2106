package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/websift/websift/internal/page"
)

type dataSet struct {
	shops   [][]labelled
	details []labelled
	names   []string
}

// A labelled page is a listing with its products, or a product page with its accepted prices.
type labelled struct {
	File     string   `json:"page"`
	Products []label  `json:"products"`
	Other    []string `json:"other"` // names that count neither way
	Prices   []string `json:"price"`

	page page.Page
}

type label struct {
	Name, Shown, Price string
	Alt                []string
}

func load(dir string) (*dataSet, error) {
	var data dataSet
	shops, err := os.ReadDir(filepath.Join(dir, "listings"))
	if err != nil {
		return nil, err
	}
	for _, shop := range shops {
		pages, err := loadPages(filepath.Join(dir, "listings", shop.Name()))
		if err != nil {
			return nil, err
		}
		data.shops = append(data.shops, pages)
	}
	if data.details, err = loadPages(filepath.Join(dir, "details")); err != nil {
		return nil, err
	}
	names, err := os.ReadFile(filepath.Join(dir, "corpus", "names.txt"))
	data.names = strings.Split(strings.TrimSpace(string(names)), "\n")
	return &data, err
}

func loadPages(dir string) (pages []labelled, err error) {
	truth, err := os.ReadFile(filepath.Join(dir, "truth.jsonl"))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(truth)) {
		var l labelled
		if err := json.Unmarshal([]byte(line), &l); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		path := filepath.Join(dir, "pages", l.File)
		body, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if l.page, err = page.New(path, "", body, ""); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		pages = append(pages, l)
	}
	return pages, nil
}

func pagesOf(shop []labelled) (pages []page.Page) {
	for _, l := range shop {
		pages = append(pages, l.page)
	}
	return pages
}

// sameName is true if a name shares three quarters of its words with any of the others.
func sameName(name string, others ...string) bool {
	got := wordSet(name)
	for _, other := range others {
		want, shared := wordSet(other), 0
		for word := range want {
			if got[word] {
				shared++
			}
		}
		if shared > 0 && 4*shared >= 3*(len(got)+len(want)-shared) {
			return true
		}
	}
	return false
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r)
	}) {
		set[word] = true
	}
	return set
}

func sameAmount(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && x == y
}
