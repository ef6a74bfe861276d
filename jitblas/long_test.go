package jitblas_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/ref"
)

// These tests are for sizes that the fuzz targets don't reach: those past the
// pieces that long vectors are cut into, and past the last that gonum is given.

type everyBLAS interface {
	blas.Float32
	blas.Float64
	blas.Complex64
	blas.Complex128
}

// A longCall runs a method on three slices, and leaves its result in the last.
type longCall[T jitgemm.Scalar] func(impl everyBLAS, a, x, y []T)

// matchGonum runs a call on small integers, whose sums are exact in any order.
func matchGonum[T jitgemm.Scalar](t *testing.T, name string, lengths [3]int, call longCall[T]) {
	t.Run(name, func(t *testing.T) {
		if testing.Short() && slices.Max(lengths[:]) > 50_000 {
			t.Skip("too long for an emulator")
		}
		random := rand.New(rand.NewPCG(1, 1))
		var data [3][]T
		for i, n := range lengths {
			data[i] = guard.Slice[T](t, n, guard.End)
			for j := range data[i] {
				data[i][j] = ref.Convert[T](complex(float64(random.IntN(5)-2), float64(random.IntN(5)-2)))
			}
		}
		got := data[2]
		initial, want := slices.Clone(got), slices.Clone(got)
		call(gonum.Implementation{}, data[0], data[1], want)

		eachLevel(t, func(t *testing.T) {
			copy(got, initial)
			call(jitblas.Implementation{}, data[0], data[1], got)
			for i := range got {
				if got[i] != want[i] {
					t.Fatalf("element %d is %v, want %v", i, got[i], want[i])
				}
			}
		})
	})
}

func TestLongLevel1(t *testing.T) {
	for _, n := range []int{1217, 40_001} {
		same, dot := [3]int{0, n, n}, [3]int{n, n, 1}
		matchGonum(t, "Saxpy", same, func(b everyBLAS, _, x, y []float32) { b.Saxpy(n, 3, x, 1, y, 1) })
		matchGonum(t, "Daxpy", same, func(b everyBLAS, _, x, y []float64) { b.Daxpy(n, 1, x, 1, y, 1) })
		matchGonum(t, "Caxpy", same, func(b everyBLAS, _, x, y []complex64) { b.Caxpy(n, 2-1i, x, 1, y, 1) })
		matchGonum(t, "Zaxpy", same, func(b everyBLAS, _, x, y []complex128) { b.Zaxpy(n, 1i, x, 1, y, 1) })
		matchGonum(t, "Sscal", same, func(b everyBLAS, _, _, y []float32) { b.Sscal(n, -2, y, 1) })
		matchGonum(t, "Dscal", same, func(b everyBLAS, _, _, y []float64) { b.Dscal(n, 0.5, y, 1) })
		matchGonum(t, "Cscal", same, func(b everyBLAS, _, _, y []complex64) { b.Cscal(n, 1+2i, y, 1) })
		matchGonum(t, "Zscal", same, func(b everyBLAS, _, _, y []complex128) { b.Zscal(n, 3-1i, y, 1) })
		matchGonum(t, "Sdot", dot, func(b everyBLAS, a, x, y []float32) { y[0] = b.Sdot(n, a, 1, x, 1) })
		matchGonum(t, "Ddot", dot, func(b everyBLAS, a, x, y []float64) { y[0] = b.Ddot(n, a, 1, x, 1) })
		matchGonum(t, "Cdotu", dot, func(b everyBLAS, a, x, y []complex64) { y[0] = b.Cdotu(n, a, 1, x, 1) })
		matchGonum(t, "Cdotc", dot, func(b everyBLAS, a, x, y []complex64) { y[0] = b.Cdotc(n, a, 1, x, 1) })
		matchGonum(t, "Zdotu", dot, func(b everyBLAS, a, x, y []complex128) { y[0] = b.Zdotu(n, a, 1, x, 1) })
		matchGonum(t, "Zdotc", dot, func(b everyBLAS, a, x, y []complex128) { y[0] = b.Zdotc(n, a, 1, x, 1) })
	}
}

