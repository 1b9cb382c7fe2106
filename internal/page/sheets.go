package page

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/websift/websift/internal/element"
)

// MaxSheetSize is the largest style sheet that is read.
const MaxSheetSize = 4 << 20

// A sheetFinder returns the style sheet at an address, or nil.
type sheetFinder = func(url string, mayFetch bool) []byte

// LinkSheets sets the page's Sheets. Hrefs are resolved as for a page at
// location, and get is asked for the result.
func (p *Page) LinkSheets(location string, get sheetFinder) {
	html := p.HTML
	base := sync.OnceValue(func() string {
		// A <base> counts for a sheet only if it comes first, so the head will do.
		doc := element.Scan(html[:min(len(html), 16*edge)])
		defer doc.Release()
		href, _ := doc.Base()
		if base, ok := Resolve(location, href); ok {
			return base
		}
		return location
	})
	p.Sheets = func(href string, mayFetch bool) []byte {
		address, _ := Resolve(base(), href)
		address, _, _ = strings.Cut(address, "#")
		return get(address, mayFetch)
	}
}

// DecodeSheet returns a style sheet in UTF-8, or nil for what is none.
func DecodeSheet(body []byte, contentType string) []byte {
	if mediaType := MediaType(contentType); len(body) > MaxSheetSize || strings.Contains(mediaType, "html") {
		return nil
	}
	text, _ := Decode(body, contentType)
	return text
}

// A sheetTable holds style sheets by address or path. Its zero value is ready.
type sheetTable struct{ recent Recent[[]byte] }

func (t *sheetTable) add(address string, body []byte, contentType string) []byte {
	sheet := DecodeSheet(body, contentType)
	if IsURL(address) {
		address, _ = Resolve("", address)
	}
	t.recent.Put(address, sheet, len(sheet))
	return sheet
}

func (t *sheetTable) get(address string, _ bool) []byte {
	sheet, _ := t.recent.Get(address)
	return sheet
}

// savedSheets finds the sheets of the page in the file at path. They must lie
// within root, the folder that the user named or else the page's own: a page
// must not make us read any other file.
func (t *sheetTable) savedSheets(root, path string) func(href string, mayFetch bool) []byte {
	return func(href string, _ bool) []byte {
		for _, name := range savedNames(root, path, href) {
			key := root + "\x00" + name
			if sheet := t.get(key, false); sheet != nil {
				return sheet
			}
			if body := readSheet(root, name); body != nil {
				return t.add(key, body, "text/css")
			}
		}
		return nil
	}
}

// savedNames returns the names below root that an href may have been saved under.
func savedNames(root, path, href string) (names []string) {
	href, _, _ = strings.Cut(strings.TrimSpace(href), "#")
	file, _, _ := strings.Cut(href, "?")
	folder, err := filepath.Rel(root, filepath.Dir(path))
	if err != nil || strings.HasPrefix(file, "//") || strings.Contains(file, "://") {
		return nil
	}
	if strings.HasPrefix(file, "/") {
		folder = "."
	}
	unescaped, _ := url.PathUnescape(file)
	// wget keeps the query in the name, and browsers leave some "%" unescaped.
	for _, name := range []string{cmp.Or(unescaped, file), file, href} {
		names = append(names, filepath.Join(folder, filepath.FromSlash(name)))
	}
	return names
}

func readSheet(folder, name string) []byte {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxSheetSize {
		return nil
	}
	body, _ := root.ReadFile(name)
	return body
}
