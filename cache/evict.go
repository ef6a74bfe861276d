package cache

import (
	"sync/atomic"
	"unsafe"
)

// An entry is a key and its value. Lookups read it without a lock, so only
// used and younger change once it is in the table.
type entry[K comparable, V any] struct {
	hash    uint64
	value   *V
	used    atomic.Bool // hit since eviction last passed over it
	key     K
	bytes   int64
	younger *entry[K, V]
}

func newEntry[K comparable, V any](hash uint64, key *K, value *V, valueBytes int) *entry[K, V] {
	e := &entry[K, V]{hash: hash, key: *key, value: value}
	// The allocator rounds a size up by less than a quarter.
	overhead := unsafe.Sizeof(*e)*5/4 + maxSlotsPerEntry*unsafe.Sizeof(e)
	e.bytes = int64(max(valueBytes, 0)) + int64(overhead)
	return e
}

// A queue holds every entry, in the order in which eviction will look at them.
type queue[K comparable, V any] struct {
	oldest, youngest *entry[K, V]
}

func (q *queue[K, V]) push(e *entry[K, V]) {
	if q.oldest == nil {
		q.oldest = e
	} else {
		q.youngest.younger = e
	}
	q.youngest = e
}

func (q *queue[K, V]) pop() *entry[K, V] {
	e := q.oldest
	q.oldest, e.younger = e.younger, nil
	if q.oldest == nil {
		q.youngest = nil
	}
	return e
}

// keep makes room for e and adds it, unless it could never fit.
func (c *Cache[K, V]) keep(e *entry[K, V]) {
	if e.bytes > c.maxBytes || e.bytes < 0 { // negative if the size overflowed
		return
	}
	c.evictDownTo(c.maxBytes - e.bytes)
	c.table.Load().insert(e)
	c.queue.push(e)
	c.stats.Entries++
	c.stats.Bytes += e.bytes
	c.tidy()
}

// evictDownTo drops the oldest entries, but sends one that has been used to the
// back of the queue instead. Such second chances end after one round, or
// concurrent hits could keep it going for ever.
func (c *Cache[K, V]) evictDownTo(bytes int64) {
	for chances := c.stats.Entries; c.stats.Bytes > max(bytes, 0); chances-- {
		e := c.queue.pop()
		if chances > 0 && e.used.Swap(false) {
			c.queue.push(e)
			continue
		}
		c.table.Load().remove(e)
		c.stats.Entries--
		c.stats.Bytes -= e.bytes
		c.stats.Evictions++
	}
}

// tidy replaces a table that is too full or too empty. Lookups that are under
// way finish in the old one.
func (c *Cache[K, V]) tidy() {
	if c.table.Load().suits(c.stats.Entries) {
		return
	}
	t := newTable[K, V](c.stats.Entries)
	for e := c.queue.oldest; e != nil; e = e.younger {
		t.insert(e)
	}
	c.table.Store(t)
}
