// Package cache maps keys to values that are costly to build, within a bound
// in bytes. A hit takes no lock and allocates nothing, and concurrent misses on
// one key share a single build.
//
// Eviction only drops the cache's reference: a value stays valid for as long as
// anyone holds it.
package cache

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Cache holds values of type V. It is safe for concurrent use.
//
// The caller supplies each key's hash, which it can often compute faster than a
// general function could. Equal keys must have equal hashes, and a key must
// equal itself, so it cannot hold a NaN.
type Cache[K comparable, V any] struct {
	table atomic.Pointer[table[K, V]]
	hits  counter

	mu       sync.Mutex // guards what follows, and changes to the table
	flights  map[K]*flight[V]
	queue    queue[K, V]
	maxBytes int64
	stats    Stats // without Hits
}

// Stats is a snapshot of a cache's contents and history.
type Stats struct {
	Entries int
	Bytes   int64 // of the values, and of the keys and index that go with them

	Hits      uint64 // calls of Get or Load that found a value
	Misses    uint64 // calls of Load that found none
	Evictions uint64 // values dropped to keep within the bound
}

// A flight is a build in progress. Its results are valid once done is closed.
type flight[V any] struct {
	done     chan struct{}
	returned bool // false if the build panicked
	value    *V
	bytes    int
	err      error
}

// New returns an empty cache that holds at most maxBytes. The bound covers
// values, keys and index: all but the 17 KiB that an empty cache takes.
func New[K comparable, V any](maxBytes int64) *Cache[K, V] {
	c := &Cache[K, V]{maxBytes: maxBytes, flights: map[K]*flight[V]{}}
	c.table.Store(newTable[K, V](0))
	return c
}

// Get returns the value for key, or nil if there is none.
func (c *Cache[K, V]) Get(hash uint64, key *K) *V {
	// A repeated hit is nearly always in its first slot, on a key with the very
	// same bits. That case makes no call, whereas == on a large key does, and
	// costs more than all the rest. Every other case is left to probe.
	t := c.table.Load()
	e := t.slots[t.home(hash)].Load()
	size := unsafe.Sizeof(*key)
	if e == nil || e.hash != hash || !e.used.Load() || size < blockBytes || unsafe.Alignof(*key) < unsafe.Alignof(block{}) {
		return c.probe(hash, key)
	}
	x, y := unsafe.Pointer(&e.key), unsafe.Pointer(key)
	for at := uintptr(0); at < size-blockBytes; at += blockBytes {
		if *blockAt(x, at) != *blockAt(y, at) {
			return c.probe(hash, key)
		}
	}
	if *blockAt(x, size-blockBytes) != *blockAt(y, size-blockBytes) {
		return c.probe(hash, key)
	}
	c.hits.increment()
	return e.value
}

// A block is the longest array of words that the compiler compares in line.
type block [4]uintptr

const blockBytes = unsafe.Sizeof(block{})

func blockAt(p unsafe.Pointer, offset uintptr) *block { return (*block)(unsafe.Add(p, offset)) }

// probe is Get without shortcuts.
func (c *Cache[K, V]) probe(hash uint64, key *K) *V {
	t := c.table.Load()
	for i := t.home(hash); ; i = t.next(i) {
		e := t.slots[i].Load()
		if e == nil {
			return nil
		}
		if e.hash == hash && e != t.tombstone && e.key == *key {
			// Reading first lets every core keep its copy of a hot entry.
			if !e.used.Load() {
				e.used.Store(true)
			}
			c.hits.increment()
			return e.value
		}
	}
}

// Load returns the value for key, calling build if there is none. Build returns
// the value and the bytes that it holds, and may load other keys.
//
// Callers that miss during a build wait for it, and get its value or its error.
// If it panics, one of them builds instead. Errors and nil values are not kept,
// nor is a value that is too large for the bound.
func (c *Cache[K, V]) Load(hash uint64, key *K, build func() (*V, int, error)) (*V, error) {
	if v := c.Get(hash, key); v != nil {
		return v, nil
	}
	for {
		v, f, mine := c.join(hash, key)
		if v != nil {
			return v, nil
		}
		if mine {
			c.fly(f, hash, *key, build)
		}
		if <-f.done; f.returned {
			return f.value, f.err
		}
	}
}

// join returns the value for key if it has just arrived. Otherwise it returns
// the flight for key, and whether that is new and so the caller's to run.
func (c *Cache[K, V]) join(hash uint64, key *K) (v *V, f *flight[V], mine bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if v := c.Get(hash, key); v != nil {
		return v, nil, false
	}
	c.stats.Misses++
	if f := c.flights[*key]; f != nil {
		return nil, f, false
	}
	f = &flight[V]{done: make(chan struct{})}
	c.flights[*key] = f
	return nil, f, true
}

// fly runs build without the lock, and ends the flight however build ends.
// It has its own copy of the key, since build may change the caller's.
func (c *Cache[K, V]) fly(f *flight[V], hash uint64, key K, build func() (*V, int, error)) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.flights, key)
		close(f.done)
		if f.value != nil && f.err == nil {
			c.keep(newEntry(hash, &key, f.value, f.bytes))
		}
	}()
	f.value, f.bytes, f.err = build()
	f.returned = true
}

// Resize changes the bound, and evicts at once what no longer fits.
func (c *Cache[K, V]) Resize(maxBytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.maxBytes = maxBytes
	c.evictDownTo(maxBytes)
	c.tidy()
}

// Stats returns the cache's statistics.
func (c *Cache[K, V]) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.stats
	s.Hits = c.hits.sum()
	return s
}
