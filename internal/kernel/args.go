package kernel

import "unsafe"

// Args holds a kernel's arguments other than A, B and C. A kernel reads only
// those that its Spec leaves open, and writes none. Strides are in bytes.
type Args struct {
	Alpha, Beta   Scalar
	M, N, K       int
	LDA, LDB, LDC int

	// AheadA and AheadB say how many bytes beyond what it reads a kernel should
	// prefetch.
	AheadA, AheadB int

	// Spread is M or N over the lines in a tile, and SpreadBytes is that many strides.
	Spread, SpreadBytes int

	// Carry and Sums are row-major matrices of the accumulator's type.
	Carry, Sums Operand
	// Panels is where a kernel that Fills puts B.
	Panels Operand
	// Next is lines of B that are soon to be packed. A kernel only prefetches them.
	Next Operand
	// Operands belong to the steps of the epilogue.
	Operands *[MaxSteps]Operand

	Count               int // products in a batch, at least 1
	StepA, StepB, StepC int
}

// SpreadFor fills in the spread from the sizes and strides, for a kernel that Spreads.
func (a *Args) SpreadFor(s *Spec) {
	lines, tile, stride := a.N, s.Tiles[0].Cols.Size, a.LDB
	if s.RowsFirst {
		lines, tile, stride = a.M, s.Tiles[0].Rows[0].Size, a.LDA
	}
	a.Spread = lines / int(tile)
	a.SpreadBytes = a.Spread * stride
}

// Scalars is how Args begins, and all that the kernel of a plain Direct product reads.
type Scalars struct {
	Alpha, Beta Scalar
}

// Scalars returns the beginning of a.
func (a *Args) Scalars() *Scalars { return (*Scalars)(unsafe.Pointer(a)) }

// Operand is a matrix or vector in memory.
type Operand struct {
	Data   unsafe.Pointer
	Stride int
}

// At returns the part of o, which holds the matrix m, from element (i, j) on.
func (o Operand) At(m Matrix, i, j, panel int) Operand {
	o.Data = unsafe.Add(o.Data, m.Offset(i, j, o.Stride, panel))
	return o
}

// Scalar holds alpha or beta, as a value of the accumulator's type.
type Scalar [2]uint64

// Number is the set of types that sums are kept in.
type Number interface {
	float32 | float64 | complex64 | complex128 | int32
}

// ScalarOf returns v as a Scalar.
func ScalarOf[T Number](v T) (s Scalar) {
	*(*T)(unsafe.Pointer(&s)) = v
	return s
}

// SetScalar is ScalarOf in place. It spares a hot path reading back, in one
// piece, what was just written in two, which stalls the processor.
func SetScalar[T Number](s *Scalar, v T) { *(*T)(unsafe.Pointer(s)) = v }

// Value returns the T that s holds.
func Value[T Number](s *Scalar) T { return *(*T)(unsafe.Pointer(s)) }

// ClassOf returns the class of v.
func ClassOf[T Number](v T) Class {
	switch v {
	case 0:
		return Zero
	case 1:
		return One
	}
	return Other
}
