package page

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/websift/websift/internal/spool"
)

// Inputs are the pages that a command line names. Set the fields before the
// first pass over them, and make one pass at a time.
type Inputs struct {
	// Names are files, folders, archives, URLs and "-" for Stdin.
	Names []string
	Stdin io.Reader
	// Held are pages in memory, which come before those named.
	Held []Page
	// BaseURL is the address of pages that bring none of their own.
	BaseURL string
	// Encoding overrides what pages declare.
	Encoding string
	// MaxSize limits a page after decompression; 0 means DefaultMaxSize.
	MaxSize int64
	// Fetch gets a URL. It is called from several goroutines.
	Fetch func(ctx context.Context, url string) (Page, error)
	// Allow, unless nil, is asked before a file is opened.
	Allow func(path string) error
	// ReuseBuffers lets Each overwrite a page's HTML once it has been emitted.
	ReuseBuffers bool
	// Warn is told once of what was passed over, from any goroutine. It may be nil.
	Warn func(message string)
	// Forgive picks the failures that Warn is told of instead. Should no page
	// be left, the run fails all the same. It may be nil.
	Forgive func(source string, err error) bool

	kept    map[string]*spool.Spool // streams, which cannot be opened twice
	fetched sync.Map                // sampled URLs, so that none is fetched twice
	sheets  sheetTable              // those saved beside pages
	told    sync.Map                // warnings
	// These hold the sources that loading has passed over.
	forgiven, unreadable sync.Map
}

// An entry is a page that has been found and not yet decoded, or a failure to
// find one. The costly part, load, is left to whichever core is free.
type entry struct {
	source string
	size   int64 // a guess at the memory that it takes
	// fetched marks a URL that was named, unlike one in an archive.
	fetched bool
	err     error
	load    func(ctx context.Context, buffer *[]byte) (Page, error)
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
	count := len(in.Held)
	for _, name := range in.Names {
		if IsURL(name) {
			count++
			continue
		}
		if isStream(name) {
			return 0
		}
		for file := range files(name, nil) {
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
		archives := &warcReader{in: in}
		forgiving := func(e entry) bool { return yield(in.forgiving(e)) }
		for _, p := range in.Held {
			if !yield(entry{source: p.Source, load: func(context.Context, *[]byte) (Page, error) { return p, nil }}) {
				return
			}
		}
		for _, name := range in.Names {
			var more bool
			switch {
			case IsURL(name):
				more = forgiving(in.urlEntry(name))
			case isStream(name):
				more = in.streamEntries(name, archives, forgiving)
			default:
				more = in.pathEntries(name, archives, forgiving)
			}
			if !more {
				return
			}
		}
		archives.finish(forgiving)
	}
}

func (in *Inputs) warnOnce(message string) {
	if _, told := in.told.LoadOrStore(message, true); !told && in.Warn != nil {
		in.Warn(message)
	}
}

// forgiving turns an entry's failure into a warning, if Forgive says so.
func (in *Inputs) forgiving(e entry) entry {
	if in.Forgive == nil {
		return e
	}
	return entry{source: e.source, size: e.size, fetched: e.fetched, load: func(ctx context.Context, buffer *[]byte) (p Page, err error) {
		if _, known := in.forgiven.Load(e.source); known && e.fetched {
			return p, errNoPage
		}
		if err = e.err; err == nil {
			p, err = e.load(ctx, buffer)
		}
		if err == nil || errors.Is(err, errNoPage) || ctx.Err() != nil || !in.Forgive(e.source, err) {
			return p, err
		}
		in.forgiven.Store(e.source, true)
		in.warnOnce(fmt.Sprintf("warning: %s: %v", Redact(e.source), err))
		return p, errNoPage
	}}
}

// conclude ends a pass over all the inputs, of which some gave pages or errors.
func (in *Inputs) conclude(gaveAny bool) error {
	count := func(sources *sync.Map) (n int) {
		for range sources.Range {
			n++
		}
		return n
	}
	if n := count(&in.unreadable); n > 0 {
		in.warnOnce("passed over " + counted(n, "empty or binary file"))
	}
	if !gaveAny && count(&in.forgiven) > 0 {
		return errors.New("no page could be read")
	}
	return nil
}

func (in *Inputs) urlEntry(url string) entry {
	return entry{source: url, fetched: true, load: func(ctx context.Context, _ *[]byte) (Page, error) {
		if p, ok := in.fetched.Load(url); ok {
			return p.(Page), nil
		}
		if in.Fetch == nil {
			return Page{}, errors.New("URLs cannot be read here: save the page and name the file")
		}
		return in.Fetch(ctx, url)
	}}
}

func (in *Inputs) pathEntries(name string, archives *warcReader, yield func(entry) bool) bool {
	for file := range files(name, in.warnOnce) {
		if file.err == nil && in.Allow != nil {
			file.err = in.Allow(file.path)
		}
		var more bool
		switch {
		case file.err != nil:
			more = yield(entry{source: file.path, err: plain(file.err)})
		case isArchiveFile(file.path):
			more = in.streamEntries(file.path, archives, yield)
		default:
			more = yield(in.fileEntry(file, name))
		}
		if !more {
			return false
		}
	}
	return true
}

// fileEntry reads a file that was named, or found in the folder that was.
func (in *Inputs) fileEntry(f file, named string) entry {
	inFolder, root := f.path != named, named
	if !inFolder {
		root = filepath.Dir(named)
	}
	return entry{source: f.path, size: f.size, load: func(_ context.Context, buffer *[]byte) (Page, error) {
		body, err := readFile(f.path, f.size, in.limit(), buffer)
		if err != nil {
			return Page{}, plain(err)
		}
		p, err := NewTyped(f.path, in.BaseURL, body, typeByName(f.path), in.Encoding)
		if (errors.Is(err, ErrEmpty) || errors.Is(err, ErrBinary)) && inFolder && !namedAsPage(f.path) {
			in.unreadable.Store(f.path, true)
			return p, errNoPage
		}
		if p.Sheets == nil {
			p.Sheets = in.sheets.savedSheets(root, f.path)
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
func (in *Inputs) streamEntries(name string, archives *warcReader, yield func(entry) bool) bool {
	stream, err := in.openStream(name)
	if err != nil {
		return yield(entry{source: name, err: plain(err)})
	}
	defer stream.Close()
	content, err := decompress(stream)
	if err != nil {
		return yield(entry{source: name, err: plain(err)})
	}
	if isWARC(content) {
		return archives.entries(name, content, yield)
	}
	if isHAR(content) {
		return in.harEntries(name, content, yield)
	}
	body, err := ReadAll(content, in.limit())
	return yield(entry{source: name, size: int64(len(body)), err: plain(err), load: func(context.Context, *[]byte) (Page, error) {
		return New(name, in.BaseURL, body, in.Encoding)
	}})
}
