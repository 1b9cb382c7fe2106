package layout

import (
	"math/bits"
	"strings"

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
	return p.outlines.get(p, (*Page).readOutlines)[i]
}

func (p *Page) readOutlines() []Outline {
	outlines := make([]Outline, p.Len())
	known := map[string]Outline{}
	for i := range outlines {
		if parent := p.Parent(i); parent != Root {
			outlines[i] = outlines[parent]
		}
		if !p.IsTag(i) {
			continue
		}
		tag := p.Tag(i)
		var own Outline
		if class, ok := p.Doc.RawAttr(i, "class"); ok && tag != "html" && tag != "body" { // theirs name the page
			if own, ok = known[string(class)]; !ok {
				own = hashClasses(string(class))
				known[string(class)] = own
			}
		}
		above, name := outlines[i], hash(tag)
		kind := Mix(name, own.Kind)
		if tag == "tr" {
			own.Kind = 0 // its class mostly stripes the table
		}
		outlines[i] = Outline{Tags: Mix(above.Tags, name), Classes: Mix(above.Classes, Mix(name, own.Kind)), Kind: kind, Class: own.Class}
	}
	return outlines
}

func hashClasses(class string) (own Outline) {
	for _, name := range element.Classes(class) {
		letters := hash(strings.Map(dropDigit, name))
		if own.Class += letters; own.Kind == 0 && !IsState(name) { // a sum, since their order means nothing
			own.Kind = letters
		}
	}
	return own
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// hash is FNV-1a.
func hash(text string) uint32 {
	h := uint32(2166136261)
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return h
}

// Mix joins two hashes, in that order.
func Mix(a, b uint32) uint32 { return (bits.RotateLeft32(a, 13) ^ b + 1) * 0x9E3779B1 }
