package induce

import "slices"

// splitStrays parts the sheets of the commonest layout from the others.
func splitStrays(sheets []*sheet) (kept, strays []*sheet) {
	styles := make([]map[uint32]bool, len(sheets))
	for i, s := range sheets {
		styles[i] = map[uint32]bool{}
		for at := range s.Doc.Len() {
			if s.isText(at) {
				styles[i][s.nodes[at].style] = true
			}
		}
	}
	// The centre is the page that the others are most like, or on a tie the richest.
	likeness := make([][]float64, len(sheets))
	centre, best := 0, -1.0
	for i := range sheets {
		total := float64(len(styles[i])) / 1e6
		for j := range sheets {
			if j < i {
				likeness[i] = append(likeness[i], likeness[j][i])
			} else {
				likeness[i] = append(likeness[i], overlap(styles[i], styles[j]))
			}
			total += likeness[i][j]
		}
		if total > best {
			centre, best = i, total
		}
	}
	usual := slices.Sorted(slices.Values(likeness[centre]))[len(sheets)/2]
	for i, s := range sheets {
		// A short page of the same layout has few styles, but hardly any of its own.
		if i != centre && likeness[centre][i] < strayLikeness*max(usual, 0.4) && 2*sharedStyles(styles[i], styles[centre]) <= len(styles[i]) {
			strays = append(strays, s)
		} else {
			kept = append(kept, s)
		}
	}
	return kept, strays
}

// strayLikeness is the share of the usual likeness below which a page has another layout.
const strayLikeness = 0.25

// overlap is the share of styles that both pages have.
func overlap(a, b map[uint32]bool) float64 {
	both := sharedStyles(a, b)
	return ratio(both, len(a)+len(b)-both)
}

func sharedStyles(a, b map[uint32]bool) (n int) {
	for style := range a {
		if b[style] {
			n++
		}
	}
	return n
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
