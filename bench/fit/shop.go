package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/product"
)

// A shopPage is a page with what is known of what it sells.
type shopPage struct {
	Page, URL, Kind string
	Price           []string
	Currency        string
	Availability    any
	Products        []struct {
		Name, Shown, Price string
		Alt                []string
	}
	Other  []string // names that count neither way
	Fields map[string]any

	dir, site, set string
	kind           product.Kind
	priced         bool // Price is labelled, if only as none
	mayList        bool // a round-up may rightly give products
	weight         float32
	// A product page is also read without its metadata, and with class names that say nothing.
	without   product.Stage
	scrambled bool
}

func readShopPages(data string) (pages []*shopPage, err error) {
	read := func(pattern string, most int, label func(*shopPage)) {
		dirs, _ := filepath.Glob(filepath.Join(data, pattern))
		for _, dir := range dirs {
			labelled, failed := readTruth[*shopPage](dir)
			err = cmp.Or(err, failed)
			for _, p := range labelled[:min(len(labelled), most)] {
				p.dir, p.site, p.weight, p.kind = dir, siteOf(cmp.Or(p.URL, filepath.Base(dir))), 1, product.Nothing
				if label(p); p.set != "" {
					pages = append(pages, p)
				}
			}
		}
	}
	const all = 1 << 20
	sites, offered := map[string]string{}, map[string]bool{}
	read("content", all, func(p *shopPage) { sites[p.Page] = p.site })
	read("offers", all, func(p *shopPage) {
		p.set, p.kind, p.priced, p.site = "recent product pages (price, currency and stock)", product.ProductPage, true, cmp.Or(sites[p.Page], p.Page)
		offered[p.Page] = true
	})
	read("details", all, func(p *shopPage) {
		p.set, p.kind, p.priced = "product pages of 2021 (price)", product.ProductPage, true
	})
	for _, p := range slices.Clone(pages) {
		bare := *p
		bare.set, bare.without, bare.weight, bare.Currency = "product pages without metadata (price)", product.StageMetadata, 0.5, ""
		scrambled := bare
		scrambled.set, scrambled.scrambled = "product pages without metadata or telling class names (price)", true
		pages = append(pages, &bare, &scrambled)
	}
	read("sites/camera-*", 8, func(p *shopPage) {
		p.set, p.kind, p.priced, p.weight = "product pages of 2010 (price)", product.ProductPage, true, 0.3
		texts, _ := p.Fields["price"].([]any)
		for _, text := range texts {
			price, _ := money.Parse(text.(string), money.Hints{})
			p.Price = append(p.Price, price.Amount)
		}
	})
	read("listings/*", all, func(p *shopPage) {
		if p.set = "pages that sell nothing (no rows)"; len(p.Products) > 0 {
			p.set, p.kind = "listings (F1 of name and price)", product.Listing
		}
	})
	for _, pattern := range []string{"schema", "sites/restaurant-*", "sites/movie-*", "sites/job-*", "sites/university-*"} {
		read(pattern, map[bool]int{true: all, false: 5}[pattern == "schema"], func(p *shopPage) { p.set = "pages that sell nothing (no rows)" })
	}
	read("content", all, func(p *shopPage) {
		switch p.Kind {
		case "forum", "documentation":
			p.set = "pages that sell nothing (no rows)"
		case "article":
			p.set, p.mayList = "articles (not taken for a product page)", true
		case "service":
			p.set, p.mayList, p.weight = "pages of services (not taken for a product page)", true, 0.25
		case "collection":
			p.set, p.kind = "collections, some without prices (taken for a listing)", product.Listing
		case "product":
			if !offered[p.Page] {
				p.set, p.kind = "other product pages, some without a price (taken for one)", product.ProductPage
			}
		}
	})
	return pages, err
}

var namingAttribute = regexp.MustCompile(`\s(?:class|id|data-[\w-]+)="[^"]*"`)

func (p *shopPage) read() (page.Page, error) {
	read, err := readPage(p.dir, p.Page, "")
	if p.scrambled {
		read.HTML = namingAttribute.ReplaceAllFunc(read.HTML, func(attribute []byte) []byte {
			name, value, _ := strings.Cut(string(attribute), `"`)
			return []byte(name + `"` + strings.Map(shiftLetter, value))
		})
	}
	return read, err
}

func shiftLetter(r rune) rune {
	if lower := r | 0x20; 'a' <= lower && lower <= 'z' {
		return 'a' + (lower-'a'+7)%26
	}
	return r
}

func (p *shopPage) accepts(amount string) bool {
	return amount == "" && len(p.Price) == 0 || slices.ContainsFunc(p.Price, func(want string) bool { return sameAmount(amount, want) })
}

func (p *shopPage) sells(got product.Product) bool {
	for _, want := range p.Products {
		if sameAmount(got.Price, want.Price) && sameName(got.Name, append([]string{want.Name, want.Shown}, want.Alt...)) {
			return true
		}
	}
	return p.priced && p.accepts(got.Price) || sameName(got.Name, p.Other)
}

// score is 1 for a result that is right in all that the page's labels tell.
func (p *shopPage) score(result product.Result) float64 {
	first, right := append(result.Products(), product.Product{})[0], result.Kind == p.kind
	switch {
	case len(p.Products) > 0:
		hits, given := 0, 0
		for _, got := range result.Products() {
			if !sameName(got.Name, p.Other) {
				if given++; p.sells(got) {
					hits++
				}
			}
		}
		return min(1, 2*float64(hits)/float64(given+len(p.Products)))
	case p.priced:
		right = p.accepts(first.Price) && (p.Currency == "" || p.Currency == first.Currency && (p.Availability == nil || p.Availability == first.Availability))
	case p.mayList:
		right = result.Kind != product.ProductPage
	}
	if right {
		return 1
	}
	return 0
}

func sameAmount(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && x == y
}

// sameName is true if a name shares three quarters of its words with any of the others.
func sameName(name string, others []string) bool {
	distinct := func(text string) int { return len(slices.Compact(slices.Sorted(lexicon.EachWord(text)))) }
	return slices.ContainsFunc(others, func(other string) bool {
		union := distinct(name + " " + other)
		return union > 0 && 4*(distinct(name)+distinct(other)-union) >= 3*union
	})
}

// share makes up for the data holding far more articles than a user gives to a product finder.
func (p *shopPage) share() float32 {
	switch {
	case p.priced || len(p.Products) > 0:
		return 1
	case p.kind == product.Listing:
		return 0.5
	}
	return 0.2
}
