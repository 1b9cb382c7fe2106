package main

import (
	"cmp"
	"slices"

	"github.com/websift/websift/internal/layout"
	"github.com/websift/websift/internal/lexicon"
)

// An alignment ties the words of a page to those of its labelled text, each at most once.
type alignment struct {
	page, label []string
	// blocks holds the block of each word of the page, and places its place in the label, or -1.
	blocks, places []int
	taken          []bool
}

// labelBlocks returns for each block its number of words, and the share of them that the label has.
func labelBlocks(p *layout.Page, blocks []layout.Block, label string) (words []int, shares []float32) {
	a := alignment{label: lexicon.Words(label)}
	words, shares = make([]int, len(blocks)), make([]float32, len(blocks))
	for b, block := range blocks {
		text := ""
		for _, run := range p.Runs()[block.From:block.To] {
			if run.Spaced {
				text += " "
			}
			text += run.Text
		}
		for word := range lexicon.EachWord(text) {
			a.page, a.blocks, a.places = append(a.page, word), append(a.blocks, b), append(a.places, -1)
			words[b]++
		}
	}
	a.taken = make([]bool, len(a.label))
	a.tile(func(word int) bool { return p.Within(int(blocks[a.blocks[word]].Holder))&layout.Unseen != 0 })
	a.fillGaps()
	for i, place := range a.places {
		if place >= 0 {
			shares[a.blocks[i]] += 1 / float32(words[a.blocks[i]])
		}
	}
	return words, shares
}

// tile takes the common stretches of three words or more, the longest first.
func (a *alignment) tile(isHidden func(word int) bool) {
	const mostPlaces = 30
	starts := map[[3]string][]int{}
	for j := range len(a.label) - 2 {
		if key := [3]string(a.label[j:]); len(starts[key]) < mostPlaces {
			starts[key] = append(starts[key], j)
		}
	}
	type stretch struct{ i, j, length, rank int }
	var stretches []stretch
	for i := range len(a.page) - 2 {
		for _, j := range starts[[3]string(a.page[i:])] {
			if i > 0 && j > 0 && a.page[i-1] == a.label[j-1] {
				continue
			}
			n := 3
			for i+n < len(a.page) && j+n < len(a.label) && a.page[i+n] == a.label[j+n] {
				n++
			}
			s := stretch{i, j, n, 2 * n}
			if isHidden(i) {
				s.rank--
			}
			stretches = append(stretches, s)
		}
	}
	slices.SortStableFunc(stretches, func(x, y stretch) int { return cmp.Compare(y.rank, x.rank) })
	for _, s := range stretches {
		for n := range s.length {
			a.tie(s.i+n, s.j+n)
		}
	}
}

func (a *alignment) tie(i, j int) bool {
	free := a.places[i] < 0 && !a.taken[j] && a.page[i] == a.label[j]
	if free {
		a.places[i], a.taken[j] = j, true
	}
	return free
}

// fillGaps ties the label's other words to equal ones just after, or just before, their neighbours'.
func (a *alignment) fillGaps() {
	const reach = 40
	from := slices.Repeat([]int{-1}, len(a.label))
	for i, j := range a.places {
		if j >= 0 {
			from[j] = i
		}
	}
	for _, way := range []int{1, -1} {
		last := -1
		for n := range a.label {
			j := n
			if way < 0 {
				j = len(a.label) - 1 - n
			}
			for i, steps := last+way, 0; from[j] < 0 && last >= 0 && 0 <= i && i < len(a.page) && steps < reach; i, steps = i+way, steps+1 {
				if a.tie(i, j) {
					from[j] = i
				}
			}
			if from[j] >= 0 {
				last = from[j]
			}
		}
	}
}
