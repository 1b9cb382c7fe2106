package layout

import (
	"math/bits"

	"github.com/websift/websift/internal/element"
)

// An Outline holds hashes that like elements share, such as the items of a list.
// They are the same on every run. A text has its parent's.
type Outline struct {
	// Tags covers the names of the tags from Root down, and Classes their Kinds.
	Tags, Classes uint32
	// Kind covers the element's own name and first class, and Class all its classes.
	// Digits, which number the items of one template, count in neither.
	Kind, Class uint32
}

// Outline returns the outline of node i.
func (p *Page) Outline(i int) Outline {
	if i == Root {
		return Outline{}
	}
	t := p.outlines.at(p, (*Page).readOutlines)
	return t.distinct[t.of[i]]
}

// An outlineTable holds each outline once, as a long page has few.
type outlineTable struct {
	of       []uint32
	distinct []Outline
}

func (p *Page) readOutlines() outlineTable {
	t := outlineTable{of: make([]uint32, p.Len()), distinct: make([]Outline, 1, 2*p.likelyClasses()+1)}
	known, numbers := make(map[string]Outline, p.likelyClasses()), make(map[Outline]uint32, 2*p.likelyClasses())
	for i := range t.of {
		if parent := p.Parent(i); parent != Root {
			t.of[i] = t.of[parent]
		}
		if !p.IsTag(i) {
			continue
		}
		tag := p.Tag(i)
		var own Outline
		if class, ok := p.Doc.RawAttr(i, "class"); ok && tag != "html" && tag != "body" { // theirs name the page
			if own, ok = known[string(class)]; !ok {
				text := string(class)
				own = hashClasses(text)
				known[text] = own
			}
		}
		above, name := t.distinct[t.of[i]], hash(tag)
		kind := Mix(name, own.Kind)
		if tag == "tr" {
			own.Kind = 0 // its class mostly stripes the table
		}
		outline := Outline{Tags: Mix(above.Tags, name), Classes: Mix(above.Classes, Mix(name, own.Kind)), Kind: kind, Class: own.Class}
		if t.of[i] = numbers[outline]; t.of[i] == 0 {
			t.of[i], t.distinct = uint32(len(t.distinct)), append(t.distinct, outline)
			numbers[outline] = t.of[i]
		}
	}
	return t
}

// likelyClasses guesses how many different class attributes the page has, which spares tables their growing.
func (p *Page) likelyClasses() int { return min(p.Len()/12, 800) }

func hashClasses(class string) (own Outline) {
	for _, name := range element.Classes(class) {
		letters := hashLetters(name)
		if own.Class += letters; own.Kind == 0 && !IsState(name) { // a sum, since their order means nothing
			own.Kind = letters
		}
	}
	return own
}

const fnvOffset, fnvPrime = 2166136261, 16777619

// hash is FNV-1a.
func hash(text string) uint32 {
	h := uint32(fnvOffset)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * fnvPrime
	}
	return h
}

// hashLetters is the hash of a text without its digits.
func hashLetters(text string) uint32 {
	h := uint32(fnvOffset)
	for i := range len(text) {
		if c := text[i]; c < '0' || c > '9' {
			h = (h ^ uint32(c)) * fnvPrime
		}
	}
	return h
}

// Mix joins two hashes, in that order.
func Mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 13) ^ b + 1) * 0x9E3779B1 }
