package element

import (
	"bytes"
	"sort"
	"strings"
)

// Conceals reports whether start tag i hides its content by its own hidden or
// style attribute.
func (d *Doc) Conceals(i int) bool {
	if !d.hasAttrs(i) || !mayConceal(d.Raw(i)) {
		return false
	}
	if d.HasAttr(i, "hidden") {
		return true
	}
	style, _ := d.Attr(i, "style")
	return Hides("display", Declared(style, "display")) || Hides("visibility", Declared(style, "visibility"))
}

// Hides reports whether a CSS property's lower-case value hides an element.
func Hides(property, value string) bool {
	return property == "display" && value == "none" || property == "visibility" && (value == "hidden" || value == "collapse")
}

// Declared returns, in lower case, the value that a style attribute gives a
// property, or "".
func Declared(style, property string) (value string) {
	for declaration := range strings.SplitSeq(style, ";") {
		if name, rest, _ := strings.Cut(declaration, ":"); strings.EqualFold(strings.TrimSpace(name), property) {
			value, _, _ = strings.Cut(rest, "!")
		}
	}
	return strings.ToLower(strings.TrimSpace(value))
}

// mayConceal spares most markup the parsing of its attributes.
func mayConceal(markup []byte) bool {
	for _, part := range [...]string{"idden", "tyle", "IDDEN", "TYLE"} {
		if bytes.Contains(markup, []byte(part)) {
			return true
		}
	}
	return false
}

// Extent returns the bytes that a run was made from, with any dropped tags that
// open before its first element.
func (d *Doc) Extent(from, to int) (start, end int) {
	if from >= to {
		return 0, 0
	}
	start, end = int(d.Elements[from].Start), int(d.Elements[to-1].End)
	if d.origin != nil && from > 0 {
		start = min(start, int(d.Elements[from-1].End))
	}
	return start, max(start, end) // FillSpans does not keep page order
}

// concealedIn leaves out what the tags of a run conceal. It is nil if none does.
func (d *Doc) concealedIn(from, to int) Omit {
	start, end := d.Extent(from, to)
	if !mayConceal(d.Source[start:end]) {
		return nil
	}
	var edges []int // where each concealed part starts and ends
	whole := d.Whole()
	for i := whole.IndexAt(start); i < whole.Len() && whole.Offset(i) < end; i++ {
		if whole.Conceals(i) {
			edges = append(edges, whole.Offset(i), whole.Offset(whole.InnerEnd(i)))
			i = whole.InnerEnd(i) - 1
		}
	}
	if edges == nil {
		return nil
	}
	return func(offset int) bool { return sort.SearchInts(edges, offset+1)%2 == 1 }
}
