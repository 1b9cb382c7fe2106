package layout

import "math/bits"

// A Build is the set of kinds of tag that show something inside a node, one bit a kind.
type Build [4]uint64

// Build returns how node i is built.
func (p *Page) Build(i int) Build {
	if i == Root {
		return Build{}
	}
	return p.builds.get(p, (*Page).readBuilds)[i]
}

func (p *Page) readBuilds() []Build {
	builds := make([]Build, p.Len())
	for i := p.Len() - 1; i >= 0; i-- {
		parent := p.Parent(i)
		if parent == Root || p.Chars(i) == 0 && !p.Is(i, "img") {
			continue
		}
		for word := range builds[i] {
			builds[parent][word] |= builds[i][word]
		}
		var bit uint32 // a text's
		if p.IsTag(i) {
			bit = Mix(p.Outline(i).Kind, 1) >> 24
		}
		builds[parent][bit/64] |= 1 << (bit % 64)
	}
	return builds
}

// TypicalBuild returns the kinds that most of the nodes have.
func (p *Page) TypicalBuild(nodes []int) (typical Build) {
	var votes [256]int
	for _, i := range nodes {
		for word, set := range p.Build(i) {
			for ; set != 0; set &= set - 1 {
				votes[64*word+bits.TrailingZeros64(set)]++
			}
		}
	}
	for bit, n := range votes {
		if 2*n > len(nodes) {
			typical[bit/64] |= 1 << (bit % 64)
		}
	}
	return typical
}

// Likeness says, from 0 to 1, how much the nodes are built like the typical one.
func (p *Page) Likeness(nodes []int) (mean float64) {
	typical := p.TypicalBuild(nodes)
	for _, i := range nodes {
		mean += p.Build(i).Likeness(typical)
	}
	return mean / float64(len(nodes))
}

// Size counts the kinds.
func (b Build) Size() int { return b.shared(b) }

// Likeness is the share of their kinds that both have.
func (b Build) Likeness(other Build) float64 {
	both := b.shared(other)
	return shareOf(both, b.Size()+other.Size()-both)
}

// Covers is the share of the other's kinds that b has.
func (b Build) Covers(other Build) float64 { return shareOf(b.shared(other), other.Size()) }

func (b Build) shared(other Build) (n int) {
	for word := range b {
		n += bits.OnesCount64(b[word] & other[word])
	}
	return n
}

// shareOf takes nothing for all of nothing.
func shareOf(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}
