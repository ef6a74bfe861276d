package guard

import (
	"math"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"
)

var sink byte

// faults reports whether reading the byte at an offset from the start of s does.
func faults[T any](s []T, offset int) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	sink = *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), offset))
	return false
}

func TestSlice(t *testing.T) {
	// Later subtests get the regions that earlier ones have dirtied.
	for _, n := range []int{0, 1, 7, 1024, 1025, 100_000, 1024} {
		for _, side := range []Side{End, Start} {
			t.Run(side.String(), func(t *testing.T) {
				s := Slice[float32](t, n, side)
				if cap(s) != n || !slices.Equal(s, make([]float32, n)) {
					t.Fatalf("got %d of %d elements, or some that are not zero; want %d zeros", len(s), cap(s), n)
				}
				for i := range s {
					s[i] = 1
				}
				beyond := map[Side]int{End: 4 * n, Start: -1}[side]
				if Faults && !faults(s, beyond) {
					t.Errorf("byte %d of %d elements is readable", beyond, n)
				}
			})
		}
	}
}

func TestSparse(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("needs 64-bit addresses")
	}
	gib := 1 << 30
	s := Sparse[float64](t, gib)
	s[0], s[gib-1] = 1, 2
	if s[0] != 1 || s[gib/2] != 0 || s[gib-1] != 2 || !faults(s, 8*gib) {
		t.Error("8 GiB of elements are not distinct, or not followed by a guard page")
	}
}
