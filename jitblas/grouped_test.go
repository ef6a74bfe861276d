package jitblas_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/ref"
)

// randomGroup holds small integers, so that every sum is exact.
func randomGroup[T jitgemm.Scalar](random *rand.Rand, count int) jitblas.Group[T] {
	value := func() T { return ref.Convert[T](complex(float64(random.IntN(5)-2), float64(random.IntN(5)-2))) }
	trans := func() blas.Transpose {
		return [...]blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans}[random.IntN(3)]
	}
	const side = 9 // no size reaches it
	list := func(ld int) [][]T {
		all := make([]T, count*side*ld)
		for i := range all {
			all[i] = value()
		}
		return slices.Collect(slices.Chunk(all, side*ld))
	}
	return jitblas.Group[T]{
		TransA: trans(), TransB: trans(), M: random.IntN(side), N: random.IntN(side), K: random.IntN(side),
		Alpha: value(), Beta: value(),
		A: list(side), B: list(side + 1), C: list(side + 2), LDA: side, LDB: side + 1, LDC: side + 2,
	}
}

func checkGroups[T jitgemm.Scalar](t *testing.T, order jitgemm.Order) {
	t.Helper()
	counts := []int{3, 0, 1, 7, 2, 5}
	if !testing.Short() {
		counts = append(counts, 1, 2, 3, 4, 5, 6, 3000, 3000) // the last get their own kernels, and threads
	}
	random := rand.New(rand.NewPCG(uint64(order), 1))
	var groups []jitblas.Group[T]
	var got, want [][]T
	for _, count := range counts {
		g := randomGroup[T](random, count)
		shape := ref.Shape{
			M: g.M, N: g.N, K: g.K, LDA: g.LDA, LDB: g.LDB, LDC: g.LDC, ColMajor: order == jitgemm.ColMajor,
			TransA: g.TransA != blas.NoTrans, ConjA: g.TransA == blas.ConjTrans,
			TransB: g.TransB != blas.NoTrans, ConjB: g.TransB == blas.ConjTrans,
		}
		for i := range count {
			c := slices.Clone(g.C[i])
			ref.Gemm(shape, g.Alpha, g.A[i], g.B[i], g.Beta, c)
			got, want = append(got, g.C[i]), append(want, c)
		}
		groups = append(groups, g)
	}
	must(t, jitblas.GemmBatch(order, groups...))
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("%v product %d of %T is %v, want %v", order, i, groups, got[i], want[i])
		}
	}
}

func TestGemmBatch(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for _, order := range []jitgemm.Order{jitgemm.RowMajor, jitgemm.ColMajor} {
			checkGroups[float32](t, order)
			checkGroups[float64](t, order)
			checkGroups[complex64](t, order)
			checkGroups[complex128](t, order)
		}
	})
}

func TestGemmBatchChecksEveryGroupFirst(t *testing.T) {
	type group = jitblas.Group[float64]
	good := func() group {
		list := func() [][]float64 { return [][]float64{{2}, {3}} }
		return group{
			TransA: blas.NoTrans, TransB: blas.NoTrans, M: 1, N: 1, K: 1, Alpha: 1,
			A: list(), B: list(), C: list(), LDA: 1, LDB: 1, LDC: 1,
		}
	}
	for want, spoil := range map[string]func(*group){
		"TransB is":                       func(g *group) { g.TransB = 0 },
		"K is -1":                         func(g *group) { g.K = -1 },
		"ldc is 0":                        func(g *group) { g.LDC = 0 },
		"are 2, 1 and 2":                  func(g *group) { g.B = g.B[:1] },
		"at least 1 (in item 1)":          func(g *group) { g.A[1] = nil },
		"must not overlap it (in item 1)": func(g *group) { g.B[1] = g.C[1] },
	} {
		first, second := good(), good()
		spoil(&second)
		err := jitblas.GemmBatch(jitgemm.RowMajor, first, second)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "(in group 1)") {
			t.Errorf("got %v, want an error in group 1 with %q", err, want)
		}
		if first.C[0][0] != 2 || second.C[0][0] != 2 {
			t.Errorf("%v came after a write", err)
		}
	}
	if err := jitblas.GemmBatch[float64](2); err == nil {
		t.Error("an unknown order gave no error")
	}
	g := good()
	if n := testing.AllocsPerRun(1000, func() { _ = jitblas.GemmBatch(jitgemm.RowMajor, g, g) }); n > 0 || g.C[1][0] != 9 {
		t.Errorf("a call gives %v, and allocates %v times", g.C, n)
	}
}
