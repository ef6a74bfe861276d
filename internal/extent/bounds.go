package extent

import "unsafe"

// Bounds is the quick test of a product's three slices, which nearly every good
// call passes. It comes in two halves so that each is inlined.
type Bounds struct {
	a, b, c        int     // elements
	bytesA, bytesB uintptr // less 1
	spanA, spanB   uintptr // those, plus C's bytes
}

// NewBounds takes the elements and the bytes that A, B and C span.
func NewBounds(elements, bytes [3]int) Bounds {
	a, b, c := uintptr(bytes[0])-1, uintptr(bytes[1])-1, uintptr(bytes[2])
	return Bounds{a: elements[0], b: elements[1], c: elements[2], bytesA: a, bytesB: b, spanA: a + c, spanB: b + c}
}

// Long reports whether slices of these lengths are long enough.
func (n *Bounds) Long(a, b, c int) bool { return a >= n.a && b >= n.b && c >= n.c }

// Apart is the function Apart for A and C, and for B and C.
func (n *Bounds) Apart(a, b, c unsafe.Pointer) bool {
	return uintptr(a)+n.bytesA-uintptr(c) >= n.spanA && uintptr(b)+n.bytesB-uintptr(c) >= n.spanB
}
