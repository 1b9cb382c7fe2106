package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxAtoms bounds the work for a name or a query; later atoms are ignored.
	maxAtoms = 96
	// maxTermBytes is far above any word and below both databases' limits.
	maxTermBytes = 64
)

type kind uint8

const (
	separator kind = iota
	letters
	digits
	glyph // one character of a script that needs no spaces between words
)

// An atom is a run of letters, a number or a glyph. "WH-1000XM5" and
// "wh 1000 xm 5" have the same four atoms.
type atom struct {
	kind     kind
	from, to int  // its place in text.compact
	spaced   bool // white space stands before it, so it starts a chunk
	parted   bool // so does any other separator
}

// A text is a name or a query, analysed.
type text struct {
	compact string // the atoms with nothing between them
	atoms   []atom
}

// A span is a range of atoms.
type span struct{ from, to int }

func (s span) covers(i int) bool { return s.from <= i && i < s.to }

func (t text) spell(s span) string { return t.compact[t.atoms[s.from].from:t.atoms[s.to-1].to] }
func (t text) word(i int) string   { return t.spell(span{i, i + 1}) }

func analyse(raw string) text {
	folded := fold(raw)
	compact := make([]byte, 0, len(folded))
	atoms := make([]atom, 0, min(len(folded)/4+1, maxAtoms))
	open, spaced := separator, true
	for i, r := range folded {
		k := kindOf(r)
		switch {
		case open == digits && (r == '.' || r == ',') && isFraction(folded[i+1:]):
			k, r = digits, '.'
		case open == letters && r == '\'' && isPossessive(folded[i+1:]):
			continue
		case k == separator && r == '+' && open != separator && endsWord(folded[i+1:]) && len(atoms) < maxAtoms:
			atoms = append(atoms, atom{letters, len(compact), len(compact) + len("plus"), true, true})
			compact = append(compact, "plus"...)
		}
		if k == separator {
			open, spaced = separator, spaced || unicode.IsSpace(r)
			continue
		}
		if k != open || k == glyph {
			if len(atoms) == maxAtoms {
				break
			}
			boundary := len(atoms) > 0 && (k == glyph) != (atoms[len(atoms)-1].kind == glyph)
			atoms = append(atoms, atom{k, len(compact), len(compact), spaced || boundary, open == separator})
		}
		if last := &atoms[len(atoms)-1]; last.to-last.from+utf8.UTFMax <= maxTermBytes {
			compact = utf8.AppendRune(compact, r)
			last.to = len(compact)
		}
		open, spaced = k, false
	}
	return text{string(compact), atoms}
}

func kindOf(r rune) kind {
	switch {
	case 'a' <= r && r <= 'z':
		return letters
	case '0' <= r && r <= '9':
		return digits
	case r < utf8.RuneSelf:
		return separator
	case !unicode.In(r, unicode.L, unicode.M, unicode.N):
		return separator
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return glyph
	}
	return letters
}

// isFraction tells the rest of "1.5" or "1,75" from that of "1,000" or "1.2.3".
func isFraction(rest string) bool {
	after := strings.TrimLeft(rest[:min(len(rest), 4)], "0123456789")
	count := min(len(rest), 4) - len(after)
	dotted := len(after) > 1 && after[0] == '.' && kindOf(rune(after[1])) == digits
	return (count == 1 || count == 2) && !dotted
}

func isPossessive(rest string) bool { return strings.HasPrefix(rest, "s") && endsWord(rest[1:]) }

func endsWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return kindOf(r) == separator
}

// term returns the form in which a span is indexed.
func (t text) term(s span) string {
	for _, a := range t.atoms[s.from:s.to] {
		if a.kind != letters {
			return t.spell(s)
		}
	}
	return stem(t.spell(s))
}

// spans lists what is indexed: every atom, and the runs of atoms that another
// shop might write as one.
func (t text) spans() []span {
	spans := make([]span, 0, 2*len(t.atoms))
	add := func(from, to int) {
		if s := (span{from, to}); len(t.spell(s)) <= maxTermBytes {
			spans = append(spans, s)
		}
	}
	for i := range t.atoms {
		add(i, i+1)
		if i > 0 && t.joins(i) {
			add(i-1, i+1)
		}
	}
	for _, chunk := range t.chunks() {
		if chunk.to-chunk.from > 2 && t.atoms[chunk.from].kind != glyph {
			add(chunk.from, chunk.to)
		}
	}
	// Part numbers are often set in groups of digits.
	for from := 0; from < len(t.atoms); from++ {
		to := from
		for to < len(t.atoms) && t.atoms[to].kind == digits {
			to++
		}
		if to-from > 2 {
			add(from, to)
		}
		from = to
	}
	return spans
}

// joins reports whether atom i and the one before it are also indexed as one.
func (t text) joins(i int) bool {
	left, right := t.atoms[i-1], t.atoms[i]
	short := func(a atom) bool { return a.to-a.from <= 4 }
	switch {
	case left.kind == glyph || right.kind == glyph:
		return left.kind == right.kind && !right.spaced
	case !right.spaced || left.kind == digits || right.kind == digits:
		return true
	}
	return short(left) && short(right) && i+1 < len(t.atoms) && t.atoms[i+1].kind == digits
}

// chunks returns the runs of atoms that have no white space between them.
func (t text) chunks() []span {
	var chunks []span
	for i, a := range t.atoms {
		if a.spaced {
			chunks = append(chunks, span{i, i})
		}
		chunks[len(chunks)-1].to = i + 1
	}
	return chunks
}

// codes returns the chunks that may be model numbers: they hold a digit, and
// are more than a small number or a measure such as "500ml".
func (t text) codes() []span {
	var codes []span
	for _, chunk := range t.chunks() {
		spelled := t.spell(chunk)
		if !strings.ContainsAny(spelled, "0123456789") || strings.Contains(spelled, ".") {
			continue
		}
		first := t.atoms[chunk.from]
		switch count := chunk.to - chunk.from; {
		case first.kind == letters, first.to-first.from >= 5, count > 2:
			codes = append(codes, chunk)
		}
	}
	return codes
}
