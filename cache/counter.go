package cache

import (
	"sync/atomic"
	"unsafe"
)

const (
	lineBytes     = 64
	stripeBits    = 8  // 256 stripes, several for each core of a large server
	stackSizeBits = 11 // a goroutine's stack is a multiple of 2 KiB, and aligned to that
)

// A counter counts exactly, without making cores fight over one cache line.
//
// It is split into stripes, a line each, and a goroutine picks its stripe by the
// address of its stack. That costs a multiplication, differs between goroutines,
// and stays the same from call to call, so the line stays with one core. Two
// goroutines that happen on one stripe lose time, but no counts.
type counter [1 << stripeBits]struct {
	_ [lineBytes - 8]byte
	n atomic.Uint64
}

func (c *counter) increment() {
	var onStack byte
	stack := uint64(uintptr(unsafe.Pointer(&onStack))) >> stackSizeBits
	c[stack*golden>>(64-stripeBits)].n.Add(1)
}

func (c *counter) sum() (total uint64) {
	for i := range c {
		total += c[i].n.Load()
	}
	return total
}
