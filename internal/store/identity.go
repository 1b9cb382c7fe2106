package store

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/address"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// maxKey keeps a key well inside what PostgreSQL can index.
const maxKey = 600

// ShopName returns the name under which a host's or a URL's products are stored.
func ShopName(host string) string {
	if parsed, err := url.Parse(host); err == nil && parsed.Host != "" {
		host = parsed.Host
	}
	return strings.TrimPrefix(strings.ToLower(host), "www.")
}

func shopOf(visit Visit, p record.Product) string {
	for _, candidate := range []string{visit.URL, p.URL} {
		if parsed, err := url.Parse(candidate); err == nil && parsed.Host != "" {
			return ShopName(parsed.Host)
		}
	}
	// In a saved site, a listing's product goes where its own page will put it.
	folder := filepath.Dir(visit.Source)
	if link, err := url.Parse(p.URL); err == nil && link.Path != "" {
		own := filepath.Join(folder, filepath.FromSlash(link.Path))
		if info, err := os.Stat(own); err == nil && !info.IsDir() {
			folder = filepath.Dir(own)
		}
	}
	return filepath.ToSlash(folder)
}

// urlKey is an address without what varies between links to the same page.
func urlKey(link string) string {
	parsed, ok := address.Normalize(link)
	if !ok {
		return link
	}
	key := ShopName(parsed.Host) + strings.TrimSuffix(parsed.EscapedPath(), "/")
	if parsed.RawQuery != "" {
		key += "?" + parsed.RawQuery
	}
	// After a slug or a number, a route only picks a size or a colour.
	if !strings.ContainsAny(path.Base(parsed.Path)+parsed.RawQuery, "-0123456789") {
		key += address.Route(link)
	}
	return key
}

func foldName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func nameHash(shop, name string) int64 {
	return int64(xxhash.Sum64String(shop + "\n" + foldName(name)))
}

// A sighting is a product as one page shows it.
type sighting struct {
	record.Product
	shop string
	// key identifies it within the shop: its address, else its SKU or name.
	key string
	// ownPage is set where the page is about this product alone.
	ownPage bool
	// variant is set where only its place on the page tells it from a namesake.
	variant bool
}

// sightings gives each of a page's products its key. One that the page shows
// twice counts once; different ones behind one link stay apart.
func sightings(visit Visit, products []record.Product) []sighting {
	result := make([]sighting, 0, len(products))
	shown, sharing := map[[4]string]bool{}, map[string]int{}
	for _, p := range products {
		s := sightingOf(visit, p, len(products) == 1)
		if look := [4]string{s.key, foldName(p.Name), p.SKU, p.Price}; !shown[look] && p.Name+p.URL+p.SKU != "" {
			shown[look] = true
			sharing[s.key]++
			result = append(result, s)
		}
	}
	uses := map[string]int{}
	for i := range result {
		s := &result[i]
		if sharing[s.key] > 1 {
			s.key += "#" + cmp.Or(s.SKU, foldName(s.Name))
		}
		if uses[s.key]++; uses[s.key] > 1 {
			s.variant, s.key = true, fmt.Sprint(s.key, "#", uses[s.key])
		}
		if len(s.key) > maxKey {
			s.key = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(s.key)))
		}
	}
	return result
}

func sightingOf(visit Visit, p record.Product, alone bool) sighting {
	p.Source = cmp.Or(visit.Source, p.Source)
	s := sighting{Product: p, shop: shopOf(visit, p)}
	// A saved page's address is the user's word, and may be given for many.
	vague := !page.IsURL(visit.Source) && p.URL == visit.URL
	switch {
	case vague && strings.HasSuffix(p.URL, "/"):
		s.URL = ""
	case alone && isHomePage(p.URL): // some shops call every page's canonical address "/"
		if s.URL = ""; page.IsURL(visit.Source) {
			s.URL = visit.URL
		}
	}
	switch {
	case s.URL != "" && vague:
		s.key = urlKey(s.URL) + "#" + cmp.Or(p.SKU, foldName(p.Name))
	case s.URL != "":
		s.key = urlKey(s.URL)
	case p.SKU != "":
		s.key = "sku:" + p.SKU
	default:
		s.key = "name:" + foldName(p.Name)
	}
	s.ownPage = alone && (s.URL == "" || visit.URL == "" || sameLeaf(s.URL, visit.URL))
	return s
}

func isHomePage(link string) bool {
	parsed, err := url.Parse(link)
	return err == nil && parsed.Host != "" && len(parsed.Path) <= 1 && parsed.RawQuery == ""
}

// isNamesake reports whether a stored product of the same shop and name, but
// another key, is the same thing. Names alone do not prove it: shops sell many
// a "Linen shirt".
func (s sighting) isNamesake(stored storedProduct, run string) bool {
	switch {
	case s.variant || s.shop != stored.Shop || foldName(s.Name) != foldName(stored.Name):
		return false
	case s.Currency != "" && stored.Currency != "" && s.Currency != stored.Currency: // the shop's other market
		return false
	case s.SKU != "" && stored.SKU != "":
		return s.SKU == stored.SKU
	case s.URL == "" || stored.URL == "":
		return true
	}
	return sameLeaf(s.URL, stored.URL) && (isDetour(s.URL, stored.URL) || !s.contradicts(stored, run))
}

// contradicts looks for what tells /men/shirt from /women/shirt, which may as
// well be one shirt in two departments.
func (s sighting) contradicts(stored storedProduct, run string) bool {
	// A price may have changed since an earlier run, and a listing has other pictures than a product's page.
	otherPrice := stored.run == run && s.Price != "" && stored.Price != "" && amount(s.Price) != amount(stored.Price)
	otherImage := s.ownPage == stored.ownPage && s.Image != "" && stored.Image != "" && imageName(s.Image) != imageName(stored.Image)
	return otherPrice || otherImage
}

func imageName(link string) string {
	link, _, _ = strings.Cut(link, "?")
	return path.Base(link)
}

// isDetour reports whether two addresses of the same leaf can only be two ways
// to one page: one path ends in the other, or both end in /products/NAME.
func isDetour(a, b string) bool {
	first, second := folderOf(a), folderOf(b)
	return strings.HasSuffix(first, second) || strings.HasSuffix(second, first) ||
		strings.HasSuffix(first, "/products/") && strings.HasSuffix(second, "/products/")
}

// folderOf returns the path before the leaf, with a slash at each end.
func folderOf(link string) string {
	parsed, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return parsed.Path[:max(0, strings.LastIndex(parsed.Path, "/"+leaf(parsed.Path)))] + "/"
}

// sameLeaf reports whether two addresses differ only in the way that leads to
// the page, as /sale/products/kettle and /products/kettle?from=home do.
func sameLeaf(a, b string) bool {
	first, errA := url.Parse(a)
	second, errB := url.Parse(b)
	if errA != nil || errB != nil || leaf(first.Path) != leaf(second.Path) {
		return false
	}
	// Numbers on the way, as in /p/17/kettle and /p/18/kettle, are identifiers.
	if digitsOf(first.Path) != digitsOf(second.Path) {
		return false
	}
	others := second.Query()
	for name, values := range first.Query() {
		if others.Has(name) && others.Get(name) != values[0] {
			return false
		}
	}
	return true
}

// leaf is a path's last segment that names something.
func leaf(urlPath string) string {
	if strings.HasPrefix(path.Base(urlPath), "index.") {
		urlPath = path.Dir(urlPath)
	}
	return path.Base(urlPath)
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
