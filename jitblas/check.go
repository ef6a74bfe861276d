package jitblas

import (
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// call checks a routine's arguments, turns them into views that no longer
// depend on the order or on the element type, and then computes with those.
type call struct {
	engine.Routine
	order jitgemm.Order
	typ   kernel.Type
}

// argumentError is a fault in a caller's arguments, so nothing has been written.
type argumentError string

func (e argumentError) Error() string { return "jitblas: " + string(e) }

func (c *call) refuse(format string, args ...any) {
	if c.Err == nil {
		c.Err = argumentError(fmt.Sprintf(format, args...))
	}
}

func (c *call) begin(t kernel.Type, order jitgemm.Order) {
	c.Begin()
	c.typ, c.order = t, order
	if order != jitgemm.RowMajor && order != jitgemm.ColMajor {
		c.refuse("order is %d, but must be RowMajor or ColMajor", int(order))
	}
}

func (c *call) size(name rune, n int) {
	if n < 0 {
		c.refuse("%c is %d, but must not be negative", name, n)
	}
}

func (c *call) transpose(name string, t blas.Transpose) {
	if t != blas.NoTrans && t != blas.Trans && t != blas.ConjTrans {
		c.refuse("%s is %q, but must be NoTrans, Trans or ConjTrans", name, rune(t))
	}
}

// side returns the size of the square matrix that stands on that side of an m×n one.
func (c *call) side(s blas.Side, m, n int) int {
	if s == blas.Left {
		return m
	}
	if s != blas.Right {
		c.refuse("side is %q, but must be Left or Right", rune(s))
	}
	return n
}

func (c *call) triangle(ul blas.Uplo) kernel.Triangle {
	if ul == blas.Lower {
		return kernel.Lower
	}
	if ul != blas.Upper {
		c.refuse("uplo is %q, but must be Upper or Lower", rune(ul))
	}
	return kernel.Upper
}

func (c *call) diagonal(d blas.Diag) kernel.Triangle {
	if d == blas.Unit {
		return kernel.Unit
	}
	if d != blas.NonUnit {
		c.refuse("diag is %q, but must be NonUnit or Unit", rune(d))
	}
	return 0
}

// symmetry returns the traits of a symmetric matrix, or of a Hermitian one.
func (c *call) symmetry(hermitian bool) kernel.Triangle {
	if hermitian && c.typ.IsComplex() {
		return kernel.Symmetric | kernel.Hermitian
	}
	return kernel.Symmetric
}

// operand is a caller's matrix or vector. A vector is a ByRow matrix of one
// column, whose stride may be negative.
type operand struct {
	engine.View
	name        rune
	start       unsafe.Pointer // of the slice
	len, needed int            // elements
	extent      extent.Extent
}

// slice is a caller's slice, of any element type.
type slice struct {
	data unsafe.Pointer
	len  int
}

func sliceOf[T jitgemm.Scalar](s []T) slice {
	return slice{unsafe.Pointer(unsafe.SliceData(s)), len(s)}
}

// matrix makes o the rows×cols matrix op(X), where s holds X.
func (c *call) matrix(o *operand, name rune, t blas.Transpose, rows, cols int, s slice, ld int) {
	lines, length := rows, cols
	if (t != blas.NoTrans) != (c.order == jitgemm.ColMajor) {
		o.Layout, lines, length = kernel.ByColumn, cols, rows
	}
	o.Conj = t == blas.ConjTrans && c.typ.IsComplex()
	if ld < max(1, length) {
		c.refuse("ld%c is %d, but must be at least %d", name, ld, max(1, length))
	}
	c.measure(o, name, s, lines, length, ld)
}

// vector makes o a vector of n elements.
func (c *call) vector(o *operand, name rune, n int, s slice, inc int) {
	if inc == 0 {
		c.refuse("inc%c is 0, but must not be", name-'a'+'A')
	}
	c.measure(o, name, s, n, 1, max(inc, -inc))
	switch {
	case inc == 1: // as one line, it is quicker to test for overlap
		o.extent = extent.Extent{Lines: min(n, 1), Width: n * o.Stride, Stride: n * o.Stride}
	case inc < 0 && c.Err == nil && 0 < n && o.needed <= o.len:
		o.Data, o.Stride = o.From(n-1, 0).Data, -o.Stride
	}
}

func (c *call) measure(o *operand, name rune, s slice, lines, length, stride int) {
	if c.Err != nil {
		return
	}
	var ok bool
	if o.extent, o.needed, ok = extent.Of(lines, length, stride, c.typ.Size()); !ok {
		c.refuse("%c has %d lines of %d with a stride of %d, which overflows: its size in bytes must fit in an int", name, lines, length, stride)
	}
	o.name, o.start, o.len = name, s.data, s.len
	o.Data, o.Stride, o.Type = s.data, o.extent.Stride, c.typ
}

// ready checks the slices, and reports whether there is anything to compute.
// An empty output needs nothing of them.
func (c *call) ready(out *operand, inputs ...*operand) bool {
	if c.Err != nil || out.needed == 0 {
		return false
	}
	for _, in := range inputs {
		c.length(in)
	}
	c.length(out)
	for _, in := range inputs {
		if c.Err == nil && extent.Overlap(in.start, in.extent, out.start, out.extent) {
			c.refuse("%c shares elements with %c, but must not overlap it", out.name, in.name)
		}
	}
	return c.Err == nil
}

func (c *call) length(o *operand) {
	if o.len < o.needed {
		c.refuse("len(%c) is %d, but must be at least %d", o.name, o.len, o.needed)
	}
}

// wide returns a scalar as the engine takes it.
func wide[T jitgemm.Scalar](v T) complex128 {
	switch v := any(v).(type) {
	case float32:
		return complex(float64(v), 0)
	case float64:
		return complex(v, 0)
	case complex64:
		return complex128(v)
	}
	return any(v).(complex128)
}
