package page

import "sync"

// recentBytes bounds each of a Recent's two generations.
const recentBytes = 16 << 20

// A Recent remembers the values that were put or got lately, within a fixed
// amount of memory. Its zero value is ready, and it is safe for concurrent use.
type Recent[V any] struct {
	mu           sync.Mutex
	young, older map[string]sized[V]
	size         int
}

type sized[V any] struct {
	value V
	size  int
}

// Put remembers a value that takes about size bytes.
func (r *Recent[V]) Put(key string, value V, size int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put(key, sized[V]{value, size + len(key) + 256})
}

func (r *Recent[V]) put(key string, entry sized[V]) {
	if r.young == nil || r.size > recentBytes {
		r.older, r.young, r.size = r.young, map[string]sized[V]{}, 0
	}
	r.young[key] = entry
	r.size += entry.size
}

// Get returns a value, if it is still remembered.
func (r *Recent[V]) Get(key string) (V, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry, ok := r.young[key]
	if !ok {
		if entry, ok = r.older[key]; ok {
			r.put(key, entry)
		}
	}
	return entry.value, ok
}
