package induce

import (
	"fmt"
	"math"
	"slices"
)

// A profile holds the styles of a page's texts, each with the weight of the
// page's own text in it. The site's frame, which pages of all kinds have, has none.
type profile map[uint32]float64

func profilesOf(sheets []*sheet) []profile {
	pages := map[string]tally{}
	for n, s := range sheets {
		for _, run := range s.Runs() {
			if t := pages[run.Text]; t.units == 0 || t.last != n {
				pages[run.Text] = tally{t.units + 1, n}
			}
		}
	}
	profiles := make([]profile, len(sheets))
	for n, s := range sheets {
		profiles[n] = profile{}
		for _, run := range s.Runs() {
			isOwn := 2*pages[run.Text].units <= max(len(sheets), 2)
			profiles[n][s.nodes[run.At].style] += share(isOwn) * float64(min(len(run.Text), 40))
		}
	}
	return profiles
}

// foundIn is the share of a page's own text whose styles another page has too.
func (p profile) foundIn(other profile) float64 {
	found, all := 0, 0 // whole numbers, whose sum does not depend on their order
	for style, chars := range p {
		weight := int(math.Sqrt(chars))
		if _, ok := other[style]; ok {
			found += weight
		}
		all += weight
	}
	return ratio(found, all)
}

// byLayout puts each page with those that it is like, however they differ among themselves.
func byLayout(sheets []*sheet) (layouts [][]*sheet) {
	profiles, placed := profilesOf(sheets), make([]bool, len(sheets))
	for first := range sheets {
		if placed[first] {
			continue
		}
		placed[first] = true
		members := []int{first}
		for at := 0; at < len(members); at++ {
			for n, other := range profiles {
				if mine := profiles[members[at]]; !placed[n] && mine.foundIn(other)+other.foundIn(mine) >= 2*weights.sameLayout {
					placed[n], members = true, append(members, n)
				}
			}
		}
		slices.Sort(members)
		group := make([]*sheet, len(members))
		for at, n := range members {
			group[at] = sheets[n]
		}
		layouts = append(layouts, group)
	}
	slices.SortStableFunc(layouts, func(a, b []*sheet) int { return len(b) - len(a) })
	return layouts
}

// pickLayout returns the sheets of the layout with a number from 1, or for 0 of the commonest.
func pickLayout(layouts [][]*sheet, number int) ([]*sheet, error) {
	if number < 0 || number > len(layouts) {
		return nil, fmt.Errorf("there is no layout %d: the pages have %d", number, len(layouts))
	}
	return slices.Clone(layouts[max(number-1, 0)]), nil
}

// lacksUsualFields returns the units that have hardly any of the fields that
// most have: an error page in the site's own frame.
func (s *scope) lacksUsualFields(fields []*field) (strays []*sheet) {
	usual := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return !f.isUsual() })
	for i, u := range s.units {
		if isSparse(countIf(usual, func(f *field) bool { return f.cells[i].filled() }), len(usual)) {
			strays = append(strays, u.sheet)
		}
	}
	return strays
}

// isUsual reports whether a page may be judged by the field. Even an error page has a headline.
func (f *field) isUsual() bool {
	return !f.headline && f.name != "page_title" && f.isCommon()
}

func (f *field) isCommon() bool { return ratio(f.filled(), len(f.cells)) >= 0.6 }

func isSparse(present, usual int) bool { return usual >= 3 && 6*present < min(usual, 24) }
