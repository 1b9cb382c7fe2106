package element

// Slice returns the elements from up to to as a page of their own, which shares
// memory with d and must not be released.
func (d *Doc) Slice(from, to int) *Doc { return d.With(d.Elements[from:to:to]) }

// With is Slice for any choice of d's elements.
func (d *Doc) With(elements []Element) *Doc {
	return &Doc{Source: d.Source, Elements: elements, origin: d.origin, whole: d.Whole()}
}

// Whole returns the page as it was scanned, before any slicing or rewriting.
func (d *Doc) Whole() *Doc {
	if d.whole != nil {
		return d.whole
	}
	return d
}
