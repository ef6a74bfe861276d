// Package extent describes the memory that a strided matrix takes, and tells
// exactly whether two matrices share any.
package extent

import (
	"math"
	"math/bits"
	"unsafe"
)

// Extent is Lines runs of Width bytes, whose starts are Stride bytes apart.
// Stride is at least Width.
type Extent struct {
	Lines, Width, Stride int
}

// Of returns the extent of lines of the given length and stride, in elements
// of a size, and how many elements it spans. No argument may be negative. It
// reports false if the span's bytes overflow an int.
func Of(lines, length, stride, size int) (e Extent, elements int, ok bool) {
	if lines == 0 || length == 0 {
		return Extent{}, 0, true
	}
	if lines == 1 {
		stride = length // it is never used, so it must not overflow or tell signatures apart
	}
	high, last := bits.Mul(uint(lines-1), uint(stride))
	over, bytes := bits.Mul(last+uint(length), uint(size))
	ok = high|over == 0 && last|bytes <= math.MaxInt
	return Extent{Lines: lines, Width: length * size, Stride: stride * size}, int(last) + length, ok
}

// Bytes returns the distance from the first byte to just past the last.
func (e Extent) Bytes() int { return (e.Lines-1)*e.Stride + e.Width }

// Apart reports whether the nx bytes at x surely miss the ny bytes at y. It is
// the quick test that usually saves calling Overlap.
func Apart(x unsafe.Pointer, nx int, y unsafe.Pointer, ny int) bool {
	return uintptr(x)+uintptr(nx)-uintptr(y)-1 >= uintptr(nx)+uintptr(ny)-1
}

// Overlap reports whether the matrices at p and q have a byte in common.
func Overlap(p unsafe.Pointer, x Extent, q unsafe.Pointer, y Extent) bool {
	if x.Lines == 0 || y.Lines == 0 || Apart(p, x.Bytes(), q, y.Bytes()) {
		return false
	}
	distance := int(uintptr(q) - uintptr(p))
	if x.Stride == y.Stride {
		// Every pair of lines is placed as the first of one matrix and some line of the other.
		return x.touches(distance, y.Width) || y.touches(-distance, x.Width)
	}
	if x.Lines < y.Lines {
		x, y, distance = y, x, -distance
	}
	for line := range y.Lines {
		if x.touches(distance+line*y.Stride, y.Width) {
			return true
		}
	}
	return false
}

// touches reports whether e covers any of the n bytes that start at an offset from its own start.
func (e Extent) touches(offset, n int) bool {
	if offset+n <= 0 {
		return false
	}
	// The last line that starts before they end is the likeliest to reach them.
	line := min((offset+n-1)/e.Stride, e.Lines-1)
	return line*e.Stride+e.Width > offset
}
