package jitgemm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Weights is a constant K×N matrix op(B), reordered once so that MulPacked can
// multiply activations of type A by it. It owns its copy of the elements, whose
// layout suits this process alone. It is safe for concurrent use.
//
// The functions that make one read N, K, TransB, LDB and Order from their shape,
// and their options hold for every product with the weights.
type Weights[A Element] struct {
	weights weights
}

// weights is the part of a Weights that does not depend on its type.
type weights struct {
	packed  *engine.Packed
	a, b    kernel.Type
	k, n    int
	threads int
	scales  []float32
	zeros   []int32
}

// PackWeights packs b, whose type must be one that MulFused multiplies A by.
func PackWeights[A, B Element](shape Shape, b []B, options ...Option) (*Weights[A], error) {
	w := new(Weights[A])
	if err := w.weights.pack(&shape, typeOf[A](), typeOf[B](), sliceOf(b), options); err != nil {
		return nil, err
	}
	return w, nil
}

// PackQuantized packs weights whose real values are scales[j]·(B[k,j] − zeros[j]).
// Each vector has one element for each column j, or a single one for all, and
// serves as the ScaleB or ZeroB of every product. Zeros may be nil, and must be
// nil or all 0 if A is float32.
func PackQuantized[A Element, B int8 | uint8](shape Shape, b []B, scales []float32, zeros []int32, options ...Option) (*Weights[A], error) {
	needsZeros := slices.ContainsFunc(zeros, func(z int32) bool { return z != 0 })
	switch n := shape.N; {
	case n < 0:
		return nil, (&Shape{N: n}).check()
	case len(scales) != 1 && len(scales) != n:
		return nil, fmt.Errorf("jitgemm: len(scales) is %d, but must be 1 or N, which is %d", len(scales), n)
	case zeros != nil && len(zeros) != 1 && len(zeros) != n:
		return nil, fmt.Errorf("jitgemm: len(zeros) is %d, but must be 1 or N, which is %d", len(zeros), n)
	case needsZeros && !typeOf[A]().IsInteger():
		return nil, fmt.Errorf("jitgemm: zeros are not all 0, so A must be int8 or uint8, but it is %v", typeOf[A]())
	}
	w, err := PackWeights[A](shape, b, options...)
	if err != nil {
		return nil, err
	}
	w.weights.scales = append([]float32{}, scales...)
	if needsZeros {
		w.weights.zeros = slices.Clone(zeros)
	}
	return w, nil
}

// measureWeights checks the part of a shape that describes B, and returns where B lies.
func measureWeights(shape *Shape, t kernel.Type, b slice) (kernel.Matrix, kernel.Operand, error) {
	if err := (&Shape{N: shape.N, K: shape.K, TransB: shape.TransB, Order: shape.Order}).check(); err != nil {
		return kernel.Matrix{}, kernel.Operand{}, err
	}
	var need operand
	m := matrixOf(t, shape.TransB, shape.Order)
	err := need.measure('B', m, shape.K, shape.N, shape.LDB)
	if err == nil && b.len < need.elements {
		err = errShort("b", b, need.elements)
	}
	return m, kernel.Operand{Data: b.data, Stride: need.Stride}, err
}

func (w *weights) pack(shape *Shape, a, b kernel.Type, data slice, options []Option) error {
	if err := (types{a, b, kernel.F32}).check(fused); err != nil {
		return err
	}
	matrix, operand, err := measureWeights(shape, b, data)
	if err != nil {
		return err
	}
	*w = weights{a: a, b: b, k: shape.K, n: shape.N}
	r := engine.Request{Problem: kernel.Problem{N: w.n, K: w.k, A: kernel.Matrix{Type: a}, B: matrix}}
	if w.threads, err = engine.Apply(&r, options); err != nil {
		return err
	}
	w.packed, err = engine.Pack(r, operand)
	return err
}

// Dims returns the rows and columns of the weights.
func (w *Weights[A]) Dims() (k, n int) { return w.weights.k, w.weights.n }

