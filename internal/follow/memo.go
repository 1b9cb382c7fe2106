package follow

import (
	"context"
	"sync"
	"time"
)

// The memo starts afresh when it is this full or this old, which keeps a long
// crawl's memory flat and its values current.
const (
	memoSize = 2000
	memoAge  = 30 * time.Minute
)

// A memo fetches a page once for all the records that link to it.
type memo struct {
	mu      sync.Mutex
	entries map[memoKey]*memoEntry
	started time.Time
}

// What a trusted link fetched does not answer one that is not.
type memoKey struct {
	step
	trust string
}

type memoEntry struct {
	busy chan struct{} // a lock that a waiter can give up on
	page *linkedPage
}

func (m *memo) entry(key memoKey) *memoEntry {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.entries) >= memoSize || time.Since(m.started) > memoAge {
		m.entries, m.started = map[memoKey]*memoEntry{}, time.Now()
	}
	if m.entries[key] == nil {
		m.entries[key] = &memoEntry{busy: make(chan struct{}, 1)}
	}
	return m.entries[key]
}

func (m *memo) get(ctx context.Context, key memoKey, load func() linkedPage) linkedPage {
	entry := m.entry(key)
	select {
	case entry.busy <- struct{}{}:
		defer func() { <-entry.busy }()
	case <-ctx.Done():
		return linkedPage{err: ctx.Err()}
	}
	if entry.page != nil {
		return *entry.page
	}
	found := load()
	if ctx.Err() == nil && !found.temporary {
		entry.page = &found
	}
	return found
}
