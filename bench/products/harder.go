package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// harder scores product pages that were robbed of evidence, product pages
// that were labelled for another task, and pages that sell nothing. Each page
// is read alone. Misses go to standard error.
func harder(data *dataSet) error {
	fmt.Println("| pages | figure |\n| --- | --- |")
	for _, row := range []struct {
		name    string
		without product.Stage
		edit    func(*html.Node)
	}{
		{"product pages", 0, func(*html.Node) {}},
		{"without metadata", product.StageMetadata, func(*html.Node) {}},
		{"with meaningless class names", 0, scrambleNames},
		{"with neither", product.StageMetadata, scrambleNames},
		{"without metadata or headings", product.StageMetadata, demoteHeadings},
		{"without metadata, in an unknown language", product.StageMetadata, scrambleWords},
	} {
		var all tally
		for _, l := range data.details {
			root, err := html.Parse(bytes.NewReader(l.page.HTML))
			if err != nil {
				return err
			}
			row.edit(root)
			all.add(row.name, l, product.FromDOM(root, l.page.Source, "").Find(nil, product.Options{Without: row.without}))
		}
		fmt.Printf("| %s | %.3f |\n", row.name, all.f1())
	}
	if err := scrambledListings(data); err != nil {
		return err
	}
	for _, report := range []func(string) error{otherShops, sellingNothing} {
		if err := report(data.dir); err != nil {
			return err
		}
	}
	return nil
}

func scrambledListings(data *dataSet) error {
	var sum float64
	for _, shop := range data.shops {
		shop = slices.Clone(shop)
		for i := range shop {
			root, err := html.Parse(bytes.NewReader(shop[i].page.HTML))
			if err != nil {
				return err
			}
			scrambleNames(root)
			var scrambled bytes.Buffer
			if err := html.Render(&scrambled, root); err != nil {
				return err
			}
			shop[i].page.HTML = scrambled.Bytes()
		}
		f1 := scoreShop(shop, product.Options{}).f1()
		if sum += f1; f1 < 0.95 {
			fmt.Fprintf(os.Stderr, "scrambled listing: %s: %.3f\n", filepath.Dir(shop[0].page.Source), f1)
		}
	}
	fmt.Printf("| listings with meaningless class names | %.3f |\n", sum/float64(len(data.shops)))
	return nil
}

// add judges one product page, and reports a miss.
func (t *tally) add(set string, l labelled, result product.Result) {
	one := judgeDetail(l, result)
	t.answers, t.wanted = append(t.answers, one.answers...), t.wanted+one.wanted
	if one.f1() < 1 {
		fmt.Fprintf(os.Stderr, "%s: %s: %s, want %v\n", set, l.page.Source, summary(result), l.Prices)
	}
}

func summary(result product.Result) string {
	if len(result.Items) == 0 {
		return string(result.Kind)
	}
	return fmt.Sprintf("%s, %.40q at %q", result.Kind, result.Items[0].Name, result.Items[0].Price)
}

// scrambleNames shifts the letters of what a shop's developers chose to call
// things, as tools that generate style sheets do. Equal names stay equal.
func scrambleNames(root *html.Node) {
	for n := range root.Descendants() {
		for i, a := range n.Attr {
			if a.Key == "class" || a.Key == "id" || strings.HasPrefix(a.Key, "data-") {
				n.Attr[i].Val = strings.Map(shift, a.Val)
			}
		}
	}
}

func shift(r rune) rune {
	if lower := r | 0x20; 'a' <= lower && lower <= 'z' {
		return 'a' + (lower-'a'+7)%26
	}
	return r
}

// scrambleWords shifts the Latin words that a reader sees, but for those as short as a currency's mark.
func scrambleWords(root *html.Node) {
	word := regexp.MustCompile(`[A-Za-z]{4,}`)
	scramble := func(text string) string {
		return word.ReplaceAllStringFunc(text, func(w string) string { return strings.Map(shift, w) })
	}
	for n := range root.Descendants() {
		if n.Type == html.TextNode && n.Parent.DataAtom != atom.Script && n.Parent.DataAtom != atom.Style {
			n.Data = scramble(n.Data)
		}
		for i, a := range n.Attr {
			if slices.Contains([]string{"alt", "title", "value", "aria-label"}, a.Key) {
				n.Attr[i].Val = scramble(a.Val)
			}
		}
	}
}

func demoteHeadings(root *html.Node) {
	for n := range root.Descendants() {
		if slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom) {
			n.Data, n.DataAtom = "div", atom.Div
		}
	}
}

// otherShops scores the shops of SWDE. The books have no labelled price, so any price counts.
func otherShops(dir string) error {
	for _, kind := range []string{"camera", "book"} {
		sites, _ := filepath.Glob(filepath.Join(dir, "sites", kind+"-*"))
		var all tally
		for _, site := range sites {
			pages, err := loadPages(site)
			if err != nil {
				return err
			}
			for _, l := range pages {
				result, _ := product.Find(l.page, nil, product.Options{})
				for _, text := range l.Fields["price"] {
					if price, ok := money.Parse(text, money.Hints{}); ok {
						l.Prices = append(l.Prices, price.Amount)
					}
				}
				if titles := l.Fields["title"]; len(titles) > 0 {
					l.Prices = []string{"any"}
					if result.Kind == product.ProductPage && result.Items[0].Price != "" && strings.Contains(result.Items[0].Name, firstWord(titles[0])) {
						l.Prices = []string{result.Items[0].Price}
					}
				}
				all.add(kind, l, result)
			}
		}
		fmt.Printf("| %s pages | %d of %d right, %d wrong |\n", kind, all.right(), all.wanted, len(all.answers)-all.right())
	}
	return nil
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func sellingNothing(dir string) error {
	var paths []string
	for _, pattern := range []string{"sites/*-20??/pages/*", "sites/job-*/pages/*", "sites/movie-*/pages/*", "sites/nbaplayer-*/pages/*",
		"sites/restaurant-*/pages/*", "sites/university-*/pages/*", "lists/recipes-*/pages/*", "lists/*.org-search/pages/*",
		"lists/*-news/pages/*", "redesigns/recipes-*/*/*.html", "redesigns/recipes-*/*/*/*.html"} {
		found, _ := filepath.Glob(filepath.Join(dir, pattern))
		paths = append(paths, found...)
	}
	slices.Sort(paths)
	silent := 0
	for _, path := range paths {
		body, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		p, err := page.New(path, "", body, "")
		if err != nil {
			return err
		}
		if result, _ := product.Find(p, nil, product.Options{}); len(result.Items) == 0 {
			silent++
		} else {
			fmt.Fprintf(os.Stderr, "nothing sold: %s: %s\n", path, summary(result))
		}
	}
	fmt.Printf("| pages that sell nothing | %d of %d silent |\n", silent, len(paths))
	return nil
}