// String gives the size, the types and the ISA level, for people to read.
func (w *Weights[A]) String() string {
	if w.weights.packed == nil {
		return "empty weights"
	}
	return fmt.Sprintf("%d×%d %v weights for %v: %v", w.weights.k, w.weights.n, w.weights.b, w.weights.a, w.weights.packed.Level())
}

// MulPacked is MulFused with weights for B. A and C are RowMajor, and A is not
// transposed. The shape's N and K may be left 0, and its TransB and LDB are not
// read. The epilogue may be nil.
//
// The first call with each type of C and kind of epilogue generates code for
// every M, which the weights keep. Later ones generate and allocate nothing.
func MulPacked[A, C Element](shape Shape, a []A, weights *Weights[A], c []C, epilogue *Epilogue[C]) error {
	if weights == nil || weights.weights.packed == nil {
		return errNoWeights
	}
	var f fusion
	epilogue.fill(&f)
	return weights.weights.mul(&shape, typeOf[C](), sliceOf(a), sliceOf(c), &f)
}

var errNoWeights = errors.New("jitgemm: the weights are empty, but must come from PackWeights, PackQuantized or QuantizeWeights")

func (w *weights) mul(shape *Shape, typeOfC kernel.Type, a, c slice, f *fusion) error {
	t := types{w.a, w.b, typeOfC}
	if err := t.check(fused); err != nil {
		return err
	}
	var p product
	if err := w.describe(&p, shape, t); err != nil {
		return err
	}
	if err := w.lend(f, t.c); err != nil {
		return err
	}
	if err := f.check(t, shape.M, w.n); err != nil {
		return err
	}
	if err := p.checkFused(a, slice{}, c, f); err != nil {
		return err
	}
	f.lower(&p)
	p.request.Epilogue = f.steps
	return w.packed.Run(&p.request.Problem, w.threads, a.data, c.data, &f.operands)
}

// describe checks a shape against the weights, and fills in what p says of A and C.
// The problem is not normalized: B must stay on the right, whatever M is.
func (w *weights) describe(p *product, s *Shape, t types) error {
	switch {
	case s.M < 0:
		return s.check()
	case s.N != 0 && s.N != w.n:
		return fmt.Errorf("jitgemm: N is %d, but must be 0 or that of the weights, which is %d", s.N, w.n)
	case s.K != 0 && s.K != w.k:
		return fmt.Errorf("jitgemm: K is %d, but must be 0 or that of the weights, which is %d", s.K, w.k)
	case s.TransA != NoTrans:
		return fmt.Errorf("jitgemm: TransA is %v, but must be NoTrans with packed weights", s.TransA)
	case s.Order != RowMajor:
		return fmt.Errorf("jitgemm: Order is %v, but must be RowMajor with packed weights", s.Order)
	}
	if err := p.a.measure('A', kernel.Matrix{Type: t.a}, s.M, w.k, s.LDA); err != nil {
		return err
	}
	if err := p.c.measure('C', kernel.Matrix{Type: t.c}, s.M, w.n, s.LDC); err != nil {
		return err
	}
	if p.c.elements == 0 {
		p.a = operand{}
	}
	r := &p.request
	r.M, r.LDA, r.LDC, r.C = s.M, p.a.Stride, p.c.Stride, t.c
	return nil
}

// lend puts the scales and zero points of quantised weights into an epilogue.
func (w *weights) lend(f *fusion, c kernel.Type) error {
	switch {
	case w.scales == nil:
		return nil
	case f.has(scaleBField) || f.has(zeroBField):
		return errors.New("jitgemm: ScaleB or ZeroB is set, but both must be nil: quantised weights bring their own")
	case c == kernel.I32:
		return errNeedsFloat("the scale of quantised weights")
	}
	f.slices[scaleBField], f.slices[zeroBField] = sliceOf(w.scales), sliceOf(w.zeros)
	return nil
}
