package diff

import (
	"slices"
	"sort"
)

// window is how far past a difference approximate looks, in elements.
const window = 2048

// approximate finds a common subsequence in about linear time. It pins the
// elements that stand once in each range, and works through the gaps.
func (s *solver) approximate(r box) {
	for _, pin := range s.pins(r) {
		s.creep(box{r.a0, pin.a, r.b0, pin.b})
		s.keep(pin.a, pin.b)
		r.a0, r.b0 = pin.a+1, pin.b+1
	}
	s.creep(r)
}

type pin struct{ a, b int }

// pins returns the most of the unique elements that come in the same order in
// both ranges.
func (s *solver) pins(r box) []pin {
	inA, inB := s.onlyPlaces(s.a, r.a0, r.a1), s.onlyPlaces(s.b, r.b0, r.b1)
	var all []pin
	var before []int // for each pin, the one before it in its best chain
	var ends []int   // ends[n] is the lowest pin that ends a chain of n+1
	for i := r.a0; i < r.a1; i++ {
		j := int(inB[s.a[i]]) - 1
		if inA[s.a[i]] < 0 || j < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return all[ends[n]].b > j })
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = len(all)
		all, before = append(all, pin{i, j}), append(before, ends[max(n-1, 0)])
	}
	if len(ends) == 0 {
		return nil
	}
	chain := make([]pin, len(ends))
	at := ends[len(ends)-1]
	for n := range slices.Backward(chain) {
		chain[n], at = all[at], before[at]
	}
	return chain
}

// onlyPlaces returns for each id one more than its only index, 0 if it is
// missing, or -1 if it repeats.
func (s *solver) onlyPlaces(ids []int32, from, to int) []int32 {
	places := make([]int32, len(s.masks))
	for i := from; i < to; i++ {
		if places[ids[i]] == 0 {
			places[ids[i]] = int32(i + 1)
		} else {
			places[ids[i]] = -1
		}
	}
	return places
}

// creep solves a window at a time. It trusts only the first half of each
// answer, since the window's edge distorts the second.
func (s *solver) creep(r box) {
	for r = s.trim(r); r.pairs() > window*window; r = s.trimStart(r) {
		part := box{r.a0, min(r.a1, r.a0+window), r.b0, min(r.b1, r.b0+window)}
		s.solve(part)
		for r.a0 < part.a1 && r.b0 < part.b1 && r.a0-part.a0 < window/2 && r.b0-part.b0 < window/2 {
			switch {
			case !s.keptA[r.a0]:
				r.a0++
			case !s.keptB[r.b0]:
				r.b0++
			default:
				r.a0, r.b0 = r.a0+1, r.b0+1
			}
		}
		clear(s.keptA[r.a0:part.a1])
		clear(s.keptB[r.b0:part.b1])
	}
	s.solve(r)
}
