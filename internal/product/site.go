package product

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
)

// A Site is what the pages of one shop have taught: where its lists and prices
// stand, which lists are on every page, and a sample of its products' names.
//
// It stays under 45 kB as JSON however many pages it has seen. Merging is
// commutative and idempotent, so workers may exchange it in any order, any
// number of times. The zero value and nil know nothing. It is safe for
// concurrent use.
type Site struct {
	mutex sync.Mutex
	facts []fact
	index *knowledge // built on demand
}

// A fact is one thing that one page showed.
type fact struct {
	Kind factKind `json:"k"`
	Page uint32   `json:"p"`
	// Path is a hash of a generalised XPath, and Digest one of a list's names.
	Path   uint32 `json:"x,omitempty"`
	Digest uint32 `json:"d,omitempty"`
	Name   string `json:"n,omitempty"`
}

// Stored sites hold these numbers.
type factKind uint8

const (
	factMainList factKind = 1
	factSideList factKind = 2
	factOwnPrice factKind = 3
	factName     factKind = 4
)

const (
	siteVersion     = 2   // changes with the hashes
	mostFacts       = 128 // of each kind but names
	mostFactsOfPath = 6
	mostNames       = 128
	longestKeptName = 100 // bytes
)

// Merge adds what other knows, and reports whether that changed anything.
func (s *Site) Merge(other *Site) bool {
	if other == nil || other == s {
		return false
	}
	other.mutex.Lock()
	facts := other.facts // never changed in place
	other.mutex.Unlock()

	s.mutex.Lock()
	defer s.mutex.Unlock()
	merged := bounded(slices.Concat(s.facts, facts))
	if slices.Equal(merged, s.facts) {
		return false
	}
	s.facts, s.index = merged, nil
	return true
}

// bounded keeps the facts that come first in a fixed, arbitrary order. That is
// a fair sample, and the same one whatever order the facts arrived in.
func bounded(facts []fact) (kept []fact) {
	slices.SortFunc(facts, func(a, b fact) int {
		if order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Digest, b.Digest), cmp.Compare(a.Page, b.Page)); order != 0 {
			return order
		}
		return cmp.Compare(a.Name, b.Name)
	})
	var ofKind, ofPath int
	facts = slices.Compact(facts)
	for i, f := range facts {
		if i == 0 || f.Kind != facts[i-1].Kind {
			ofKind, ofPath = 0, 0
		} else if f.Path != facts[i-1].Path {
			ofPath = 0
		}
		if f.Kind == factName && ofKind < mostNames || f.Kind != factName && ofKind < mostFacts && ofPath < mostFactsOfPath {
			kept, ofKind, ofPath = append(kept, f), ofKind+1, ofPath+1
		}
	}
	return kept
}

type storedSite struct {
	Version int    `json:"version"`
	Facts   []fact `json:"facts"`
}

// MarshalJSON writes the same bytes for the same knowledge.
func (s *Site) MarshalJSON() ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return json.Marshal(storedSite{siteVersion, s.facts})
}

// UnmarshalJSON replaces the knowledge. What another version wrote is read as
// none, since the next few pages teach it again.
func (s *Site) UnmarshalJSON(data []byte) error {
	var stored storedSite
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("reading what is known of a shop: %w", err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.facts, s.index = nil, nil
	if stored.Version == siteVersion {
		s.facts = bounded(stored.Facts)
	}
	return nil
}

// knowledge is a Site indexed for look-up. Each question leaves out the asking
// page, which must not vouch for itself.
type knowledge struct {
	byPath    map[uint32][]fact
	names     *Corpus
	namePages []uint32
}

func (s *Site) knowledge() knowledge {
	if s == nil {
		return knowledge{}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.index == nil {
		s.index = &knowledge{byPath: map[uint32][]fact{}}
		var names []string
		for _, f := range s.facts {
			if f.Kind == factName {
				names, s.index.namePages = append(names, f.Name), append(s.index.namePages, f.Page)
			} else {
				s.index.byPath[f.Path] = append(s.index.byPath[f.Path], f)
			}
		}
		if len(names) > 0 {
			s.index.names = NewCorpus(names)
		}
	}
	return *s.index
}

func (s *Site) knowsMoreThan(page uint32) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.facts, func(f fact) bool { return f.Page != page })
}

func (k knowledge) has(kind factKind, path, page uint32) bool {
	return slices.ContainsFunc(k.byPath[path], func(f fact) bool { return f.Kind == kind && f.Page != page })
}

// lists reports whether another page has its main list's names on this path.
func (k knowledge) lists(path, page uint32) bool { return k.has(factMainList, path, page) }

// prices reports whether another product page has its price on this path.
func (k knowledge) prices(path, page uint32) bool { return k.has(factOwnPrice, path, page) }

// isBoilerplate reports whether another page shows this very list beside its
// real content, and no page has another list on the path.
func (k knowledge) isBoilerplate(path, digest, page uint32) bool {
	repeated := false
	for _, f := range k.byPath[path] {
		if f.Kind == factMainList && f.Digest != digest {
			return false
		}
		repeated = repeated || f.Kind == factSideList && f.Digest == digest && f.Page != page
	}
	return repeated
}

func (k knowledge) nameScore(words []string, page uint32) float64 {
	return k.names.score(words, func(name int) bool { return k.namePages[name] == page })
}

// teach notes what the page showed beyond doubt.
func (f *finder) teach(result Result, main choice, dt *detail, lists []choice) *Site {
	var facts []fact
	page := f.id
	if !result.mostlySure() || result.Kind == Listing && main.group == nil {
		return &Site{}
	}
	for _, it := range result.Items[:min(len(result.Items), mostNames)] {
		if it.Confidence >= sureToTeach && len(it.Name) <= longestKeptName {
			facts = append(facts, fact{Kind: factName, Page: page, Digest: hash(it.Name), Name: it.Name})
		}
	}
	for _, c := range lists {
		kind := factSideList
		if result.Kind == Listing && c.group == main.group {
			kind = factMainList
		} else if result.Kind == Listing && f.continues(main, c) {
			continue
		}
		facts = append(facts, fact{Kind: kind, Page: page, Path: c.path, Digest: c.digest()})
	}
	if result.Kind == ProductPage && dt.price != nil {
		facts = append(facts, fact{Kind: factOwnPrice, Page: page, Path: dt.price.path})
	}
	return &Site{facts: bounded(facts)}
}
