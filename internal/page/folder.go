package page

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

type file struct {
	path string
	size int64
	err  error
}

// files yields the named file, or the pages below the named folder in name order.
func files(name string) iter.Seq[file] {
	return func(yield func(file) bool) {
		info, err := os.Stat(name)
		switch {
		case err != nil:
			yield(file{path: name, err: err})
		case !info.IsDir():
			yield(file{path: name, size: info.Size()})
		default:
			found := false
			walk(name, func(f file) bool {
				found = true
				return yield(f)
			})
			if !found {
				yield(file{path: name, err: errors.New("the folder holds no pages")})
			}
		}
	}
}

// walk follows links to files and not those to folders, which can form a loop.
func walk(folder string, yield func(file) bool) bool {
	children, err := os.ReadDir(folder)
	if err != nil && !yield(file{path: folder, err: err}) {
		return false
	}
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		more := true
		switch {
		case strings.HasPrefix(child.Name(), "."):
		case child.IsDir():
			more = holdsSavedParts(path) || walk(path, yield)
		case !namedAsOther(path):
			var info fs.FileInfo
			if info, err = os.Stat(path); err != nil {
				more = yield(file{path: path, err: err})
			} else if info.Mode().IsRegular() {
				more = yield(file{path: path, size: info.Size()})
			}
		}
		if !more {
			return false
		}
	}
	return true
}

// holdsSavedParts recognises the folder of frames and images that a browser
// saves beside a page.
func holdsSavedParts(folder string) bool {
	stem, ok := strings.CutSuffix(folder, "_files")
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	return ok && (exists(stem+".html") || exists(stem+".htm"))
}

// extension looks behind ".gz" and before the query that wget keeps in names.
func extension(path string) string {
	name, _, _ := strings.Cut(strings.ToLower(filepath.Base(path)), "?")
	return strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(name, ".gz")), ".")
}

func namedAsPage(path string) bool {
	switch extension(path) {
	case "html", "htm", "xhtml", "shtml":
		return true
	}
	return false
}

// namedAsOther lists what is no page, as saved pages go by any name or none.
func namedAsOther(path string) bool {
	switch extension(path) {
	case "sift", "json", "jsonl", "ndjson", "csv", "tsv", "xlsx", "xls", "parquet", "db", "db-wal", "db-shm", "sqlite",
		"txt", "md", "log", "toml", "yaml", "yml", "ini", "cdx", "cdxj", "go", "py", "sh", "bak",
		"css", "js", "mjs", "map", "wasm", "woff", "woff2", "ttf", "otf", "eot", "swf",
		"png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "ico", "bmp", "tif", "tiff",
		"mp3", "mp4", "webm", "mov", "ogg", "wav", "pdf", "doc", "docx", "zip", "tar", "tgz", "xz", "bz2", "zst", "7z", "exe":
		return true
	}
	return false
}
