package jitblas_test

import (
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm/jitblas"
)

// However small the call, the adapter must not overflow where a division wouldn't.
func TestSmallTrsmDivides(t *testing.T) {
	const d, s = 0x1p-1070, 0x1p-140
	x, z := []float64{2 * d}, []complex64{2i * s}
	jitblas.Implementation{}.Dtrsm(blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, 1, 1, 1, []float64{d}, 1, x, 1)
	jitblas.Implementation{}.Ctrsm(blas.Right, blas.Lower, blas.Trans, blas.NonUnit, 1, 1, 1, []complex64{1i * s}, 1, z, 1)
	if x[0] != 2 || z[0] != 2 {
		t.Errorf("the solutions are %v and %v, want 2", x[0], z[0])
	}
}