func TestLongLevel2(t *testing.T) {
	const long, short = 4203, 41
	matchGonum(t, "Dgemv", [3]int{short * long, 2*long - 1, 3*short - 2}, func(b everyBLAS, a, x, y []float64) {
		b.Dgemv(blas.NoTrans, short, long, 2, a, long, x, -2, 3, y, 3)
	})
	matchGonum(t, "Cgemv", [3]int{short * long, short, 2*long - 1}, func(b everyBLAS, a, x, y []complex64) {
		b.Cgemv(blas.ConjTrans, short, long, 1i, a, long, x, 1, 2, y, -2)
	})
	matchGonum(t, "Zgerc", [3]int{short, 2*long - 1, short * long}, func(b everyBLAS, x, y, a []complex128) {
		b.Zgerc(short, long, 2+1i, x, -1, y, 2, a, long)
	})
	matchGonum(t, "Sger", [3]int{33, 33_001, 33 * 33_001}, func(b everyBLAS, x, y, a []float32) {
		b.Sger(33, 33_001, -1, x, 1, y, 1, a, 33_001)
	})
	matchGonum(t, "Ssymv", [3]int{long * long, 2*long - 1, long}, func(b everyBLAS, a, x, y []float32) {
		b.Ssymv(blas.Upper, long, 2, a, long, x, 2, 3, y, -1)
	})
	matchGonum(t, "Chemv", [3]int{long * long, long, long}, func(b everyBLAS, a, x, y []complex64) {
		b.Chemv(blas.Lower, long, 1i, a, long, x, 1, 0, y, 1)
	})
	const n = 401
	matchGonum(t, "Dtrmv", [3]int{n * n, 0, n}, func(b everyBLAS, a, _, x []float64) {
		b.Dtrmv(blas.Upper, blas.Trans, blas.NonUnit, n, a, n, x, 1)
	})
	matchGonum(t, "Dsyr2", [3]int{n, 2*n - 1, n * n}, func(b everyBLAS, x, y, a []float64) {
		b.Dsyr2(blas.Lower, n, -1, x, 1, y, 2, a, n)
	})
	matchGonum(t, "Zher2", [3]int{2*n - 1, n, n * n}, func(b everyBLAS, x, y, a []complex128) {
		b.Zher2(blas.Upper, n, 1+2i, x, 2, y, 1, a, n)
	})
}

// The symmetric matrix takes several blocks, in each direction.
func TestLongSymm(t *testing.T) {
	const m, n = 1100, 3
	lengths := [3]int{m * m, m * n, m * n}
	matchGonum(t, "Ssymm", lengths, func(b everyBLAS, a, x, y []float32) {
		b.Ssymm(blas.Left, blas.Lower, m, n, 2, a, m, x, n, 3, y, n)
	})
	matchGonum(t, "Zhemm", lengths, func(b everyBLAS, a, x, y []complex128) {
		b.Zhemm(blas.Right, blas.Lower, n, m, 1i, a, m, x, m, 2, y, m)
	})
}

// The updates take several chunks of k, and threads where there are any.
func TestLongUpdate(t *testing.T) {
	const n, k = 150, 1100
	lengths := [3]int{n * k, n * k, n * n}
	matchGonum(t, "Ssyrk", lengths, func(b everyBLAS, a, _, c []float32) {
		b.Ssyrk(blas.Upper, blas.Trans, n, k, 2, a, n, 3, c, n)
	})
	matchGonum(t, "Dsyr2k", lengths, func(b everyBLAS, a, x, c []float64) {
		b.Dsyr2k(blas.Lower, blas.NoTrans, n, k, -1, a, k, x, k, 0, c, n)
	})
	matchGonum(t, "Zherk", lengths, func(b everyBLAS, a, _, c []complex128) {
		b.Zherk(blas.Lower, blas.ConjTrans, n, k, 1, a, n, 2, c, n)
	})
}

// A call that is repeated gets a kept schedule, and then code of its own. Calls
// that differ in one flag must not be taken for each other.
func TestHotCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for an emulator")
	}
	const n, rounds = 24, 3000
	const lower, upper, plain, turned = blas.Lower, blas.Upper, blas.NoTrans, blas.ConjTrans
	random := rand.New(rand.NewPCG(2, 2))
	data := make([]complex64, 3*n*n)
	for i := range data {
		data[i] = complex(random.Float32(), random.Float32())
	}
	a, x, initial, c := data[:n*n], data[n*n:2*n*n], data[2*n*n:], make([]complex64, n*n)
	for _, order := range []jitgemm.Order{jitgemm.RowMajor, jitgemm.ColMajor} {
		calls := []func() error{
			func() error { return jitblas.Gemv(order, blas.Trans, n, n, 2, a, n, x, 1, 0, c, 1) },
			func() error { return jitblas.Gemv(order, turned, n, n, 2, a, n, x, 1, 0, c, 1) },
			func() error { return jitblas.Hemv(order, lower, n, 1, a, n, x, 1, 2, c, 1) },
			func() error { return jitblas.Symv(order, lower, n, 1, a, n, x, 1, 2, c, 1) },
			func() error { return jitblas.Ger(order, n, n, 1i, a, 2, x, 1, c, n) },
			func() error { return jitblas.Gerc(order, n, n, 1i, a, 2, x, 1, c, n) },
			func() error { return jitblas.Herk(order, lower, plain, n, 3, 1, a, n, 1, c, n) },
			func() error { return jitblas.Syrk(order, upper, plain, n, 3, 1, a, n, 1, c, n) },
			func() error { return jitblas.Trmm(order, blas.Left, upper, plain, blas.Unit, n, n, 1, a, n, c, n) },
			func() error { return jitblas.Trsm(order, blas.Left, upper, plain, blas.Unit, n, n, 1, a, n, c, n) },
		}
		first := make([][]complex64, len(calls))
		for round := range rounds {
			for i, call := range calls {
				copy(c, initial)
				must(t, call())
				if round == 0 {
					first[i] = slices.Clone(c)
				} else if !slices.Equal(c, first[i]) {
					t.Fatalf("%v, call %d: round %d differs from the first", order, i, round)
				}
			}
		}
	}
}
