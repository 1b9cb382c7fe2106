package element

import (
	"strings"

	"golang.org/x/net/html"
)

// Decode returns the canonical form of text as a page spells it.
func Decode(raw string) string {
	return Canonical(html.UnescapeString(raw))
}

// Text returns text element i, decoded and canonical.
func (d *Doc) Text(i int) string {
	e := d.Elements[i]
	if e.flags&joined != 0 {
		from, to := d.parts(e)
		return d.origin.VisibleBut(from, to, nil)
	}
	text := string(d.Raw(i))
	if e.flags&raw != 0 || !strings.Contains(text, emptyEndTag) {
		return Decode(text)
	}
	var b strings.Builder
	for piece := range strings.SplitSeq(text, emptyEndTag) {
		b.WriteString(html.UnescapeString(piece))
	}
	return Canonical(b.String())
}

// HasText reports whether element i is text that equals want once decoded.
// Most texts differ early, so it decodes only when it has to.
func (d *Doc) HasText(i int, want string) bool {
	if !d.Elements[i].IsText() {
		return false
	}
	raw := d.Raw(i)
	for at, c := range raw {
		same := at < len(want) && c == want[at]
		if c == '&' || c == '<' || !same && (c >= 0x80 || isSpace(c)) {
			return d.Text(i) == want
		}
		if !same {
			return false
		}
	}
	return len(raw) == len(want)
}
