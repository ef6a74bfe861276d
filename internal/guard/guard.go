// Package guard gives tests memory that faults on an access out of bounds.
// Where there is no mmap, it is ordinary memory.
//
// The garbage collector does not scan it, so it must not hold the only pointer
// to anything.
package guard

import (
	"testing"
	"unsafe"
)

// Side is the end of a slice that touches an inaccessible page.
type Side uint8

// The sides.
const (
	End Side = iota
	Start
)

func (s Side) String() string { return [...]string{"end", "start"}[s] }

// Slice returns n zero elements with an inaccessible page next to one side.
// They are valid until the test ends.
func Slice[T any](tb testing.TB, n int, side Side) []T {
	tb.Helper()
	size := n * sizeOf[T]()
	pages := fenced(tb, size)
	offset := 0
	if side == End {
		offset = len(pages) - size
	}
	return elements[T](pages, offset, n)
}

// Sparse returns n zero elements that take memory only where they are touched,
// for strides past 4 GiB. They are valid until the test ends. It skips the test
// on a platform that cannot reserve addresses in that way.
func Sparse[T any](tb testing.TB, n int) []T {
	tb.Helper()
	size := n * sizeOf[T]()
	pages := sparse(tb, size)
	return elements[T](pages, len(pages)-size, n)
}

func sizeOf[T any]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

func elements[T any](pages []byte, offset, n int) []T {
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(pages)), offset)), n)
}
