//go:build linux || darwin || freebsd

package guard

import (
	"os"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// Faults says whether an access out of bounds really faults on this platform.
const Faults = true

// Small regions are recycled, because system calls are slow in an emulator.
// The limits keep the idle ones under 64 MiB.
const (
	maxRecycledBytes = 256 << 10
	maxIdleRegions   = 256
)

// A region is a mapping whose first and last pages are inaccessible.
type region struct{ whole, inner []byte }

var idle struct {
	sync.Mutex
	regions []region
}

// fenced returns whole zero pages, at least size bytes, between two inaccessible ones.
func fenced(tb testing.TB, size int) []byte {
	tb.Helper()
	r, ok := reuse(wholePages(size))
	if !ok {
		r = mapRegion(tb, wholePages(size), 0)
	}
	tb.Cleanup(func() {
		if !recycle(r) {
			r.unmap(tb)
		}
	})
	return r.inner
}

// sparse is fenced, without setting memory aside for the pages.
func sparse(tb testing.TB, size int) []byte {
	tb.Helper()
	r := mapRegion(tb, wholePages(size), noReserve)
	tb.Cleanup(func() { r.unmap(tb) })
	return r.inner
}

func wholePages(size int) int {
	page := os.Getpagesize()
	return max(1, (size+page-1)/page) * page
}

func mapRegion(tb testing.TB, size, flags int) region {
	tb.Helper()
	page := os.Getpagesize()
	whole, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|flags)
	if err != nil {
		tb.Fatalf("guard: mapping %d bytes: %v", size, err)
	}
	r := region{whole, whole[page : page+size]}
	if err := unix.Mprotect(r.inner, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		r.unmap(tb)
		tb.Fatalf("guard: opening %d bytes: %v", size, err)
	}
	return r
}

func (r region) unmap(tb testing.TB) {
	if err := unix.Munmap(r.whole); err != nil {
		tb.Errorf("guard: unmapping %d bytes: %v", len(r.whole), err)
	}
}

// reuse takes an idle region of the given size, if there is one, and clears it.
func reuse(size int) (region, bool) {
	idle.Lock()
	defer idle.Unlock()
	for i, r := range slices.Backward(idle.regions) {
		if len(r.inner) == size {
			idle.regions = slices.Delete(idle.regions, i, i+1)
			clear(r.inner)
			return r, true
		}
	}
	return region{}, false
}

// recycle reports whether it has kept r for reuse.
func recycle(r region) bool {
	idle.Lock()
	defer idle.Unlock()
	if len(r.inner) > maxRecycledBytes || len(idle.regions) == maxIdleRegions {
		return false
	}
	idle.regions = append(idle.regions, r)
	return true
}
