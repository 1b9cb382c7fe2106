package embedded

import (
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/page"
)

// A script is the content of a script tag.
type script struct {
	element   int
	mediaType string
}

func (d *Data) scriptTags() (scripts []script) {
	code := element.CodeOf("script")
	for i, e := range d.doc.Elements {
		if e.Code == code && i+1 < d.doc.Len() && d.doc.Elements[i+1].IsText() {
			mediaType, _ := d.doc.Attr(i, "type")
			scripts = append(scripts, script{i, strings.ToLower(strings.TrimSpace(mediaType))})
		}
	}
	return scripts
}

func (s script) isLinkedData() bool { return strings.Contains(s.mediaType, "ld+json") }

func (s script) isCode() bool {
	return s.mediaType == "" || s.mediaType == "module" || strings.HasSuffix(s.mediaType, "script")
}

// parser returns a parser of the script's text, without the wrappers that once
// hid it from old browsers.
func (d *Data) parser(s script, dialect dialect) parser {
	text := string(d.doc.Raw(s.element + 1))
	for _, wrapper := range []string{"\ufeff", "<!--", "<![CDATA[", ")]}',", ")]}'"} {
		text = strings.TrimSpace(strings.TrimPrefix(text, wrapper))
	}
	if quote := strings.IndexAny(text, `"&`); quote >= 0 && text[quote] == '&' && !s.isCode() {
		text = html.UnescapeString(strings.NewReplacer("&q;", `"`, "&s;", "'", "&l;", "<", "&g;", ">", "&a;", "&amp;").Replace(text))
	}
	return parser{lexer: lexer{src: text}, dialect: dialect, element: s.element}
}

// block returns the values in a script of JSON. Only what is not sound is read
// leniently, as that can mistake a quote.
func (d *Data) block(s script, unwraps bool) ([]*Value, error) {
	p := d.parser(s, plainJSON)
	p.unwraps = unwraps
	again := p
	values := p.values()
	if p.err == nil || errors.Is(p.err, errDeep) {
		return values, p.err
	}
	again.dialect = sloppyJSON
	values = again.values()
	return values, again.err
}

func (d *Data) readScripts() *Value {
	l := newLinker(len(d.doc.Source))
	var found []finding
	for _, s := range d.scriptTags() {
		if s.isLinkedData() || s.mediaType == "importmap" || s.mediaType == "speculationrules" || d.doc.HasAttr(s.element, page.AnswerAttribute) {
			continue
		}
		if s.isCode() {
			r := scriptReader{parser: d.parser(s, javaScript), linker: l}
			if c := r.peek(); c != '{' && c != '[' || !d.isBlock(s) {
				r.unwraps = true
				if r.read(); errors.Is(r.err, errDeep) {
					d.warnAt(s.element, r.err)
				}
				found = append(found, r.found...)
				continue
			}
		}
		found = append(found, d.namedBlock(s, l)...)
	}
	found = d.joinStreams(found, l)
	for _, f := range found {
		l.resolveCaches(f.value)
	}
	d.warnOfCut(l)
	return byName(found)
}

// isBlock reports whether a script without a type is all JSON.
func (d *Data) isBlock(s script) bool {
	p := d.parser(s, plainJSON)
	return len(p.values()) == 1 && p.peek() == 0
}

func (d *Data) namedBlock(s script, l *linker) (found []finding) {
	values, err := d.block(s, true)
	if err != nil && strings.Contains(s.mediaType, "json") {
		d.warnAt(s.element, err)
	}
	id, _ := d.doc.Attr(s.element, "id")
	for _, v := range values {
		if id == "__NUXT_DATA__" || d.doc.HasAttr(s.element, "data-nuxt-data") {
			id, v = "__NUXT_DATA__", l.unflatten(v, false)
		}
		found = append(found, finding{id, v, id == ""})
	}
	return found
}

// joinStreams replaces the pieces in which an app sends its state by that state.
func (d *Data) joinStreams(found []finding, l *linker) []finding {
	var kept []finding
	var stream strings.Builder
	first := -1
	for _, f := range found {
		switch name, streamed := strings.CutSuffix(f.name, streamSuffix); {
		case f.name == flightName:
			if f.value.Index(0).Raw() == "1" {
				if stream.WriteString(f.value.Index(1).Raw()); first < 0 {
					first = f.value.Element()
				}
			}
		case streamed:
			p := parser{lexer: lexer{src: f.value.Raw()}, element: f.value.Element()}
			for _, table := range p.values() {
				kept = append(kept, finding{name: name + ".state", value: l.unflatten(table, true)})
			}
		default:
			kept = append(kept, f)
		}
	}
	if first < 0 {
		return kept
	}
	props, err := l.readFlight(stream.String(), first)
	if err != nil {
		d.warnAt(first, err)
	}
	return append(kept, finding{name: flightName, value: withoutBlanks(props)})
}

// readFetched lists answers by the path of their address: its query mostly
// holds what differs from page to page.
func (d *Data) readFetched() *Value {
	var answers groups
	for _, s := range d.scriptTags() {
		address, ok := d.doc.Attr(s.element, page.AnswerAttribute)
		if !ok {
			continue
		}
		if parsed, err := url.Parse(address); err == nil {
			address = parsed.Path
		}
		values, err := d.block(s, false)
		if err != nil {
			d.warnAt(s.element, err)
		}
		for _, v := range values {
			answers.add(address, v)
		}
	}
	return answers.object(-1, arrayOf)
}

func (d *Data) readAttributes() *Value {
	var found groups
	for i := range d.doc.Elements {
		for attr := range d.attrs(i) {
			text := attr.Value
			if len(text) < len(`{"a":1}`) || text[0] != '{' && text[0] != '[' {
				continue
			}
			p := parser{lexer: lexer{src: element.DecodeAttr(string(text))}, element: i, unwraps: true}
			if v := p.value(); errors.Is(p.err, errDeep) {
				d.warnAt(i, p.err)
			} else if v.Len() > 0 && p.peek() == 0 {
				found.add(attr.Key(), v)
			}
		}
	}
	return found.object(-1, arrayOf)
}
