package induce

func mayBePassage(u *unit, i int) bool {
	switch u.tag(i) {
	case "div", "td", "section", "article", "blockquote", "p", "span", "font", "dd":
		return u.charsIn(i) >= 150 && u.textsIn(i) > 1 && u.nodes[i].end < i+maxPassage
	}
	return false
}

// outline hashes the first tags in an element.
func (s *sheet) outline(i int) (h uint64) {
	for _, e := range s.doc.Elements[i:min(s.nodes[i].end, i+maxGap)] {
		h = mix(h, uint64(e.Code)+1)
	}
	return h
}

// isPassage reports whether an element is a block of free writing, such as a description.
func (f *spotter) isPassage(u *unit, i int) bool {
	return f.builtFreely(u, i) && !u.likeItems(i) && f.writingStart(u, i) == i+1 && f.readsAsWriting(u, i+1, u.nodes[i].end)
}

// passageAtEnd returns where free writing starts that fills an element from
// some child on, as under a heading, or -1.
func (f *spotter) passageAtEnd(u *unit, i int) int {
	if !f.builtFreely(u, i) || len(u.nodes[i].selectors) == 1 {
		return -1
	}
	start, end := f.writingStart(u, i), u.nodes[i].end
	breaks := 0
	for child := range u.outermost(start, end) {
		if tag := u.tag(child); tag == "br" || tag == "p" {
			breaks++
		}
	}
	if start == i+1 || breaks < 2 || !u.doc.Elements[start-1].IsEnd() || !f.readsAsWriting(u, start, end) {
		return -1
	}
	return start
}

// builtFreely reports whether the markup in an element is a writer's, and so
// changes from unit to unit.
func (f *spotter) builtFreely(u *unit, i int) bool {
	outlines := f.outlines[u.nodes[i].style]
	if !mayBePassage(u, i) || len(outlines) < 2 {
		return false
	}
	_, alike := commonest(outlines[:min(len(outlines), SampleSize)], itself)
	return alike <= 0.8
}

// writingStart returns the place after the last child of an element that holds
// something of the site's own: a common label or class, or the headline.
func (f *spotter) writingStart(u *unit, i int) int {
	for at := u.nodes[i].end - 1; at > i; at-- {
		n, m := &u.nodes[at], u.mark(at)
		commonClass := u.hasClass(at) && u.shows(at) && f.emphasis[n.kind] == 0 && 2*f.kinds[n.kind].units > len(f.units)
		if at == u.headline || commonClass || m.role != valueRole && f.common(m, 0.5) {
			for u.nodes[at].parent > i {
				at = u.nodes[at].parent
			}
			return min(u.doc.OuterEnd(at), u.nodes[i].end)
		}
	}
	return i + 1
}

// readsAsWriting asks for a long paragraph, little fixed text, and more than a list.
func (f *spotter) readsAsWriting(u *unit, from, to int) bool {
	longest, fixed, listed := 0, 0, 0
	for at := from; at < to; at++ {
		size := len(u.nodes[at].text)
		if longest = max(longest, size); f.fixed(u.mark(at)) {
			fixed += size
		}
		if u.tag(at) == "li" {
			listed += u.charsIn(at)
		}
	}
	chars := u.nodes[to].chars - u.nodes[from].chars
	return chars >= 150 && longest >= 80 && 5*fixed < chars && ratio(listed, chars) < 0.85
}

// likeItems reports whether an element is mostly the items of a list.
func (u *unit) likeItems(i int) bool {
	var parts []int
	for child := range u.children(i) {
		if u.shows(child) {
			parts = append(parts, child)
		}
	}
	if len(parts) == 1 && u.isStart(parts[0]) {
		return u.likeItems(parts[0])
	}
	composite := countIf(parts, func(part int) bool { return u.tag(part) == "li" || u.tag(part) != "p" && u.nodes[part].blocks })
	return len(parts) >= 3 && composite >= len(parts)-1 && u.likeness(parts) >= 0.6
}
