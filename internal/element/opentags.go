package element

import "math"

// openTags is a stack of rising positions, at about a byte each, since a page
// may leave millions of tags open.
type openTags struct {
	top int32 // -1 if none is open
	// gaps holds each tag's distance from the one below, or 0 where that one is in far.
	gaps []uint8
	far  []int32
}

// push adds a tag, of a page that has this many elements.
func (s *openTags) push(tag int32, elements int) {
	const unusualDepth = 1 << 16
	if len(s.gaps) == cap(s.gaps) && len(s.gaps) > unusualDepth {
		// Growing by steps would leave several copies behind.
		s.gaps = append(make([]uint8, 0, elements), s.gaps...)
	}
	gap := tag - s.top
	if gap > math.MaxUint8 {
		s.far, gap = append(s.far, s.top), 0
	}
	s.gaps, s.top = append(s.gaps, uint8(gap)), tag
}

func (s *openTags) pop() int32 {
	tag, gap := s.top, s.gaps[len(s.gaps)-1]
	s.gaps = s.gaps[:len(s.gaps)-1]
	if s.top -= int32(gap); gap == 0 {
		s.top, s.far = s.far[len(s.far)-1], s.far[:len(s.far)-1]
	}
	return tag
}
