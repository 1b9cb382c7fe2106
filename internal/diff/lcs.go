package diff

import (
	"math/bits"
	"slices"
)

// markChanges marks the elements outside a common subsequence, and reports
// whether that is sure to be a longest one. Ids are below idCount.
func markChanges(x, y side, idCount int, maxPairs int64) (minimal bool) {
	// An element that the other page lacks cannot be part of it.
	a, b := shared(x.ids, y.ids, idCount), shared(y.ids, x.ids, idCount)
	s := solver{a: a, b: b, keptA: make([]bool, len(a)), keptB: make([]bool, len(b)), masks: make([]uint64, idCount)}
	whole := s.trim(box{0, len(a), 0, len(b)})
	if minimal = whole.pairs() <= maxPairs; minimal {
		s.solve(whole)
	} else {
		s.approximate(whole)
	}
	x.mark(a, s.keptA)
	y.mark(b, s.keptB)
	return minimal
}

// shared returns those of ids that are also in others.
func shared(ids, others []int32, idCount int) []int32 {
	present := make([]bool, idCount)
	for _, id := range others {
		present[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id int32) bool { return !present[id] })
}

// mark carries what was kept of the shared elements over to the whole page.
func (x side) mark(shared []int32, kept []bool) {
	next := 0
	for i, id := range x.ids {
		x.changed[i] = true
		if next < len(shared) && shared[next] == id {
			x.changed[i] = !kept[next]
			next++
		}
	}
}

// A box is a range of each sequence.
type box struct{ a0, a1, b0, b1 int }

func (r box) pairs() int64 { return int64(r.a1-r.a0) * int64(r.b1-r.b0) }

// A solver finds a longest common subsequence by Hirschberg's halving, in
// linear memory, and computes 64 cells of the table in one machine word. So
// its time depends on the sizes alone, where that of Myers's algorithm also
// grows with the number of differences.
type solver struct {
	a, b         []int32
	keptA, keptB []bool

	masks             []uint64 // by id; all zero between uses
	carries           []uint8
	forward, backward []int32
}

func (s *solver) keep(i, j int) { s.keptA[i], s.keptB[j] = true, true }

// trim keeps what the ranges share at both ends, and returns the rest.
func (s *solver) trim(r box) box {
	r = s.trimStart(r)
	for r.pairs() > 0 && s.a[r.a1-1] == s.b[r.b1-1] {
		r.a1, r.b1 = r.a1-1, r.b1-1
		s.keep(r.a1, r.b1)
	}
	return r
}

func (s *solver) trimStart(r box) box {
	for r.pairs() > 0 && s.a[r.a0] == s.b[r.b0] {
		s.keep(r.a0, r.b0)
		r.a0, r.b0 = r.a0+1, r.b0+1
	}
	return r
}

func (s *solver) solve(r box) {
	if r = s.trim(r); r.pairs() == 0 {
		return
	}
	a := s.a[r.a0:r.a1]
	if r.b1-r.b0 == 1 {
		if i := slices.Index(a, s.b[r.b0]); i >= 0 {
			s.keep(r.a0+i, r.b0)
		}
		return
	}
	middle := (r.b0 + r.b1) / 2
	s.forward = s.lengths(s.forward, a, s.b[r.b0:middle], false)
	s.backward = s.lengths(s.backward, a, s.b[middle:r.b1], true)
	cut, best := 0, int32(0)
	for i, length := range s.forward {
		if length += s.backward[len(a)-i]; length > best {
			cut, best = i, length
		}
	}
	if best > 0 {
		s.solve(box{r.a0, r.a0 + cut, r.b0, middle})
		s.solve(box{r.a0 + cut, r.a1, middle, r.b1})
	}
}

// lengths returns in row[i] the length of a longest common subsequence of b
// and the first i of a, or with reversed the last i.
func (s *solver) lengths(row, a, b []int32, reversed bool) []int32 {
	if reversed {
		slices.Reverse(a)
		slices.Reverse(b)
		defer slices.Reverse(a)
		defer slices.Reverse(b)
	}
	s.carries = slices.Grow(s.carries[:0], len(b))
	masks, carries := s.masks, s.carries[:len(b)]
	clear(carries)
	row = append(row[:0], 0)
	for block := range slices.Chunk(a, 64) {
		for i, id := range block {
			masks[id] |= 1 << i
		}
		// A zero bit in flat marks an element of a at which the length grows.
		flat := ^uint64(0)
		for j, id := range b {
			matches := flat & masks[id]
			sum, carry := bits.Add64(flat, matches, uint64(carries[j]))
			flat, carries[j] = sum|flat&^matches, uint8(carry)
		}
		for i, id := range block {
			masks[id] = 0
			row = append(row, row[len(row)-1]+int32(^flat>>i&1))
		}
	}
	return row
}
