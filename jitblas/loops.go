package jitblas

import (
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// This file has the loops that move elements one at a time.

// at returns the T that lies offset bytes into v. Loops move offsets, never
// pointers: the collector must not see a pointer beyond its operand.
func at[T any](v engine.View, offset int) *T { return (*T)(unsafe.Add(v.Data, offset)) }

// mirror writes out an n×n symmetric matrix in full.
func mirror(n int, dst engine.View, a square) {
	if a.Layout == kernel.ByColumn {
		a, dst = a.transposed(), dst.T()
	}
	// The loops fill dst as if it were ByRow. If it is not, they write the
	// transpose, which is the conjugate of a Hermitian matrix.
	hermitian := a.Has(kernel.Hermitian)
	conj := hermitian && dst.Layout == kernel.ByColumn
	switch a.Type {
	case kernel.F32:
		mirrorAs[float32](n, dst, a)
	case kernel.F64:
		mirrorAs[float64](n, dst, a)
	case kernel.C64:
		mirrorAs[complex64](n, dst, a)
	default:
		mirrorAs[complex128](n, dst, a)
	}
	if !hermitian {
		return
	}
	dst.Layout = kernel.ByRow
	for i := range n - 1 {
		if a.Has(kernel.Lower) == conj {
			conjugate(1, i+1, dst.From(i+1, 0))
		} else {
			conjugate(1, n-i-1, dst.From(i, i+1))
		}
	}
	makeDiagonalReal(n, dst)
}

func mirrorAs[T jitgemm.Scalar](n int, dst engine.View, a square) {
	size := int(unsafe.Sizeof(T(0)))
	for i := range n {
		first, length := i, n-i
		if a.Has(kernel.Lower) {
			first, length = 0, i+1
		}
		src := unsafe.Slice(at[T](a.View, i*a.Stride+first*size), length)
		copy(unsafe.Slice(at[T](dst, i*dst.Stride+first*size), length), src)
		offset := first*dst.Stride + i*size
		for _, x := range src {
			*at[T](dst, offset) = x
			offset += dst.Stride
		}
	}
}

// conjugate conjugates a rows×cols complex matrix in place.
func conjugate(rows, cols int, v engine.View) {
	if v.Layout == kernel.ByColumn {
		rows, cols = cols, rows
	}
	for i := range rows {
		if v.Type == kernel.C64 {
			negateImaginary(unsafe.Slice(at[[2]float32](v, i*v.Stride), cols))
		} else {
			negateImaginary(unsafe.Slice(at[[2]float64](v, i*v.Stride), cols))
		}
	}
}

func negateImaginary[T float32 | float64](line [][2]T) {
	for j := range line {
		line[j][1] = -line[j][1]
	}
}

// makeDiagonalReal zeroes the imaginary parts on the diagonal of an n×n complex matrix.
func makeDiagonalReal(n int, v engine.View) {
	for i := range n {
		if offset := i * (v.Stride + v.Type.Size()); v.Type == kernel.C64 {
			at[[2]float32](v, offset)[1] = 0
		} else {
			at[[2]float64](v, offset)[1] = 0
		}
	}
}

// copyVector copies n elements between vectors of any strides.
func copyVector(n int, dst, src engine.View) {
	switch src.Type {
	case kernel.F32:
		copyVectorAs[float32](n, dst, src)
	case kernel.F64:
		copyVectorAs[float64](n, dst, src)
	case kernel.C64:
		copyVectorAs[complex64](n, dst, src)
	default:
		copyVectorAs[complex128](n, dst, src)
	}
}

func copyVectorAs[T jitgemm.Scalar](n int, dst, src engine.View) {
	for to, from := 0, 0; n > 0; n, to, from = n-1, to+dst.Stride, from+src.Stride {
		*at[T](dst, to) = *at[T](src, from)
	}
}
