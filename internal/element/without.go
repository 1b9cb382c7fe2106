package element

// Without returns the page with the tags of the set dropped, and with them the
// text of a dropped script or style. Texts that become neighbours join.
// After FillSpans, the set must not hold td or th.
func (d *Doc) Without(set *Set) *Doc {
	out := &Doc{Source: d.Source, Truncated: d.Truncated, origin: d.scanned(), whole: d.Whole(), Elements: make([]Element, 0, d.Len())}
	var pending flags
	for i := 0; i < d.Len(); i++ {
		e := d.Elements[i]
		if set.Has(d, i) {
			pending |= e.flags & spaceBefore
			if e.BreaksWords() {
				pending = spaceBefore
			}
			if e.TakesTextAlong() && i+1 < d.Len() && d.Elements[i+1].Hidden() {
				i++
			}
			continue
		}
		if last := out.Len() - 1; e.IsText() && last >= 0 && out.Elements[last].IsText() {
			out.Elements[last].End = e.End
			out.Elements[last].flags = out.Elements[last].flags&spaceBefore | joined
		} else {
			e.flags |= pending
			out.Elements = append(out.Elements, e)
		}
		pending = 0
	}
	return out
}
