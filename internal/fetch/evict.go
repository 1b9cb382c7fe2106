package fetch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// DefaultCacheSize is the limit on a cache's files together.
const DefaultCacheSize = 1 << 30

// wrote counts a new file, and trims the cache each time that it may have
// grown by a tenth of its limit.
func (c *cache) wrote(size int) {
	if c.written.Add(int64(size)) > c.maxSize/10 {
		c.trim()
	}
}

// trim deletes the entries that were checked longest ago, until the rest fit.
// The folder is the user's, so it touches no file that is not named as an entry.
func (c *cache) trim() {
	if c.written.Swap(0) == 0 {
		return
	}
	type entryFile struct {
		path string
		fs.FileInfo
	}
	var files []entryFile
	var total int64
	names, _ := fs.Glob(os.DirFS(c.dir), "[0-9a-f][0-9a-f]/"+strings.Repeat("[0-9a-f]", 62))
	for _, name := range names {
		path := filepath.Join(c.dir, name)
		if info, err := os.Stat(path); err == nil {
			files, total = append(files, entryFile{path, info}), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b entryFile) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if total <= c.maxSize {
			return
		}
		_ = os.Remove(file.path) // another process may have been quicker
		total -= file.Size()
	}
}
