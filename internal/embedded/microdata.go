package embedded

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/websift/websift/internal/element"
)

// A mark is a tag with attributes of microdata or RDFa.
type mark struct {
	element, end int
	isItem       bool
	types, names string
	isRDFa       bool
	// owned says that an item has it as a property, and open that it is being read.
	owned, open bool
}

// An itemReader turns marks into items. Nested properties and itemref read the
// same elements many times, so it spends a linker's allowance.
type itemReader struct {
	*linker
	doc   *element.Doc
	marks []mark
	ids   map[string]int
}

func (d *Data) markedItems() []*Value {
	r := itemReader{linker: newLinker(len(d.doc.Source)), doc: d.doc, marks: d.marks()}
	defer d.warnOfCut(r.linker)
	var items []*Value
	// An item that is the property of none, against the standard, counts too.
	for _, named := range []bool{false, true} {
		for i := range r.marks {
			if m := &r.marks[i]; m.isItem && !m.owned && (m.names != "") == named {
				items = append(items, r.item(m, 0))
			}
		}
	}
	var loose groups
	for i := range r.marks {
		if m := &r.marks[i]; !m.isItem && !m.owned && !m.isRDFa {
			r.addProperty(&loose, m, 0)
		}
	}
	r.cut = r.cut || r.allowance < 0
	return slices.DeleteFunc(append(items, loose.object(-1, oneOrMany)), func(item *Value) bool { return item.Len() == 0 })
}

func (d *Data) marks() (marks []mark) {
	for i := range d.doc.Elements {
		m := mark{element: i}
		for attr := range d.attrs(i) {
			is := func(name string) bool { return len(attr.Name) == len(name) && bytes.EqualFold(attr.Name, []byte(name)) }
			switch {
			case is("itemscope"):
				m.isItem = true
			case is("itemtype"), is("typeof"):
				m.isItem, m.types = true, string(attr.Value)
			case is("itemprop"):
				m.names, m.isRDFa = string(attr.Value), false
			case is("property") && m.names == "" && !isOpenGraph(attr.Value):
				m.names, m.isRDFa = string(attr.Value), true
			}
		}
		if m.isItem || m.names != "" {
			m.end = d.doc.InnerEnd(i)
			marks = append(marks, m)
		}
	}
	return marks
}

func isOpenGraph(property []byte) bool {
	prefix, _, _ := bytes.Cut(property, []byte(":"))
	return len(prefix) < len(property) && slices.Contains([]string{"og", "fb", "twitter", "article", "product", "al"}, string(prefix))
}

func (r *itemReader) item(m *mark, depth int) *Value {
	m.open = true
	defer func() { m.open = false }()
	var properties groups
	for name := range strings.FieldsSeq(m.types) {
		properties.add("@type", newString(Term(name), m.element))
	}
	if id := r.attr(m.element, "itemid", "resource", "about"); id != "" {
		properties.add("@id", newString(id, m.element))
	}
	r.allowance -= len(r.doc.Raw(m.element))
	r.addProperties(&properties, m.element+1, m.end, depth)
	for id := range strings.FieldsSeq(r.attr(m.element, "itemref")) {
		if at, ok := r.byID(id); ok && (at < m.element || at >= m.end) {
			r.addProperties(&properties, at, r.doc.InnerEnd(at), depth)
		}
	}
	return properties.object(m.element, oneOrMany)
}

// addProperties reads the marks between two elements, but not those inside other items.
func (r *itemReader) addProperties(properties *groups, from, to, depth int) {
	firstFrom := func(at int) int {
		return sort.Search(len(r.marks), func(i int) bool { return r.marks[i].element >= at })
	}
	for i := firstFrom(from); i < len(r.marks) && r.marks[i].element < to && r.allowance >= 0; {
		m := &r.marks[i]
		r.addProperty(properties, m, depth)
		if i++; m.isItem {
			i = firstFrom(m.end)
		}
	}
}

func (r *itemReader) addProperty(properties *groups, m *mark, depth int) {
	names := strings.Fields(m.names)
	// A value under several names is as many copies to whoever walks the item.
	if r.allowance -= valueCost + len(m.names); r.allowance < 0 || depth >= MaxDepth/2 {
		r.cut = true
		return
	}
	if len(names) == 0 || m.open {
		return
	}
	m.owned = true
	before := r.allowance
	var v *Value
	if m.isItem {
		v = r.item(m, depth+1)
	} else {
		v = newString(r.text(m, Term(names[0])), m.element)
		r.allowance -= len(v.text)
	}
	cost := before - r.allowance
	for i, name := range names {
		if i > 0 {
			if r.allowance < cost {
				r.cut = true
				return
			}
			r.allowance -= cost
		}
		properties.add(Term(name), v)
	}
}

func (r *itemReader) text(m *mark, name string) string {
	at := m.element
	r.allowance -= len(r.doc.Raw(at))
	value := r.attr(at, "content", "resource")
	switch r.doc.Name(at) {
	case "img", "audio", "video", "source", "embed", "iframe", "track":
		source := r.attr(at, "src")
		if source == "" || strings.HasPrefix(source, "data:") { // a stand-in until it is scrolled to
			source = r.attr(at, "data-src", "data-lazy-src", "data-original")
		}
		return cmp.Or(value, source)
	case "link", "area":
		return cmp.Or(value, r.attr(at, "href"))
	case "a":
		if holdsAddress(name) {
			value = cmp.Or(value, r.attr(at, "href"))
		}
	case "object":
		value = cmp.Or(value, r.attr(at, "data"))
	case "data", "meter", "input":
		value = cmp.Or(value, r.attr(at, "value"))
	case "time":
		value = cmp.Or(value, r.attr(at, "datetime"))
	}
	if value != "" {
		return value
	}
	r.allowance -= m.end - at
	return cmp.Or(r.doc.Visible(at+1, m.end), r.attr(at, "href"))
}

// holdsAddress reports whether a schema.org property on a link means its
// address. By the standard all do, but pages mean the words of a name or a brand.
func holdsAddress(property string) bool {
	property = strings.ToLower(property)
	return strings.HasSuffix(property, "url") || slices.Contains([]string{"image", "logo", "photo", "thumbnail", "item", "sameas",
		"availability", "itemcondition", "mainentityofpage", "additionaltype", "license", "hasmap"}, property)
}

// attr returns the first of the attributes that has a value.
func (r *itemReader) attr(at int, names ...string) string {
	for _, name := range names {
		if value, _ := r.doc.Attr(at, name); strings.TrimSpace(value) != "" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (r *itemReader) byID(id string) (at int, ok bool) {
	if r.ids == nil {
		r.ids = map[string]int{}
		for i := r.doc.Len() - 1; i >= 0; i-- {
			if id, ok := r.doc.Attr(i, "id"); ok {
				r.ids[id] = i
			}
		}
	}
	at, ok = r.ids[id]
	return at, ok
}

func (d *Data) readMeta() *Value {
	var tags groups
	code := element.CodeOf("meta")
	for i, e := range d.doc.Elements {
		if e.Code != code {
			continue
		}
		content, _ := d.doc.Attr(i, "content")
		if content = strings.TrimSpace(content); content == "" {
			continue
		}
		previous := ""
		for _, attr := range []string{"property", "name", "http-equiv"} {
			name, _ := d.doc.Attr(i, attr)
			if name = strings.ToLower(strings.TrimSpace(name)); name != "" && name != previous {
				tags.add(name, newString(content, i))
				previous = name
			}
		}
	}
	return tags.object(-1, oneOrMany)
}
