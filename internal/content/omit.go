package content

import (
	"slices"

	"github.com/websift/websift/internal/layout"
)

// omitter returns what leaves out all but the kept blocks, and the pictures among them.
func (r *Reading) omitter() func(node int) bool {
	p := r.page
	before := make([]int32, len(r.kept)+1)
	for i, kept := range r.kept {
		if before[i+1] = before[i]; kept {
			before[i+1]++
		}
	}
	return func(i int) bool {
		from, to := p.BlockRange(i)
		hasKept := before[to] > before[from]
		switch {
		case p.IsText(i):
			return from < to && !hasKept
		case p.Hints(i)&layout.Unseen != 0:
			return !hasKept || !r.holdsWholeBlocks(i, from, to)
		case hasKept:
			return false
		case p.Is(i, "img", "hr"):
			return !r.standsInText(i)
		}
		return p.Chars(i) > longestCaption || p.Is(i, "table", "pre") || p.Hints(i)&layout.Zones != 0
	}
}

// holdsWholeBlocks tells a folded section from a hidden part of a line.
func (r *Reading) holdsWholeBlocks(i, from, to int) bool {
	fromRun, toRun := r.page.RunRange(i)
	blocks := r.page.Blocks()
	return int(blocks[from].From) >= fromRun && int(blocks[to-1].To) <= toRun
}

const longestCaption = 400

// standsInText reports whether a picture has kept text beside it, past any caption of its own.
func (r *Reading) standsInText(picture int) bool {
	p, blocks := r.page, r.page.Blocks()
	isKept := func(block int) bool { return block >= 0 && block < len(r.kept) && r.kept[block] }
	frame := picture
	for parent := p.Parent(frame); parent != layout.Root && p.Chars(parent) <= longestCaption; parent = p.Parent(frame) {
		if from, to := p.BlockRange(parent); slices.Contains(r.kept[from:to], true) {
			return true
		}
		frame = parent
	}
	from, to := p.BlockRange(frame)
	isTeaser := to-from > 2 || 2*p.LinkChars(frame) > p.Chars(frame)
	if isTeaser || from < len(blocks) && from < min(r.start, max(r.heading, 0)) && !isKept(to) {
		return false
	}
	return (isKept(from-1) || isKept(to)) && p.Content(p.Parent(frame)) > 0.3
}
