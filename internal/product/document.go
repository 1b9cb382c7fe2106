package product

import (
	"cmp"
	"errors"
	"hash/crc32"
	"iter"
	"slices"
	"strings"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
	"github.com/websift/websift/internal/money"
	"github.com/websift/websift/internal/page"
)

// A document is a page that is ready to be searched, any number of times, by
// one goroutine at a time.
type document struct {
	*layout.Page
	runs                             []layout.Run
	source, address, base, canonical string
	id                               uint32 // tells the page from the others of its site
	// These hold tags, in page order.
	images, links, controls, headings, menus, pagers, sheets []int

	meta     metadata
	money    money.Hints
	mentions []mention
	// Where each payable mention stands, and a count of the clusters up to it.
	payables, payableClusters []int
	names                     []name
	title                     *name
	titleWords                []string
	related                   []span
	// The bytes of text outside the page's chrome, and those of them in paragraphs.
	contentChars, proseChars int
	// The amounts in the description and in scripts, once they are asked for.
	described []money.Found
	slipped   []float64
}

// Many questions climb the tree, so its depth bounds the time.
const deepest = 512

var errDeep = errors.New("elements are nested more than 512 deep")

func read(p page.Page, options Options) (*document, error) {
	d := &document{Page: layout.Read(p), source: p.Source}
	if err := d.index(); err != nil {
		return nil, err
	}
	d.runs = d.Runs()
	d.readMetadata()
	d.locate(p.URL)
	if options.Without&StageMetadata != 0 {
		d.meta = metadata{title: d.meta.title}
	}
	d.money = d.moneyHints()
	d.findMentions()
	d.findNames()
	d.title = d.findTitle()
	d.titleWords = lexicon.Words(d.titleText())
	d.findRelated()
	d.measureContent()
	return d, nil
}

func (d *document) index() error {
	for at := range d.Len() {
		if d.Depth(at) > deepest && d.Within(at)&layout.IsInert == 0 {
			return errDeep
		}
		hints := d.Hints(at)
		if hints == 0 {
			continue
		}
		for _, kind := range [...]struct {
			hints layout.Hint
			tags  *[]int
		}{
			{layout.IsImage, &d.images}, {layout.IsLink, &d.links}, {layout.IsButton | layout.SaysBuy, &d.controls},
			{layout.IsHeading, &d.headings}, {layout.SaysPaging, &d.pagers},
		} {
			if hints&kind.hints != 0 {
				*kind.tags = append(*kind.tags, at)
			}
		}
	}
	for at := range d.Tags(layout.Root, "select", "input") {
		if d.Is(at, "select") || d.Doc.HasAttrValue(at, "type", "radio") {
			d.menus = append(d.menus, at)
		}
	}
	for at := range d.Tags(layout.Root, "link") {
		switch strings.ToLower(d.Attr(at, "rel")) {
		case "canonical":
			d.canonical = d.Attr(at, "href")
		case "stylesheet":
			d.sheets = append(d.sheets, at)
		}
	}
	return nil
}

// locate settles the page's address and the base of its links. A saved page
// often states the address that it came from.
func (d *document) locate(address string) {
	d.id = hash(cmp.Or(address, d.source))
	for _, stated := range [...]string{d.canonical, d.meta.openGraph.url} {
		if absolute, ok := page.Resolve("", stated); ok && address == "" && leadsToPage(stated) {
			address = absolute
		}
	}
	d.address, d.base = address, address
	if href, stated := d.Doc.Base(); stated {
		if base, ok := page.Resolve(address, href); ok {
			d.base = base
		}
	}
}

func hash(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// A span is a range of elements: one subtree, or several that follow each other.
type span struct{ first, end int }

func (d *document) span(at int) span { return span{max(at, 0), d.End(at)} }

func (s span) holds(at int) bool { return s.first <= at && at < s.end }

// of returns those of the ordered indexes that lie in the span.
func (s span) of(indexes []int) []int {
	from, _ := slices.BinarySearch(indexes, s.first)
	to, _ := slices.BinarySearch(indexes, s.end)
	return indexes[from:max(from, to)]
}

// runSpan returns the span of the runs from up to to, as far as the page has them.
func (d *document) runSpan(from, to int) span { return span{d.runAt(from), d.runAt(to)} }

// runAt returns where a run starts, or where the page does or ends.
func (d *document) runAt(run int) int {
	switch {
	case run < 0:
		return 0
	case run >= len(d.runs):
		return d.Len()
	}
	return int(d.runs[run].At)
}

// around returns the span of some texts before and after an element.
func (d *document) around(at, before, after int) span {
	return d.runSpan(d.RunsBefore(at)-before, d.RunsBefore(at)+after)
}

// texts yields the runs of a span with their indexes.
func (d *document) texts(s span) iter.Seq2[int, layout.Run] {
	return func(yield func(int, layout.Run) bool) {
		for i := d.RunsBefore(s.first); i < d.RunsBefore(s.end) && yield(i, d.runs[i]); {
			i++
		}
	}
}

func (d *document) holder(run int) int { return int(d.runs[run].Holder) }

// hasBlock reports whether a tag inside an element puts text on a line of its own.
func (d *document) hasBlock(at int) bool {
	if lines := d.Lines(at); lines != 1 {
		return lines > 1
	}
	for inner := d.holder(d.RunsBefore(at)); inner > at; inner = d.Parent(inner) {
		if d.Doc.Elements[inner].BreaksWords() {
			return true
		}
	}
	return false
}

// text is layout's, but parts two spans that touch: they are nearly always
// styled apart, as a brand and a name are, while <b>Fr</b>ance is not.
func (d *document) text(at int) string {
	runs := d.RunsIn(at)
	if len(runs) == 1 {
		return runs[0].Text
	}
	var text strings.Builder
	for i, r := range runs {
		if d.Within(int(r.At))&^d.Within(at)&layout.Unseen != 0 {
			continue
		}
		if text.Len() > 0 && (r.Spaced || d.Is(int(runs[i-1].Holder), "span", "a") && d.End(int(runs[i-1].Holder)) < int(r.Holder)) {
			text.WriteByte(' ')
		}
		text.WriteString(r.Text)
	}
	return text.String()
}

// up returns the ancestor at the given depth, or the element if it is above that.
func (d *document) up(at, depth int) int {
	for d.Depth(at) > depth {
		at = d.Parent(at)
	}
	return at
}

// part is equal for tags with one name and the same classes.
func (d *document) part(at int) uint32 {
	if at == layout.Root {
		return 0
	}
	return layout.Mix(uint32(d.Doc.Elements[at].Code), d.class(at))
}

func (d *document) class(at int) uint32 { return d.Outline(at).Class }

// path is a hash of an XPath without its indexes.
func (d *document) path(at int) uint32 { return d.Outline(at).Tags }
