package element

// Slice returns the elements from up to to as a page of their own, which shares
// memory with d and must not be released.
func (d *Doc) Slice(from, to int) *Doc {
	return &Doc{Source: d.Source, Elements: d.Elements[from:to:to], origin: d.origin}
}
