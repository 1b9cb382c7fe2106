package watch

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/websift/websift/internal/drift"
	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
)

// A Sighting is a page's new records, compared with its stored ones.
type Sighting struct {
	drift.Observation
	Edition *Edition

	was []record.Object
	// counts says that the page is known, or of a kind that should match.
	counts bool
	// unclosed says that the page does not end its markup, and cut that it stops in mid-text too.
	unclosed, cut bool
	links         []*linkSighting
}

// A linkSighting is that of a page behind follow=.
type linkSighting struct {
	*Sighting
	file, path string
	page       page.Page
}

// Parts gathers what a page's links gave. It keeps the first pages, for a repair.
type Parts []follow.Part

// Add is for follow.Follower.ExpandParts.
func (p *Parts) Add(part follow.Part) {
	const mostPages = 100
	if len(*p) >= mostPages {
		part.Page.HTML = nil
	}
	*p = append(*p, part)
}

// Inspect compares what a page gives now with what is stored for it, if anything.
func (e *Edition) Inspect(p page.Page, doc *element.Doc, was, now []record.Object, parts Parts) *Sighting {
	s := &Sighting{Edition: e, was: was, unclosed: p.Unclosed()}
	scanned := drift.Page{Source: p.Source, URL: p.URL, Doc: doc}
	s.Observation = e.baseline.Compare(scanned, was, now)
	// A redesign often moves pages too. Finding that out is slow, and a few suffice.
	const mostSearches = 500
	if !s.Known && e.searches.Add(1) <= mostSearches {
		if moved := e.baseline.Recognise(scanned, now); moved != nil {
			s.Observation = e.baseline.Compare(scanned, moved, now)
		}
	}
	s.counts = s.Known || e.kinds[kindOf(p.Source)]
	p.SuspectCut()
	s.cut = p.Cut
	if len(parts) > 0 {
		s.inspectLinks(parts)
	}
	return s
}

func (s *Sighting) inspectLinks(parts Parts) {
	var stored []follow.Part
	for _, fields := range s.was {
		stored = append(stored, s.Edition.Templates.Parts(fields)...)
	}
	for _, part := range parts {
		edition := s.Edition.linked[part.File]
		if edition == nil || !edition.IsWatched() {
			continue
		}
		var now []record.Object
		if part.Fields != nil {
			now = []record.Object{part.Fields}
		}
		doc := part.Page.Scan()
		seen := edition.Inspect(part.Page, doc, predecessor(stored, part), now, nil)
		doc.Release()
		seen.counts = true // every page behind the link should match
		s.links = append(s.links, &linkSighting{seen, part.File, part.Path, part.Page})
	}
}

// predecessor returns the stored part that has most values in common with a
// new one or, of equals, the one in its place. Records do not keep the links.
func predecessor(stored []follow.Part, part follow.Part) (was []record.Object) {
	best := 0
	for _, old := range stored {
		if old.File != part.File {
			continue
		}
		score := 0
		if old.Path == part.Path {
			score++
		}
		for _, field := range part.Fields {
			if value, _ := old.Fields.Get(field.Name); !record.Absent(value) && reflect.DeepEqual(value, field.Value) {
				score += 2
			}
		}
		if score > best {
			was, best = []record.Object{old.Fields}, score
		}
	}
	return was
}

// Doubt says in a line what storing the records would replace, or is "".
func (s *Sighting) Doubt() string {
	doubt := s.Observation.Doubt()
	for _, link := range s.links {
		if theirs := link.Doubt(); theirs != "" {
			return cmp.Or(doubt, link.path+": "+theirs)
		}
	}
	return doubt
}

// IsRisky reports whether the records should wait for a review before they are
// stored: they would replace a value, or there is none to compare them with.
func (s *Sighting) IsRisky() bool { return s.Doubt() != "" || !s.Known && len(s.Records) > 0 }

func (s *Sighting) digest() uint64 { return xxhash.Sum64(record.AppendJSON(nil, s.Records[0])) }

// A Verdict is the outcome of a review.
type Verdict struct {
	Findings []drift.Finding
	// Superseded says that another edition is in force, which should match the pages again.
	Superseded bool

	// standIns holds the digests of records that several pages gave in place of their own.
	standIns map[uint64]bool
	// closes says that the site's pages usually end their markup.
	closes bool
	linked map[string]Verdict
}

// Drifts reports whether the template, or one that it follows, has drifted.
func (v Verdict) Drifts() bool {
	for _, linked := range v.linked {
		if linked.Drifts() {
			return true
		}
	}
	return len(v.Findings) > 0
}

// Holds reports whether a page's stored records must stay as they are.
func (v Verdict) Holds(s *Sighting) bool {
	return len(s.Records) == 0 && (len(s.was) > 0 || len(v.Findings) > 0) || v.Spoilt(s) != nil
}

// Spoilt returns the fields of a page that must not be stored.
func (v Verdict) Spoilt(s *Sighting) (names []string) {
	if v.isStandIn(s) {
		for _, column := range s.Edition.Templates.Root().Shape() {
			names = append(names, column.Name)
		}
		return names
	}
	names = s.Edition.baseline.Spoilt(s.Observation, v.Findings)
	for _, link := range s.links {
		field, _, _ := strings.Cut(link.path, ".")
		if (link.Known || len(link.Records) > 0) && v.linked[link.file].Holds(link.Sighting) && !slices.Contains(names, field) {
			names = append(names, field)
		}
	}
	return names
}

// isStandIn reports whether a page is the first part of itself, or another page altogether.
func (v Verdict) isStandIn(s *Sighting) bool {
	if len(s.Records) == 0 || s.Observation.Doubt() == "" {
		return false
	}
	return s.cut || s.unclosed && v.closes || s.Estranged && v.standIns[s.digest()]
}

// Add takes over the findings on fields that v has none on, and all else that other knows.
func (v *Verdict) Add(other Verdict) {
	for _, finding := range other.Findings {
		if !slices.ContainsFunc(v.Findings, func(f drift.Finding) bool { return f.Field == finding.Field }) {
			v.Findings = append(v.Findings, finding)
		}
	}
	if v.closes = v.closes || other.closes; v.standIns == nil {
		v.standIns, v.linked = map[uint64]bool{}, map[string]Verdict{}
	}
	for digest := range other.standIns {
		v.standIns[digest] = true
	}
	for file, theirs := range other.linked {
		ours := v.linked[file]
		ours.Add(theirs)
		v.linked[file] = ours
	}
}
