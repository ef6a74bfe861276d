package jitblas

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// This file has the loops that move elements one at a time.

// float is a real element, or one part of a complex one. The loops treat the
// parts themselves, because Go multiplies complex64s in double precision.
type float interface {
	float32 | float64
}

// at returns the T that lies offset bytes into v. Loops move offsets, never
// pointers: the collector must not see a pointer beyond its operand.
func at[T any](v engine.View, offset int) *T { return (*T)(unsafe.Add(v.Data, offset)) }

// line returns the first n elements of a row of v, or of a column if it is ByColumn.
func line[T any](v engine.View, i, n int) []T { return unsafe.Slice(at[T](v, i*v.Stride), n) }

// beside returns the columns that row i of a triangle has beside the diagonal.
func beside(shape kernel.Triangle, n, i int) (first, last int) {
	if shape.Has(kernel.Lower) {
		return 0, i
	}
	return i + 1, n
}

// mirror writes out an n×n symmetric matrix in full, in the layout that it has.
func mirror(n int, dst engine.View, a square) {
	if a.Layout == kernel.ByColumn {
		a, dst = a.transposed(), dst.T()
	}
	switch a.Type {
	case kernel.F32:
		mirrorReal[float32](n, dst, a)
	case kernel.F64:
		mirrorReal[float64](n, dst, a)
	case kernel.C64:
		mirrorComplex[float32](n, dst, a)
	default:
		mirrorComplex[float64](n, dst, a)
	}
}

func mirrorReal[T float](n int, dst engine.View, a square) {
	for i := range n {
		first, last := beside(a.Triangle, n, i)
		src, row := line[T](a.View, i, n), line[T](dst, i, n)
		row[i] = src[i]
		spreadReal(row[first:last], unsafe.Pointer(&line[T](dst, 0, n)[i]), first*dst.Stride, dst.Stride, src[first:last])
	}
}

// spreadReal copies src to a row and to a column. It stands alone so that its variables fit in registers.
//
//go:noinline
func spreadReal[T float](row []T, column unsafe.Pointer, offset, stride int, src []T) {
	row = row[:len(src)]
	for j, x := range src {
		row[j], *(*T)(unsafe.Add(column, offset)) = x, x
		offset += stride
	}
}

func mirrorComplex[T float](n int, dst engine.View, a square) {
	sign := mirrorSign[T](a.Triangle)
	for i := range n {
		first, last := beside(a.Triangle, n, i)
		src, row := line[[2]T](a.View, i, n), line[[2]T](dst, i, n)
		if row[i] = src[i]; a.Has(kernel.Hermitian) {
			row[i][1] = 0
		}
		spreadComplex(row[first:last], unsafe.Pointer(&line[[2]T](dst, 0, n)[i]), first*dst.Stride, dst.Stride, src[first:last], sign)
	}
}

// spreadComplex is spreadReal with a sign for the imaginary parts in the column.
//
//go:noinline
func spreadComplex[T float](row [][2]T, column unsafe.Pointer, offset, stride int, src [][2]T, sign T) {
	row = row[:len(src)]
	for j := range src {
		re, im, image := src[j][0], src[j][1], (*[2]T)(unsafe.Add(column, offset))
		row[j][0], row[j][1], image[0], image[1] = re, im, re, im*sign
		offset += stride
	}
}

// mirrorSign returns what mirroring multiplies an imaginary part by.
func mirrorSign[T float](shape kernel.Triangle) T {
	if shape.Has(kernel.Hermitian) {
		return -1
	}
	return 1
}

// fold computes a triangle of the n×n matrix C = W + beta·C. If twice, it adds
// the mirror image of W too. Both are ByRow.
func fold(n int, w engine.View, twice bool, beta complex128, c square) {
	var zero complex128
	column := kernel.Operand{Data: unsafe.Pointer(&zero)}
	for i := range n {
		first, last := beside(c.Triangle, n, i)
		first, last = min(first, i), max(last, i+1)
		if twice {
			column = w.From(first, i).Operand
		}
		row, out, length := w.From(i, first), c.From(i, first), last-first
		switch c.Type {
		case kernel.F32:
			foldReal(line[float32](out, 0, length), line[float32](row, 0, length), column, float32(real(beta)))
		case kernel.F64:
			foldReal(line[float64](out, 0, length), line[float64](row, 0, length), column, real(beta))
		case kernel.C64:
			foldComplex(line[[2]float32](out, 0, length), line[[2]float32](row, 0, length), column, float32(real(beta)), float32(imag(beta)), mirrorSign[float32](c.Triangle))
		default:
			foldComplex(line[[2]float64](out, 0, length), line[[2]float64](row, 0, length), column, real(beta), imag(beta), mirrorSign[float64](c.Triangle))
		}
	}
}

//go:noinline
func foldReal[T float](c, row []T, column kernel.Operand, beta T) {
	row, reads := row[:len(c)], beta != 0
	for j := range c {
		sum := row[j] + *(*T)(unsafe.Add(column.Data, j*column.Stride))
		if reads {
			sum += beta * c[j]
		}
		c[j] = sum
	}
}

//go:noinline
func foldComplex[T float](c, row [][2]T, column kernel.Operand, betaRe, betaIm, sign T) {
	row, reads, turns := row[:len(c)], betaRe != 0, betaIm != 0
	for j := range c {
		image := (*[2]T)(unsafe.Add(column.Data, j*column.Stride))
		re, im := row[j][0]+image[0], row[j][1]+sign*image[1]
		if reads {
			re, im = re+betaRe*c[j][0], im+betaRe*c[j][1]
		}
		if turns {
			re, im = re-betaIm*c[j][1], im+betaIm*c[j][0]
		}
		c[j][0], c[j][1] = re, im
	}
}

// conjugate conjugates a rows×cols complex matrix in place.
func conjugate(rows, cols int, v engine.View) {
	if v.Layout == kernel.ByColumn {
		rows, cols = cols, rows
	}
	for i := range rows {
		if v.Type == kernel.C64 {
			negateImaginary(line[[2]float32](v, i, cols))
		} else {
			negateImaginary(line[[2]float64](v, i, cols))
		}
	}
}

func negateImaginary[T float](line [][2]T) {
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
		copyStrided[float32](n, dst.Operand, src.Operand)
	case kernel.F64:
		copyStrided[float64](n, dst.Operand, src.Operand)
	case kernel.C64:
		copyStrided[[2]float32](n, dst.Operand, src.Operand)
	default:
		copyStrided[[2]float64](n, dst.Operand, src.Operand)
	}
}

func copyStrided[T any](n int, dst, src kernel.Operand) {
	for to, from := 0, 0; n > 0; n, to, from = n-1, to+dst.Stride, from+src.Stride {
		*(*T)(unsafe.Add(dst.Data, to)) = *(*T)(unsafe.Add(src.Data, from))
	}
}
