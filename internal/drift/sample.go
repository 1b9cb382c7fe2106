package drift

import "slices"

// A Sample gathers the pages for a repair: first of all those that earlier
// records are about, and some others to show how rules behave.
type Sample struct {
	Pages []Page

	known, wanted, others, bytes int
}

const (
	mostKnown, mostOthers = 20, 15
	sampleBytes           = 128 << 20
)

// NewSample returns an empty sample.
func (b *Baseline) NewSample() *Sample { return &Sample{wanted: min(len(b.entries), mostKnown)} }

// Knows reports whether one of the records is surely about a page.
func (b *Baseline) Knows(p Page) bool { return slices.ContainsFunc(b.bonds(newView(p)), bond.isSure) }

// Wants reports whether there is room for one more page, known or not.
func (s *Sample) Wants(known bool) bool {
	if known {
		return s.known < mostKnown && (s.bytes < sampleBytes || s.known == 0)
	}
	return s.others < mostOthers && s.bytes < sampleBytes/2
}

// Add keeps a page if there is room.
func (s *Sample) Add(p Page, known bool) {
	if !s.Wants(known) {
		return
	}
	if s.Pages, s.bytes = append(s.Pages, p), s.bytes+len(p.Doc.Source); known {
		s.known++
	} else {
		s.others++
	}
}

// IsFull reports whether further pages would add little.
func (s *Sample) IsFull() bool { return !s.Wants(true) || s.known >= s.wanted && !s.Wants(false) }
