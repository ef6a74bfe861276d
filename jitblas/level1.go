package jitblas

import (
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// The functions here do the bulk of a long contiguous vector, and return how many
// elements that was. gonum does the rest, which is everything if the arguments
// are bad or the vectors overlap.

// bulk begins a call on n elements of x and of y.
func bulk[T jitgemm.Scalar](r *call, n int, x, y []T) int {
	if r.begin(kernel.TypeOf[T](), rowMajor); r.Err != nil || len(x) < n || len(y) < n {
		return r.done(0)
	}
	return r.Bulk(r.typ, n)
}

// done returns n, unless the call has failed.
func (c *call) done(n int) int {
	if c.Err != nil {
		panic(c.Err)
	}
	return n
}

func axpy[T jitgemm.Scalar](n int, alpha T, x, y []T) int {
	var r call
	from, to, bytes := sliceOf(x).data, sliceOf(y).data, n*int(unsafe.Sizeof(alpha))
	if n = bulk(&r, n, x, y); n == 0 || alpha == 0 || !extent.Apart(from, bytes, to, bytes) {
		return 0
	}
	r.Axpby(r.typ, n, wide(alpha), from, 1, to)
	return r.done(n)
}

func scal[T jitgemm.Scalar](n int, alpha T, x []T) int {
	var r call
	if n = bulk(&r, n, x, x); n == 0 || alpha == 0 {
		return 0
	}
	r.Axpby(r.typ, n, wide(alpha), sliceOf(x).data, 0, sliceOf(x).data)
	return r.done(n)
}

func dot[T jitgemm.Scalar](conj bool, n int, x, y []T) (sum T, elements int) {
	var r call
	if n = bulk(&r, n, x, y); n > 0 {
		r.Dot(r.typ, n, conj, sliceOf(x).data, sliceOf(y).data, unsafe.Pointer(&sum))
	}
	return sum, r.done(n)
}
