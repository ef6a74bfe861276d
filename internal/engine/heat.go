package engine

import "sync/atomic"

// heatTable adds up, for recent shapes, the nanoseconds that each has lost for
// want of better code. Its size is fixed, so a new shape allocates nothing.
//
// A slot holds a hash's top bits and its count. Races lose a count, which is harmless.
type heatTable [4096]atomic.Uint64

var heat heatTable

// add counts a loss, and reports whether the total has reached limit. If so, it starts again.
func (t *heatTable) add(hash uint64, loss, limit int) bool {
	const countBits = 32
	slot, tag := &t[hash%uint64(len(t))], hash>>countBits
	old := slot.Load()
	count := int(int32(old))
	if old>>countBits != tag {
		// A rival wears the holder down slowly, so that one of two hot shapes wins.
		if count > loss/2 {
			slot.Store(old - uint64(loss/2))
			return false
		}
		count = 0
	}
	if count += loss; count >= limit {
		slot.Store(0)
		return true
	}
	slot.Store(tag<<countBits | uint64(count))
	return false
}
