package page

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type file struct {
	path string
	size int64
	err  error
}

// files yields the named file, or the pages below the named folder in name
// order. It tells passedOver, which may be nil, what else the folder holds.
func files(name string, passedOver func(message string)) iter.Seq[file] {
	return func(yield func(file) bool) {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			yield(file{path: name, err: err})
		case !info.IsDir():
			yield(file{path: name, size: info.Size()})
		default:
			// Beside other pages, JSON files are examples, results and metadata.
			w := &walker{takesJSON: new(walker).walk(name, func(f file) bool { return f.err != nil })}
			if !w.walk(name, yield) {
				return
			}
			if len(w.others) > 0 && passedOver != nil {
				passedOver(name + ": " + w.summary())
			}
			if !w.found {
				yield(file{path: name, err: errors.New("the folder holds no pages")})
			}
		}
	}
}

// A walker finds the pages of a folder.
type walker struct {
	takesJSON bool
	found     bool
	others    map[string]int // how many files were passed over, by their kind
}

// walk follows links to files and not those to folders, which can form a loop.
func (w *walker) walk(folder string, yield func(file) bool) bool {
	children, err := os.ReadDir(folder)
	if err != nil && !yield(file{path: folder, err: err}) {
		return false
	}
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		more := true
		switch kind := extension(path); {
		case strings.HasPrefix(child.Name(), "."):
		case child.IsDir() && holdsSavedParts(path):
			_ = filepath.WalkDir(path, func(_ string, part fs.DirEntry, _ error) error { // only to count
				if part != nil && !part.IsDir() {
					w.passOver("saved beside a page")
				}
				return nil
			})
		case child.IsDir():
			more = w.walk(path, yield)
		case namedAsOther(path) || kind == "json" && !w.takesJSON:
			w.passOver("." + kind)
		default:
			if info, err := os.Stat(path); err != nil {
				w.found, more = true, yield(file{path: path, err: err})
			} else if info.Mode().IsRegular() {
				w.found, more = true, yield(file{path: path, size: info.Size()})
			}
		}
		if !more {
			return false
		}
	}
	return true
}

func (w *walker) passOver(kind string) {
	if w.others == nil {
		w.others = map[string]int{}
	}
	w.others[kind]++
}

func (w *walker) summary() string {
	const shown = 4
	kinds := slices.Sorted(maps.Keys(w.others))
	slices.SortStableFunc(kinds, func(a, b string) int { return w.others[b] - w.others[a] })
	total := 0
	for i, kind := range kinds {
		total += w.others[kind]
		kinds[i] = fmt.Sprint(w.others[kind], " ", kind)
	}
	if len(kinds) > shown {
		kinds = append(kinds[:shown], "…")
	}
	return fmt.Sprintf("passed over %s (%s)", counted(total, "file"), strings.Join(kinds, ", "))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// partsEndings are what browsers, by their language, add to a page's name for
// the folder of its frames and pictures.
const partsEndings = " files file dateien fichiers bestanden archivos filer tiedostot pliki soubory súbory elemei ficheiros arquivos" +
	" dosyalar dosyaları datoteke fitxers failid fails bylos fajlovi fitxategiak файлы файли αρχεία "

// holdsSavedParts recognises that folder: it has a page's name and one more
// word, which is a known one, or else the page loads something from it.
func holdsSavedParts(folder string) bool {
	name := filepath.Base(folder)
	at := strings.LastIndexAny(name, "_-.")
	if at <= 0 {
		return false
	}
	for _, extension := range []string{".html", ".htm", ".xhtml", ".HTML", ".HTM"} {
		path := filepath.Join(filepath.Dir(folder), name[:at]+extension)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return strings.Contains(partsEndings, " "+strings.ToLower(name[at+1:])+" ") || loadsFrom(path, info.Size(), name)
		}
	}
	return false
}

func loadsFrom(path string, size int64, folder string) bool {
	html, _ := readFile(path, size, DefaultMaxSize, new([]byte))
	return slices.ContainsFunc([]string{folder, "./" + folder, url.PathEscape(folder)}, func(spelling string) bool {
		return bytes.Contains(html, []byte(`src="`+spelling+"/"))
	})
}

// extension looks behind ".gz" and before the query that wget keeps in names.
func extension(path string) string {
	name, _, _ := strings.Cut(strings.ToLower(filepath.Base(path)), "?")
	return strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(name, ".gz")), ".")
}

// typeByName returns the Content-Type that a browser would give a file, where that matters.
func typeByName(path string) string {
	switch extension(path) {
	case "json", "jsonl", "ndjson":
		return "application/json"
	case "xhtml", "xht", "xml", "rss", "atom":
		return "application/xml"
	}
	return ""
}

func namedAsPage(path string) bool {
	switch extension(path) {
	case "html", "htm", "xhtml", "xht", "shtml", "mhtml", "mht":
		return true
	}
	return false
}

// namedAsOther lists what is no page, as saved pages go by any name or none.
func namedAsOther(path string) bool {
	switch extension(path) {
	case "sift", "jsonl", "ndjson", "csv", "tsv", "xlsx", "xls", "parquet", "db", "db-wal", "db-shm", "sqlite",
		"txt", "md", "log", "toml", "yaml", "yml", "ini", "cdx", "cdxj", "go", "py", "sh", "bak",
		"css", "js", "mjs", "map", "wasm", "woff", "woff2", "ttf", "otf", "eot", "swf",
		"png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "ico", "bmp", "tif", "tiff",
		"mp3", "mp4", "webm", "mov", "ogg", "wav", "pdf", "doc", "docx", "zip", "tar", "tgz", "xz", "bz2", "zst", "7z", "exe":
		return true
	}
	return false
}
