package match

// A memo is the set of (row, position) pairs that have been tried. A dense
// table would be too big for a large template on a large page, so it keeps
// only the chunks of a row that hold a mark.
type memo struct {
	chunks map[chunkKey]*chunk
	recent []recentChunk // a row's marks come in runs
	spare  []*chunk
	full   *chunk // stands in for every chunk that is all marks
	// floor is where the search has got to: no earlier position comes up again.
	floor   int32
	sweepAt int
}

const chunkBits = 1024

type chunk [chunkBits / 64]uint64

type chunkKey struct{ row, index int32 }

type recentChunk struct {
	*chunk
	index int32
}

func newMemo(rows int) memo {
	m := memo{chunks: map[chunkKey]*chunk{}, recent: make([]recentChunk, rows), full: new(chunk)}
	for i := range m.full {
		m.full[i] = ^uint64(0)
	}
	m.reset()
	return m
}

// mark adds a pair, and reports whether it is new.
func (m *memo) mark(row, pos int32) bool {
	recent := &m.recent[row]
	if recent.chunk == nil || recent.index != pos/chunkBits {
		m.load(row, pos/chunkBits)
	}
	word, bit := &recent.chunk[uint32(pos)%chunkBits/64], uint64(1)<<(uint32(pos)%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (m *memo) load(row, index int32) {
	key := chunkKey{row, index}
	c := m.chunks[key]
	if c == nil {
		if len(m.chunks) >= m.sweepAt {
			m.sweep()
		}
		if last := len(m.spare) - 1; last >= 0 {
			c, m.spare = m.spare[last], m.spare[:last]
			*c = chunk{}
		} else {
			c = new(chunk)
		}
		m.chunks[key] = c
	}
	m.recent[row] = recentChunk{c, index}
}

// forget removes every row's mark at one position.
func (m *memo) forget(pos int32) {
	for row := range m.recent {
		key := chunkKey{int32(row), pos / chunkBits}
		c := m.recent[row].chunk
		if c == nil || m.recent[row].index != key.index {
			c = m.chunks[key]
		}
		if c == m.full {
			c = new(*m.full)
			m.chunks[key], m.recent[row] = c, recentChunk{c, key.index}
		}
		if c != nil {
			c[pos%chunkBits/64] &^= 1 << (pos % 64)
		}
	}
}

// sweep frees the chunks that lie behind the search or are all marks.
func (m *memo) sweep() {
	for key, c := range m.chunks {
		switch {
		case key.index < m.floor/chunkBits:
			delete(m.chunks, key)
		case *c == *m.full:
			m.chunks[key] = m.full
		default:
			continue
		}
		m.free(c)
	}
	clear(m.recent)
	m.sweepAt = 2*len(m.chunks) + len(m.recent) + 1024
}

func (m *memo) free(c *chunk) {
	if c != m.full {
		m.spare = append(m.spare, c)
	}
}

func (m *memo) reset() {
	for _, c := range m.chunks {
		m.free(c)
	}
	clear(m.chunks)
	m.sweep()
}
