// Package embedded reads the data that a page carries beside its text, as JSON
// values. It runs no script, and takes time and memory in proportion to the page.
//
// data.go has the sources, each read on first use. schema.go and microdata.go
// read what a page declares; state.go, script.go, flight.go and flat.go the
// state of apps. All parse with literal.go and resolve references with link.go.
// value.go and text.go are the values; path.go, trail.go and lists.go find
// things in them.
package embedded

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/websift/websift/internal/element"
)

// The keys of a page's data.
const (
	SchemaKey     = "schema"     // declared items, by type
	MetaKey       = "meta"       // meta tags, by lower-case name; a repeated one is an array
	ScriptsKey    = "scripts"    // JSON blocks by id, and literals by the name that they are given
	AttributesKey = "attributes" // JSON in attributes, by their name
	FetchedKey    = "fetched"    // answers that the page fetched, by path
)

var sourceKeys = []string{SchemaKey, MetaKey, ScriptsKey, AttributesKey, FetchedKey}

// Data is the embedded data of one page. It is safe for concurrent use, and its
// values do not refer to the page's memory.
type Data struct {
	doc      *element.Doc
	self     func() *Value
	root     func() *Value
	declared func() []*Value
	sources  map[string]func() *Value

	mu       sync.Mutex
	warnings []string
}

// Read returns the data of a page as it was scanned. Nothing is read yet.
func Read(doc *element.Doc) *Data {
	d := &Data{doc: doc}
	d.self, d.root, d.declared = sync.OnceValue(d.readSelf), sync.OnceValue(d.readRoot), sync.OnceValue(d.readDeclared)
	d.sources = map[string]func() *Value{
		SchemaKey: sync.OnceValue(d.readSchema), MetaKey: sync.OnceValue(d.readMeta), ScriptsKey: sync.OnceValue(d.readScripts),
		AttributesKey: sync.OnceValue(d.readAttributes), FetchedKey: sync.OnceValue(d.readFetched),
	}
	return d
}

// Root returns all the data, as paths see it: the page itself if it is JSON, or
// else an object of the sources that hold anything.
func (d *Data) Root() *Value { return d.root() }

// Self returns the value of a page that is JSON or a feed, and nil for any
// other. JSON Lines give an array.
func (d *Data) Self() *Value { return d.self() }

// Source returns Root().Get(key), and reads no other source.
func (d *Data) Source(key string) *Value {
	if self := d.Self(); self != nil {
		return self.Get(key)
	}
	if read := d.sources[key]; read != nil && read().Len() > 0 {
		return read()
	}
	return nil
}

// Meta returns the page's meta tags, such as Open Graph's: Meta().Get("og:title").Text().
func (d *Data) Meta() *Value { return d.sources[MetaKey]() }

// Warnings says what was left out of the sources that have been read, and why.
func (d *Data) Warnings() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.warnings)
}

func (d *Data) readRoot() *Value {
	if self := d.Self(); self != nil {
		return self
	}
	root := newValue(Object, -1)
	for _, key := range sourceKeys {
		if source := d.Source(key); source != nil {
			root.add(key, source)
		}
	}
	return root
}

func (d *Data) readSelf() *Value {
	source := bytes.TrimLeft(bytes.TrimPrefix(d.doc.Source, []byte("\ufeff")), " \t\r\n")
	if len(source) == 0 || source[0] != '{' && source[0] != '[' && source[0] != '/' { // a comment may come first
		return d.readFeed()
	}
	p := parser{lexer: lexer{src: string(source)}, element: -1}
	values := p.values()
	switch {
	case errors.Is(p.err, errSyntax) && bytes.Contains(source[:p.pos], []byte(`":`)):
		d.warn(func() string {
			return fmt.Sprintf("the JSON is left out: it has a mistake on line %d", 1+bytes.Count(d.doc.Source[:len(d.doc.Source)-len(p.rest())], []byte("\n")))
		})
	case p.err != nil && !errors.Is(p.err, errSyntax):
		d.warn(func() string { return "the JSON is left out: " + p.err.Error() })
	case p.err == nil && p.peek() == 0 && values != nil:
		return oneOrMany(values)
	}
	return nil
}

// warn takes a function, as finding a line's number costs a pass over the page.
func (d *Data) warn(message func() string) {
	const most = 5
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.warnings) < most {
		d.warnings = append(d.warnings, message())
	}
}

func (d *Data) warnAt(at int, err error) {
	d.warn(func() string {
		line, _ := d.doc.Position(at)
		return fmt.Sprintf("the data on line %d is left out: %v", line, err)
	})
}

func (d *Data) warnOfCut(l *linker) {
	if l.cut {
		d.warn(func() string {
			return "some references in the page's data are not followed: they multiply or nest beyond the limit"
		})
	}
}

// attrs yields the attributes of element i, if it is a start tag.
func (d *Data) attrs(i int) iter.Seq[element.RawAttr] {
	return func(yield func(element.RawAttr) bool) {
		const shortest = len("<a a=[1,2]>")
		e := d.doc.Elements[i]
		if e.IsStart() && e.Code != element.Comment && e.Code != element.Doctype && int(e.End-e.Start) >= shortest {
			element.RawAttrs(d.doc.Raw(i))(yield)
		}
	}
}
