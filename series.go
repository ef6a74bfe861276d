package jitgemm

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/jitgemm/jitgemm/internal/extent"
)

// series is matrices in one slice, a stride apart: one operand of a strided batch.
type series struct {
	slice
	stride int

	// The rest is measured, and stays zero if there is no element.
	extent.Extent       // of each matrix
	count, step     int // the latter in bytes
	elements, bytes int // over all the matrices
}

func seriesOf[T Element](s []T, stride int) series { return series{slice: sliceOf(s), stride: stride} }

// single returns the series of one matrix.
func single(s slice, o *operand) *series {
	return &series{slice: s, Extent: o.Extent, count: 1, elements: o.elements, bytes: o.bytes}
}

func (s *series) measure(name rune, o *operand, count int) error {
	capital := name - 'a' + 'A'
	if s.stride < 0 {
		return fmt.Errorf("jitgemm: stride%c is %d, but must not be negative", capital, s.stride)
	}
	if count == 0 || o.elements == 0 {
		return nil
	}
	high, last := bits.Mul(uint(count-1), uint(s.stride))
	if high != 0 || last > uint(math.MaxInt-o.elements) {
		return fmt.Errorf("jitgemm: count is %d with stride%c %d, which overflows: the length of %c must fit in an int",
			count, capital, s.stride, name)
	}
	if s.elements = int(last) + o.elements; s.len < s.elements {
		return fmt.Errorf("jitgemm: len(%c) is %d, but must be at least %d for %d matrices with stride%c %d",
			name, s.len, s.elements, count, capital, s.stride)
	}
	size := o.bytes / o.elements
	if s.Extent, s.count, s.bytes = o.Extent, count, s.elements*size; count > 1 { // an unused stride may overflow
		s.step = s.stride * size
	}
	return nil
}

// meets reports exactly whether two series have a byte in common.
func (s *series) meets(t *series) bool {
	if s.bytes == 0 || t.bytes == 0 || extent.Apart(s.data, s.bytes, t.data, t.bytes) {
		return false
	}
	lattice := func(s *series, axes *[2]extent.Axis) extent.Lattice {
		*axes = [...]extent.Axis{{Count: s.count, Stride: s.step}, {Count: s.Lines, Stride: s.Stride}}
		return extent.Lattice{Start: s.data, Width: s.Width, Axes: axes[:]}
	}
	var x, y [2]extent.Axis
	return lattice(s, &x).Meets(lattice(t, &y))
}
