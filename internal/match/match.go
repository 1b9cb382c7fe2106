package match

import (
	"fmt"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/embedded"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/syntax"
)

// mostKept is how many events and choices a machine keeps room for between matches.
const mostKept = 1 << 20

// Options says how a page is matched.
type Options struct {
	// URL is the page's address, or "".
	URL string
	// All asks for every non-overlapping match, not the first.
	All bool
	// Bindings asks where each value came from.
	Bindings bool
	// Rewritten says that the page is the Result.Doc of a template with the same directives.
	Rewritten bool
	// Stopped, such as a context's Err, ends the match with its error. It may be nil.
	Stopped func() error

	// These two spare the memory for the output of a large page. With either,
	// Result.Matches holds only the first match.

	// OnMatch takes each match as it is found.
	OnMatch func(Match)
	// OnBinding takes each binding as it completes. Without OnMatch, no record is built.
	OnBinding func(*element.Doc, Binding)
}

// A Result is what a template found on a page.
type Result struct {
	// Doc is the page after the template's directives. All positions index its
	// elements.
	Doc *element.Doc
	// Matches is empty if the page did not match.
	Matches []Match
	// Warnings names values that were lost or are doubtful, and why.
	Warnings []string
}

// A Match is one record and the elements that it covers.
type Match struct {
	From, To int
	Fields   record.Object
	// Bindings are in the order in which they completed, those that lost to an
	// earlier place of the same name included.
	Bindings []Binding
}

// A Binding is one value and where it stood.
type Binding struct {
	Name string
	// Path is the name behind those of the named repeats around it: "cast.actor".
	Path string
	// Item is the index of its object in the innermost of those repeats.
	Item int
	Node *syntax.Node
	// Attr is the attribute of element From that held the value, or "".
	Attr     string
	From, To int
	// Datum is what a path found, or nil. From and To are then equal.
	Datum *embedded.Value
	// Value is the field's value, or nil.
	Value     any
	converted bool
}

// Written returns the value as the bindings format prints it.
func (b Binding) Written(doc *element.Doc) string {
	if !b.converted {
		return doc.Written(b.From, b.To)
	}
	return element.Canonical(plain(b.Value))
}

func plain(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case money.Price:
		return element.Canonical(value.Amount + " " + value.Currency)
	case Link:
		return value.URL
	}
	return fmt.Sprint(value)
}

// Match runs the template on a page. Unless it is stopped, the only error is a page
// that a directive or a path would take past a limit. The result's Fields do not
// refer to the page.
func (p *Program) Match(doc *element.Doc, options Options) (Result, error) {
	if !options.Rewritten {
		var err error
		if doc, err = p.rewrite(doc); err != nil {
			return Result{}, err
		}
	}
	m := p.machine(doc)
	defer p.release(m)
	m.stopped = options.Stopped
	b := builder{machine: m, reader: reader{doc: doc, url: options.URL}, keepBindings: options.Bindings, onBinding: options.OnBinding}
	b.skipRecords = options.OnBinding != nil && options.OnMatch == nil
	result := Result{Doc: doc}
	m.each(p.main, options.All && p.main.parts[0].segment == nil, func(hits []hit) {
		match := b.match(p.root, hits)
		if cap(m.trail)+cap(m.stack) > mostKept {
			m.trail, m.stack = nil, nil // writing so large a record needs the room
		}
		if match.From == match.To && !b.boundData {
			b.warn("the template matched without consuming anything: all of it is optional, and none of it is at the start of the page")
		}
		if options.OnMatch != nil {
			options.OnMatch(match)
		}
		if result.Matches == nil || options.OnMatch == nil && options.OnBinding == nil {
			result.Matches = append(result.Matches, match)
		}
	})
	if m.err != nil {
		return Result{}, m.err
	}
	if m.data != nil && m.data.err != nil {
		return Result{}, m.data.err
	}
	if m.data != nil && m.data.missed { // what could not be read may be the reason
		for _, warning := range m.data.data.Warnings() {
			b.warn(warning)
		}
	}
	result.Warnings = b.finishWarnings()
	return result, nil
}

// each visits the first match or all. A template that can match nothing would
// do so between all its real matches, so that counts only if there are none.
func (m *machine) each(s *search, all bool, visit func([]hit)) {
	size := int32(m.doc.Len())
	matched, consumed := false, false
	for from := int32(0); from <= size; {
		hits, ok := m.locate(s, from, 0, size)
		if !ok {
			break
		}
		if !all {
			visit(hits)
			return
		}
		start, end := extent(hits)
		if matched = true; start < end {
			consumed = true
			visit(hits)
		}
		// The marks on the path that matched are no failures. The next search
		// can meet only those at its very start.
		from = max(end, start+1)
		m.memo.forget(from)
		m.trail = m.trail[:0]
	}
	if matched && !consumed {
		m.memo.reset()
		m.each(s, false, visit)
	}
}

// A hit is where one part of a search matched.
type hit struct {
	start, end  int32
	first, last int // its events in the trail
}

// locate finds the parts of a search between lo and hi.
func (m *machine) locate(s *search, from, lo, hi int32) (hits []hit, ok bool) {
	for _, part := range s.parts {
		first := len(m.trail)
		if start, end, ok := m.find(part.entry, from, lo, hi); ok {
			hits = append(hits, hit{start, end, first, len(m.trail)})
		} else if part.segment != nil && part.segment.Required {
			return nil, false
		}
	}
	return hits, hits != nil
}

// extent returns the span of the hits that consumed something, or if none did
// the first.
func extent(hits []hit) (start, end int32) {
	start, end = hits[0].start, hits[0].end
	for _, h := range hits {
		if start == end {
			start, end = h.start, h.end
		} else if h.start < h.end {
			start, end = min(start, h.start), max(end, h.end)
		}
	}
	return start, end
}

func (p *Program) machine(doc *element.Doc) *machine {
	m, ok := p.machines.Get().(*machine)
	if !ok {
		m = &machine{insts: p.insts, memo: newMemo(p.rows)}
	}
	m.doc = doc
	return m
}

func (p *Program) release(m *machine) {
	m.doc, m.elements, m.detective, m.data, m.trail = nil, nil, nil, nil, m.trail[:0]
	m.stopped, m.err = nil, nil
	m.memo.reset()
	p.machines.Put(m)
}
