package source

import "sync"

// memo computes each key's value once, for any number of goroutines.
type memo[K comparable, V any] struct {
	limit   int // when it holds this many it forgets them all; 0 means never
	mu      sync.Mutex
	entries map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	entry := m.entries[key]
	if entry == nil {
		if m.entries == nil || len(m.entries) == m.limit {
			m.entries = map[K]func() (V, error){}
		}
		entry = sync.OnceValues(compute)
		m.entries[key] = entry
	}
	m.mu.Unlock()
	return entry()
}
