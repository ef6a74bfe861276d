package jitblas_test

import (
	"testing"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/testlapack"

	"github.com/jitgemm/jitgemm/jitblas"
)

// use calls Use, checks that it took, and undoes it when the test ends.
func use(t *testing.T) {
	t.Helper()
	s, d, c, z := blas32.Implementation(), blas64.Implementation(), cblas64.Implementation(), cblas128.Implementation()
	t.Cleanup(func() {
		blas32.Use(s)
		blas64.Use(d)
		cblas64.Use(c)
		cblas128.Use(z)
	})
	jitblas.Use()
	var ours jitblas.Implementation
	if blas32.Implementation() != ours || blas64.Implementation() != ours || cblas64.Implementation() != ours || cblas128.Implementation() != ours {
		t.Fatal("Use did not install Implementation for all four types")
	}
}

// The suites are those of Cholesky, LU, QR, the SVD and the symmetric
// eigensolver, and of their parts. gonum's LAPACK finds its BLAS through blas64.
func TestGonumLAPACKSuites(t *testing.T) {
	use(t)
	var impl gonum.Implementation
	t.Run("Dpotf2", func(t *testing.T) { testlapack.Dpotf2Test(t, impl) })
	t.Run("Dpotrs", func(t *testing.T) { testlapack.DpotrsTest(t, impl) })
	t.Run("Dpotri", func(t *testing.T) { testlapack.DpotriTest(t, impl) })
	t.Run("Dgetf2", func(t *testing.T) { testlapack.Dgetf2Test(t, impl) })
	t.Run("Dgetri", func(t *testing.T) { testlapack.DgetriTest(t, impl) })
	t.Run("Dgesv", func(t *testing.T) { testlapack.DgesvTest(t, impl) })
	t.Run("Dgeqr2", func(t *testing.T) { testlapack.Dgeqr2Test(t, impl) })
	t.Run("Dorgqr", func(t *testing.T) { testlapack.DorgqrTest(t, impl) })
	t.Run("Dlarf", func(t *testing.T) { testlapack.DlarfTest(t, impl) })
	t.Run("Dlarfb", func(t *testing.T) { testlapack.DlarfbTest(t, impl) })
	t.Run("Dlarft", func(t *testing.T) { testlapack.DlarftTest(t, impl) })
	t.Run("Dgebd2", func(t *testing.T) { testlapack.Dgebd2Test(t, impl) })
	t.Run("Dlabrd", func(t *testing.T) { testlapack.DlabrdTest(t, impl) })
	t.Run("Dorgbr", func(t *testing.T) { testlapack.DorgbrTest(t, impl) })
	t.Run("Dsytd2", func(t *testing.T) { testlapack.Dsytd2Test(t, impl) })
	t.Run("Dlatrd", func(t *testing.T) { testlapack.DlatrdTest(t, impl) })
	t.Run("Dorgtr", func(t *testing.T) { testlapack.DorgtrTest(t, impl) })
	t.Run("Dsteqr", func(t *testing.T) { testlapack.DsteqrTest(t, impl) })
	if testing.Short() {
		return
	}
	t.Run("Dpotrf", func(t *testing.T) { testlapack.DpotrfTest(t, impl) })
	t.Run("Dgetrf", func(t *testing.T) { testlapack.DgetrfTest(t, impl) })
	t.Run("Dgetrs", func(t *testing.T) { testlapack.DgetrsTest(t, impl) })
	t.Run("Dgeqrf", func(t *testing.T) { testlapack.DgeqrfTest(t, impl) })
	t.Run("Dgelqf", func(t *testing.T) { testlapack.DgelqfTest(t, impl) })
	t.Run("Dormqr", func(t *testing.T) { testlapack.DormqrTest(t, impl) })
	t.Run("Dgels", func(t *testing.T) { testlapack.DgelsTest(t, impl) })
	t.Run("Dgebrd", func(t *testing.T) { testlapack.DgebrdTest(t, impl) })
	t.Run("Dbdsqr", func(t *testing.T) { testlapack.DbdsqrTest(t, impl) })
	t.Run("Dsytrd", func(t *testing.T) { testlapack.DsytrdTest(t, impl) })
	t.Run("Dsyev", func(t *testing.T) { testlapack.DsyevTest(t, impl) })
	const svdTolerance = 1e-13 // what gonum asks of itself
	t.Run("Dgesvd", func(t *testing.T) { testlapack.DgesvdTest(t, impl, svdTolerance) })
}
