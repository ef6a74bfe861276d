package cache

import (
	"math/bits"
	"sync/atomic"
)

// A table is made with 3 to 6 slots for each entry, and lasts until it has under
// 2 or over 12. So probes are short, and the changes between two rebuilds are
// in proportion to the cost of one.
const (
	minSlotsPerEntry = 2
	newSlotsPerEntry = 3
	maxSlotsPerEntry = 12
	minSlots         = 8
)

// golden is 2⁶⁴ over the golden ratio. The top bits of a product with it depend
// on all the bits of the other factor.
const golden = 0x9e3779b97f4a7c15

// A table finds entries by linear probing. It has one writer at a time and any
// number of readers. Entries never move, so a reader cannot overlook one.
type table[K comparable, V any] struct {
	slots     []atomic.Pointer[entry[K, V]] // a power of two of them, some always nil
	shift     uint                          // leaves as many bits as an index has
	tombstone *entry[K, V]                  // stands for a removed entry, so that probes go on
	_         [lineBytes]byte               // keeps the writer off the line that readers use
	taken     int                           // slots that are not nil
}

func newTable[K comparable, V any](entries int) *table[K, V] {
	indexBits := bits.Len(uint(max(entries*newSlotsPerEntry, minSlots) - 1))
	return &table[K, V]{
		slots:     make([]atomic.Pointer[entry[K, V]], 1<<indexBits),
		shift:     uint(64 - indexBits),
		tombstone: new(entry[K, V]),
	}
}

// suits reports whether t is the right size for its entries and tombstones.
func (t *table[K, V]) suits(entries int) bool {
	return t.taken*minSlotsPerEntry <= len(t.slots) && len(t.slots) <= max(entries*maxSlotsPerEntry, minSlots)
}

// home returns the first slot to probe for a hash.
func (t *table[K, V]) home(hash uint64) int { return int(hash * golden >> (t.shift & 63)) }

func (t *table[K, V]) next(i int) int { return (i + 1) & (len(t.slots) - 1) }

// insert adds an entry whose key is not in the table.
func (t *table[K, V]) insert(e *entry[K, V]) {
	t.replace(nil, e, e.hash)
	t.taken++
}

func (t *table[K, V]) remove(e *entry[K, V]) { t.replace(e, t.tombstone, e.hash) }

// replace stores to in the first slot on the path of hash that holds from.
func (t *table[K, V]) replace(from, to *entry[K, V], hash uint64) {
	i := t.home(hash)
	for t.slots[i].Load() != from {
		i = t.next(i)
	}
	t.slots[i].Store(to)
}
