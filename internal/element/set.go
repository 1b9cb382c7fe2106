package element

import (
	"slices"
	"strings"
)

// Codes is a set of codes.
type Codes [4]uint64

// Has reports whether c is in the set.
func (s *Codes) Has(c Code) bool { return s[c>>6]&(1<<(c&63)) != 0 }

// Add puts c into the set.
func (s *Codes) Add(c Code) { s[c>>6] |= 1 << (c & 63) }

// Remove takes c out of the set.
func (s *Codes) Remove(c Code) { s[c>>6] &^= 1 << (c & 63) }

// Union returns the codes that are in either set.
func (s Codes) Union(t Codes) Codes {
	return Codes{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

// AllCodes returns the set of every code, None included.
func AllCodes() Codes { return Codes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)} }

// A Set is the elements that a list of tag names allows.
type Set struct {
	// Codes holds the code of every member. Other is in it if any tag without a
	// code of its own may be a member.
	Codes   Codes
	others  []string
	negated bool
}

// NewSet returns the named tags, or with negate all others, and with text also
// every text. The name "b" covers <b> and </b>, and "/b" only the end tag.
func NewSet(names []string, negate, text bool) *Set {
	set := &Set{negated: negate}
	add := func(name string) {
		if code := CodeOf(name); code.StartTag() == Other {
			set.others = append(set.others, name)
		} else {
			set.Codes.Add(code)
		}
	}
	for _, name := range names {
		add(name)
		if !strings.HasPrefix(name, "/") {
			add("/" + name)
		}
	}
	if negate {
		for i := range set.Codes {
			set.Codes[i] = ^set.Codes[i]
		}
	} else if set.others != nil {
		set.Codes.Add(Other)
		set.Codes.Add(Other | 1)
	}
	set.Codes.Remove(None)
	set.Codes.Remove(Text)
	if text {
		set.Codes.Add(Text)
	}
	return set
}

// Has reports whether element i of d is in the set.
func (s *Set) Has(d *Doc, i int) bool {
	code := d.Elements[i].Code
	if code.StartTag() != Other || s.others == nil {
		return s.Codes.Has(code)
	}
	return s.negated != slices.ContainsFunc(s.others, func(name string) bool { return d.HasName(i, name) })
}

// HasName reports whether the tag of that lower-case name is in the set.
func (s *Set) HasName(name string) bool {
	if code := CodeOf(name); code.StartTag() != Other {
		return s.Codes.Has(code)
	}
	return s.negated != slices.Contains(s.others, name)
}
