package element

import "slices"

// InnerEnd returns where the content of start tag i stops: at its end tag, at
// the tag that implies its end, at an ancestor's end tag or at Len(). For any
// text, comment or void tag it is i+1. It has no meaning for an end tag.
func (d *Doc) InnerEnd(i int) int {
	d.endsOnce.Do(d.findEnds)
	return int(d.ends[i])
}

// OuterEnd is InnerEnd, but past the tag's own end tag where it has one.
func (d *Doc) OuterEnd(i int) int {
	end := d.InnerEnd(i)
	if end < d.Len() && d.Elements[end].IsEnd() && int(d.ends[end]) == i {
		return end + 1
	}
	return end
}

// Opener returns the start tag that end tag i closes, or -1 if it is stray.
func (d *Doc) Opener(i int) int {
	d.endsOnce.Do(d.findEnds)
	return int(d.ends[i])
}

// Parent returns the innermost start tag whose content holds element i, or -1.
// An end tag has the parent of its start tag.
func (d *Doc) Parent(i int) int {
	d.parentsOnce.Do(func() {
		d.parents = make([]int32, d.Len())
		open := -1
		for i, e := range d.Elements {
			for open >= 0 && d.InnerEnd(open) <= i {
				open = int(d.parents[open])
			}
			d.parents[i] = int32(open)
			if e.IsStart() {
				open = i
			}
		}
	})
	return int(d.parents[i])
}

// nesting follows which tags are open, in constant time an element.
type nesting struct {
	doc *Doc
	// ends holds, for a tag that is still open, the open tag of the same name
	// around it; for a closed one, its InnerEnd; for an end tag, its Opener.
	ends []int32
	open openTags
	// innermost holds the innermost open tag of each name, or -1.
	innermost [256]int32
	others    map[string]*int32
}

func (d *Doc) findEnds() {
	d.ends = slices.Grow(d.ends[:0], d.Len())[:d.Len()]
	n := nesting{doc: d, ends: d.ends, open: openTags{top: -1, gaps: make([]uint8, 0, 64)}}
	for code := range n.innermost {
		n.innermost[code] = -1
	}
	for index, e := range d.Elements {
		i := int32(index)
		switch {
		case e.IsText():
			n.ends[i] = i + 1
		case e.IsEnd():
			n.ends[i] = n.opener(e.StartTag(), i)
			n.closeThrough(n.ends[i], i)
		default:
			n.closeImplied(e.Code, i)
			if e.IsVoid() || e.flags&selfClosed != 0 {
				n.ends[i] = i + 1
				continue
			}
			innermost := n.innermostLike(i)
			n.ends[i], *innermost = *innermost, i
			n.open.push(i, d.Len())
		}
	}
	n.closeThrough(0, int32(d.Len()))
}

func (n *nesting) innermostLike(i int32) *int32 {
	if code := n.doc.Elements[i].StartTag(); code != Other {
		return &n.innermost[code]
	}
	name := n.doc.Name(int(i))
	if name[0] == '/' {
		name = name[1:]
	}
	if n.others[name] == nil {
		if n.others == nil {
			n.others = map[string]*int32{}
		}
		n.others[name] = new(int32(-1))
	}
	return n.others[name]
}

// closeThrough ends, before element at, an open tag and all inside it.
func (n *nesting) closeThrough(tag, at int32) {
	for tag >= 0 && n.open.top >= tag {
		last := n.open.pop()
		*n.innermostLike(last), n.ends[last] = n.ends[last], at
	}
}

func (n *nesting) any(codes ...Code) int32 {
	found := int32(-1)
	for _, code := range codes {
		found = max(found, n.innermost[code])
	}
	return found
}

// cell is the innermost tag that nothing inside it can reach past: as in a
// browser, a stray </div> in a table does not end the table.
func (n *nesting) cell() int32 {
	return max(n.innermost[tagTd], n.innermost[tagTh], n.innermost[tagTable], n.innermost[tagTemplate])
}

func inside(tag, boundary int32) int32 {
	if tag < boundary {
		return -1
	}
	return tag
}

func (n *nesting) opener(code Code, i int32) int32 {
	switch code {
	case tagTable, tagTemplate, tagBody, tagHtml:
		return n.innermost[code]
	case tagTd, tagTh:
		return inside(n.any(tagTd, tagTh), n.innermost[tagTable])
	case tagTr, tagTbody, tagThead, tagTfoot:
		return inside(n.innermost[code], n.innermost[tagTable])
	case tagH1, tagH2, tagH3, tagH4, tagH5, tagH6:
		return inside(n.any(tagH1, tagH2, tagH3, tagH4, tagH5, tagH6), n.cell())
	case tagLi:
		return inside(n.innermost[code], max(n.cell(), n.any(tagUl, tagOl)))
	}
	return inside(*n.innermostLike(i), n.cell())
}

// closeImplied ends the tags whose end tag HTML lets a page leave out.
func (n *nesting) closeImplied(code Code, at int32) {
	ended := int32(-1)
	switch code {
	case tagLi:
		ended = inside(n.innermost[tagLi], max(n.cell(), n.any(tagUl, tagOl, tagMenu)))
	case tagDd, tagDt:
		ended = inside(n.any(tagDd, tagDt), max(n.cell(), n.innermost[tagDl]))
	case tagTbody, tagThead, tagTfoot:
		n.closeThrough(inside(n.any(tagTbody, tagThead, tagTfoot), n.innermost[tagTable]), at)
		fallthrough
	case tagTr:
		n.closeThrough(inside(n.innermost[tagTr], n.innermost[tagTable]), at)
		fallthrough
	case tagTd, tagTh:
		ended = inside(n.any(tagTd, tagTh, tagCaption, tagColgroup), n.innermost[tagTable])
	case tagOptgroup:
		n.closeThrough(inside(n.innermost[tagOptgroup], n.innermost[tagSelect]), at)
		fallthrough
	case tagOption:
		ended = inside(n.innermost[tagOption], n.innermost[tagSelect])
	case tagRp, tagRt:
		ended = inside(n.any(tagRp, tagRt), n.cell())
	case tagA, tagButton:
		ended = inside(n.innermost[code], n.cell())
	case tagBody:
		ended = n.innermost[tagHead]
	}
	n.closeThrough(ended, at)
	if n.innermost[tagP] >= 0 && code.has(closesP) {
		n.closeThrough(inside(n.innermost[tagP], max(n.cell(), n.innermost[tagButton])), at)
	}
}
