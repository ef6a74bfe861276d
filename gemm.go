package jitgemm

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Gemm computes C = alpha·op(A)·op(B) + beta·C, where op(A) is M×K, op(B) is
// K×N and C is M×N. C must share no element with A or B.
//
// A new shape runs on kernels that all shapes share. It gets its own once it
// has been used enough to repay generating them, or at once through Warmup.
func Gemm[T Scalar](shape Shape, alpha T, a, b []T, beta T, c []T, options ...Option) error {
	var scalars kernel.Scalars
	kernel.SetScalar(&scalars.Alpha, alpha)
	kernel.SetScalar(&scalars.Beta, beta)
	t := kernel.TypeOf[T]()
	k := kindOf(types{t, t, t}, kernel.ClassOf(alpha), kernel.ClassOf(beta))
	return call(&shape, k, sliceOf(a), sliceOf(b), sliceOf(c), &scalars, options)
}

// Mul computes C = op(A)·op(B), where each matrix has its own element type:
//
//	A              B                  C
//	any Scalar     the same           the same
//	int8 or uint8  int8 or uint8      int32
//	BF16           BF16               float32 or BF16
//	F16            F16                float32 or F16
//	float32        BF16, F16 or int8  float32
func Mul[A, B, C Element](shape Shape, a []A, b []B, c []C, options ...Option) error {
	k := kindOf(typesOf[A, B, C](), kernel.One, kernel.Zero)
	return call(&shape, k, sliceOf(a), sliceOf(b), sliceOf(c), new(kernel.Scalars), options)
}

// Warmup generates now the code that Gemm will need for the shapes, with the
// default options. Of alpha and beta, it matters only whether each is 0, 1 or
// neither. To warm other options, make a plan with them.
func Warmup[T Scalar](alpha, beta T, shapes ...Shape) error {
	for i, shape := range shapes {
		if _, err := NewPlan(shape, alpha, beta); err != nil {
			return fmt.Errorf("%w (in shapes[%d])", err, i)
		}
	}
	return nil
}
