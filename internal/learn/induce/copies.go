package induce

import (
	"slices"
	"strings"

	"github.com/websift/websift/internal/lexicon"
)

// dropCopies removes each field that says nothing that another does not. The
// one that stays gets the better name and rank of the two.
func (s *scope) dropCopies() {
	// The fullest and plainest spelling of a value comes first, and so stays.
	fields := slices.Clone(s.fields)
	texts := map[*field][]string{}
	for _, f := range fields {
		texts[f] = f.comparable()
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return compareDesc(a.merit(), b.merit()) })
	dropped := map[*field]bool{}
	for i, f := range fields {
		for _, other := range fields[:i] {
			if dropped[other] || dropped[f] || s.work.spend(len(s.units)) {
				continue
			}
			switch {
			case f.isCopyOf(other, texts):
				dropped[f] = true
				other.inherit(f)
			case other.isCopyOf(f, texts):
				dropped[other] = true
				f.inherit(other)
			}
		}
	}
	s.fields = slices.DeleteFunc(s.fields, func(f *field) bool { return dropped[f] })
}

func (f *field) merit() float64 {
	merit := f.score + float64(f.filled())
	switch {
	case f.attr() != "":
		merit -= weights.label
	case f.role == labelRole && f.ways[0].label.text != "" && !f.ways[0].far:
		// A label holds up best on pages outside the sample.
		merit += weights.label
	}
	return merit
}

// comparable returns the words of each cell, with a space around every one.
func (f *field) comparable() []string {
	texts := make([]string, len(f.cells))
	for i, c := range f.cells {
		if text := strings.Join(c.values, " "); c.filled() {
			words := lexicon.Words(clip(text, 600))
			if len(words) == 0 {
				words = []string{text}
			}
			texts[i] = " " + strings.Join(words, " ") + " "
		}
	}
	return texts
}

// isCopyOf reports whether nearly every value of f is the other's, perhaps cut
// short or set in fixed words: "Reviews of X".
func (f *field) isCopyOf(other *field, texts map[*field][]string) bool {
	// An address is no copy of the title that it was made from.
	if f.isAddress() != other.isAddress() || f.isList() && f.columns() > other.columns() {
		return false
	}
	allowed := f.filled() / 10
	var frames []string
	for i, text := range texts[f] {
		if text == "" {
			continue
		}
		original := texts[other][i]
		before, after, holds := strings.Cut(text, original)
		switch {
		case original != "" && holds:
			frames = append(frames, before+"\x00"+after)
		case f.cells[i].isCutFrom(text, original):
			frames = append(frames, "\x00")
		default:
			if allowed--; allowed < 0 {
				return false
			}
		}
	}
	// Two labels are two facts, even where a few common values have them agree.
	if f.named == fromLabel && other.named == fromLabel && f.name != other.name && (f.filled() < 8 || f.sameness() > 0.05) {
		return false
	}
	// With one value each, only a long one is the same by more than chance.
	if len(f.cells) == 1 {
		return texts[f][0] == texts[other][0] && len(texts[f][0]) > 12 && f.named < fromLabel
	}
	frame, share := commonest(frames, itself)
	if frame == "\x00" {
		return share >= 0.9 && (f.varies() || !other.varies())
	}
	// The window's title strings together what the page shows apart.
	return f.name == "page_title" && other.headline || share >= 0.9 && len(frames) > 2 && f.varies() && !lexicon.HasDigit(frame) && f.named != fromLabel && !f.isAddress()
}

func (c cell) isCutFrom(text, original string) bool {
	return isCutShort(c.values[len(c.values)-1]) && strings.HasPrefix(original, strings.TrimRight(text, " "))
}

func (f *field) inherit(lost *field) {
	if lost.named > f.named && lost.attr() == "" && lost.name != "page_title" && !f.headline || lost.headline && !f.isList() {
		f.name, f.named = lost.name, lost.named
	}
	if lost.headline && !f.headline && !f.isList() {
		f.headline, f.position = true, lost.position
	}
	f.score, f.echoes = max(f.score, lost.score), f.echoes+lost.echoes+1
}
