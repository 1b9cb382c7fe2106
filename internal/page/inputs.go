package page

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"sync"

	"github.com/websift/websift/internal/spool"
)

// Inputs are the pages that a command line names. Set the fields before the
// first pass over them, and make one pass at a time.
type Inputs struct {
	// Names are files, folders, archives, URLs and "-" for Stdin.
	Names []string
	Stdin io.Reader
	// BaseURL is the address of pages that bring none of their own.
	BaseURL string
	// Encoding overrides what pages declare.
	Encoding string
	// MaxSize limits a page after decompression; 0 means DefaultMaxSize.
	MaxSize int64
	// Fetch gets a URL. It is called from several goroutines.
	Fetch func(ctx context.Context, url string) (Page, error)
	// ReuseBuffers lets Each overwrite a page's HTML once it has been emitted.
	ReuseBuffers bool

	kept    map[string]*spool.Spool // streams, which cannot be opened twice
	fetched sync.Map                // sampled URLs, so that none is fetched twice
}

// An entry is a page that has been found and not yet decoded, or a failure to
// find one. The costly part, load, is left to whichever core is free.
type entry struct {
	source string
	size   int64 // a guess at the memory that it takes
	err    error
	load   func(ctx context.Context, buffer *[]byte) (Page, error)
}

// errNoPage is how load says that a file met in a folder is to be passed over.
var errNoPage = errors.New("not a page")

func (in *Inputs) limit() int64 {
	if in.MaxSize > 0 {
		return in.MaxSize
	}
	return DefaultMaxSize
}

// Several reports whether the inputs are of a kind that holds more than one
// page: two names, a folder or an archive.
func (in *Inputs) Several() bool {
	if len(in.Names) != 1 {
		return true
	}
	info, err := os.Stat(in.Names[0])
	return err == nil && (info.IsDir() || info.Mode().IsRegular() && isArchiveFile(in.Names[0]))
}

// Count returns the number of pages, or 0 where only reading them would tell.
func (in *Inputs) Count(ctx context.Context) int {
	count := 0
	for _, name := range in.Names {
		if IsURL(name) {
			count++
			continue
		}
		if isStream(name) {
			return 0
		}
		for file := range files(name) {
			if ctx.Err() != nil || isArchiveFile(file.path) {
				return 0
			}
			count++
		}
	}
	return count
}

// Close frees what Sample and Find kept.
func (in *Inputs) Close() {
	for _, kept := range in.kept {
		kept.Close()
	}
}

func (in *Inputs) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, name := range in.Names {
			var more bool
			switch {
			case IsURL(name):
				more = yield(in.urlEntry(name))
			case isStream(name):
				more = in.streamEntries(name, yield)
			default:
				more = in.pathEntries(name, yield)
			}
			if !more {
				return
			}
		}
	}
}

func (in *Inputs) urlEntry(url string) entry {
	return entry{source: url, load: func(ctx context.Context, _ *[]byte) (Page, error) {
		if p, ok := in.fetched.Load(url); ok {
			return p.(Page), nil
		}
		if in.Fetch == nil {
			return Page{}, errors.New("URLs cannot be read here: save the page and name the file")
		}
		return in.Fetch(ctx, url)
	}}
}

func (in *Inputs) pathEntries(name string, yield func(entry) bool) bool {
	for file := range files(name) {
		var more bool
		switch {
		case file.err != nil:
			more = yield(entry{source: file.path, err: plain(file.err)})
		case isArchiveFile(file.path):
			more = in.streamEntries(file.path, yield)
		default:
			more = yield(in.fileEntry(file, file.path != name))
		}
		if !more {
			return false
		}
	}
	return true
}

func (in *Inputs) fileEntry(f file, inFolder bool) entry {
	return entry{source: f.path, size: f.size, load: func(_ context.Context, buffer *[]byte) (Page, error) {
		body, err := readFile(f.path, f.size, in.limit(), buffer)
		if err != nil {
			return Page{}, plain(err)
		}
		p, err := New(f.path, in.BaseURL, body, in.Encoding)
		if err != nil && inFolder && !namedAsPage(f.path) {
			return p, errNoPage
		}
		return p, err
	}}
}

// isStream reports whether a name is standard input, a pipe or a device.
func isStream(name string) bool {
	if name == "-" {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func (in *Inputs) openStream(name string) (io.ReadCloser, error) {
	if kept := in.kept[name]; kept != nil {
		r, err := kept.Reader()
		return io.NopCloser(r), err
	}
	if name == "-" {
		return io.NopCloser(in.Stdin), nil
	}
	return os.Open(name)
}

// streamEntries reads from start to end one page or one archive.
func (in *Inputs) streamEntries(name string, yield func(entry) bool) bool {
	stream, err := in.openStream(name)
	if err != nil {
		return yield(entry{source: name, err: plain(err)})
	}
	defer stream.Close()
	content, err := decompress(stream)
	if err != nil {
		return yield(entry{source: name, err: plain(err)})
	}
	if isArchive(content) {
		return in.archiveEntries(name, content, yield)
	}
	body, err := ReadAll(content, in.limit())
	return yield(entry{source: name, size: int64(len(body)), err: plain(err), load: func(context.Context, *[]byte) (Page, error) {
		return New(name, in.BaseURL, body, in.Encoding)
	}})
}
