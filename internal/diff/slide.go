package diff

// slideChoices bounds how many places are weighed for one run.
const slideChoices = 32

// slide moves each changed run of x to where it reads best, without changing
// the number of differences: a run can move by one wherever the element that
// it leaves equals the one that it takes. Runs that can meet are joined.
func (x side) slide(other side) {
	// facing[n] says that the other page differs after n unchanged elements.
	facing := make([]bool, len(other.changed)+1)
	n := 0
	for _, changed := range other.changed {
		if changed {
			facing[n] = true
		} else {
			n++
		}
	}
	for c := (cursor{side: x}); c.from < len(x.ids); {
		if !x.changed[c.from] {
			c.from, c.unchanged = c.from+1, c.unchanged+1
			continue
		}
		c.to = skipChanged(x.changed, c.from)
		c.settle(facing)
		c.from = c.to
	}
}

// A cursor is a changed run, and the number of unchanged elements before it.
type cursor struct {
	side
	from, to, unchanged int
}

func (c *cursor) settle(facing []bool) {
	room := 0
	for size := 0; size != c.to-c.from; {
		size = c.to - c.from
		for c.up() {
		}
		for room = 0; c.down(); room++ {
		}
	}
	// Best is a replacement, and next a run of whole elements.
	best, bestScore := 0, 0
	for steps := range room + 1 {
		score := 0
		if facing[c.unchanged-steps] {
			score += 2
		}
		if room > 0 && steps < slideChoices && c.isWhole(c.from-steps, c.to-steps) {
			score++
		}
		if score > bestScore {
			best, bestScore = steps, score
		}
	}
	for range best {
		c.up()
	}
}

func (c *cursor) up() bool {
	if c.from == 0 || c.ids[c.from-1] != c.ids[c.to-1] {
		return false
	}
	c.from, c.to, c.unchanged = c.from-1, c.to-1, c.unchanged-1
	c.changed[c.from], c.changed[c.to] = true, false
	for c.from > 0 && c.changed[c.from-1] {
		c.from--
	}
	return true
}

func (c *cursor) down() bool {
	if c.to == len(c.ids) || c.ids[c.from] != c.ids[c.to] {
		return false
	}
	c.changed[c.from], c.changed[c.to] = false, true
	c.from, c.to, c.unchanged = c.from+1, skipChanged(c.changed, c.to), c.unchanged+1
	return true
}

// isWhole reports whether every tag that opens in the range closes in it, and
// no other does.
func (x side) isWhole(from, to int) bool {
	for from < to && !x.doc.Elements[from].IsEnd() {
		from = x.doc.OuterEnd(from)
	}
	return from == to
}
