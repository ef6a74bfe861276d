package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

const cacheLine = 64

type float interface{ float32 | float64 }

// operands is a set of buffers that all contestants share, and the ways to multiply them.
// It hides the element type from the races. Every shape passed must fit the buffers.
type operands interface {
	plan(s shape, threads int) (contestant, error)
	gemm(threads int, shapes ...shape) contestant
	gonum(s shape, threads int) contestant
	batch(b batch, threads int) (contestant, error)
	verifyBatch(b batch, run func() error) error
	pointers() peer.Operands
	// verify resets C, calls run, and checks that C holds the product.
	verify(s shape, run func() error) error
}

type matrices[T float] struct{ a, b, c []T }

// newOperands returns buffers that fit each of shapes, with the first one's type and offset.
func newOperands(shapes ...shape) operands {
	if shapes[0].wide {
		return newMatrices[float64](shapes)
	}
	return newMatrices[float32](shapes)
}

func newMatrices[T float](shapes []shape) *matrices[T] {
	var lenA, lenB, lenC int
	for _, s := range shapes {
		a, b, c := s.layouts()
		lenA, lenB, lenC = max(lenA, a.len()), max(lenB, b.len()), max(lenC, c.len())
	}
	offset := shapes[0].offset
	return &matrices[T]{random[T](lenA, offset), random[T](lenB, offset), random[T](lenC, offset)}
}

// aligned returns n zeros that start a cache line.
func aligned[T jitgemm.Element](n int) []T {
	data := make([]T, n+cacheLine)
	for uintptr(unsafe.Pointer(&data[0]))%cacheLine != 0 {
		data = data[1:]
	}
	return data[:n]
}

// random returns n values that start offset elements into a cache line. They
// are odd eighths, so every order of summation gives the exact product.
func random[T float](n, offset int) []T {
	data := aligned[T](offset + n)[offset:]
	for i := range data {
		data[i] = T(2*rand.IntN(8)-7) / 8
	}
	return data
}

func (m *matrices[T]) pointers() peer.Operands {
	return peer.Operands{A: unsafe.Pointer(&m.a[0]), B: unsafe.Pointer(&m.b[0]), C: unsafe.Pointer(&m.c[0])}
}

// verify compares C·x with op(A)·(op(B)·x) + beta·C₀·x for a random x with no
// zeros (Freivalds' check). That is exact, sees every element, and is only quadratic.
func (m *matrices[T]) verify(s shape, run func() error) error {
	a, b, c := s.layouts()
	x := make([]float64, s.n)
	for i := range x {
		x[i] = float64(1 + rand.IntN(1<<10))
	}
	before, carried := T(math.NaN()), 0.0
	if s.beta != 0 {
		before, carried = 1, s.beta*floats.Sum(x)
	}
	for i := range m.c[:c.len()] {
		m.c[i] = before
	}
	if err := run(); err != nil {
		return err
	}
	want := times(m.a, a, s.transA, times(m.b, b, s.transB, x))
	for i, got := range times(m.c, c, false, x) {
		if got != want[i]+carried {
			return fmt.Errorf("row %d of the result is wrong", i)
		}
	}
	return nil
}

// times returns op(matrix)·x.
func times[T float](matrix []T, l layout, trans bool, x []float64) []float64 {
	y := make([]float64, l.rows+l.cols-len(x))
	for i := range l.rows {
		row := matrix[i*l.stride:][:l.cols]
		if trans {
			for j, v := range row {
				y[j] += float64(v) * x[i]
			}
			continue
		}
		var dot float64
		for j, v := range row {
			dot += float64(v) * x[j]
		}
		y[i] = dot
	}
	return y
}
