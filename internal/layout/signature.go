package layout

import (
	"net/url"
	"slices"
)

// A Signature tells the layouts of pages apart. It does not refer to its page.
type Signature struct {
	host string
	// styles holds how its texts are boxed, and texts the short ones. Both are sorted sets of hashes.
	styles, texts []uint32
}

// Style hashes the kinds of node i's tag and of the two around it.
func (p *Page) Style(i int) uint32 {
	if !p.IsTag(i) {
		i = p.Parent(i)
	}
	parent := p.Parent(i)
	return Mix(Mix(p.Outline(i).Kind, p.Outline(parent).Kind), p.Outline(p.Parent(parent)).Kind)
}

// Signature returns the page's signature.
func (p *Page) Signature() (s Signature) {
	const longestText = 40
	if address, err := url.Parse(p.URL()); err == nil {
		s.host = address.Host
	}
	for _, run := range p.Runs() {
		if s.styles = append(s.styles, p.Style(int(run.At))); len(run.Text) <= longestText {
			s.texts = append(s.texts, hash(run.Text))
		}
	}
	slices.Sort(s.styles)
	slices.Sort(s.texts)
	s.styles, s.texts = slices.Clip(slices.Compact(s.styles)), slices.Clip(slices.Compact(s.texts))
	return s
}

// SameLayout is the Likeness from which two pages count as of one layout.
const SameLayout = 0.5

// Likeness says from 0 to 1 how alike two pages are built. Those of two sites
// are not, though they have the same theme.
func (s Signature) Likeness(other Signature) float64 {
	const leastShared, twins = 0.15, 0.95
	styles := shared(s.styles, other.styles)
	// Between the share of the smaller page's styles and that of all: a short page lacks many.
	likeness := (shareOf(styles, min(len(s.styles), len(other.styles))) + shareOf(styles, len(s.styles)+len(other.styles)-styles)) / 2
	switch {
	case s.host != "" && other.host != "" && s.host != other.host:
		return 0
	case s.host == "" && likeness < twins && shareOf(shared(s.texts, other.texts), min(len(s.texts), len(other.texts))) < leastShared:
		return 0
	}
	return likeness
}

func shared(a, b []uint32) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

// Layouts groups pages by their signatures. It returns their indexes, the
// largest group first.
func Layouts(signatures []Signature) (groups [][]int) {
	const asked = 4 // members of a group
	for i, s := range signatures {
		best, most := -1, SameLayout
		for g, group := range groups {
			for _, member := range group[:min(len(group), asked)] {
				if likeness := s.Likeness(signatures[member]); likeness >= most {
					best, most = g, likeness
				}
			}
		}
		if best < 0 {
			best, groups = len(groups), append(groups, nil)
		}
		groups[best] = append(groups[best], i)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}
