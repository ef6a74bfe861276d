package contract

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/tensor"
)

func TestReproducibleOnEveryPath(t *testing.T) {
	shapes := []jitgemm.Shape{{M: 5, N: 19, K: 70}, {M: 30, N: 3, K: 1100}, {M: 2, N: 300, K: 600}, {M: 3, N: 2, K: 9000}}
	for _, level := range testlevel.Levels(t) {
		for _, s := range shapes {
			checkPaths[float32](t, s, level)
			checkPaths[float64](t, s, level)
		}
	}
}

// checkPaths compares every way to a product with its elements, each computed alone and portably.
func checkPaths[T float32 | float64](t *testing.T, s jitgemm.Shape, level jitgemm.Level) {
	t.Helper()
	m, n, k := s.M, s.N, s.K
	random := rand.New(rand.NewPCG(3, 3))
	a, b, want := make([]T, m*k), make([]T, k*n), make([]T, m*n)
	for _, x := range [][]T{a, b} {
		for i := range x {
			x[i] = T(random.NormFloat64())
		}
	}
	for i := range want {
		alone := jitgemm.Shape{M: 1, N: 1, K: k, LDB: n}
		must(t, jitgemm.Mul(alone, a[i/n*k:], b[i%n:], want[i:], jitgemm.Reproducible(), jitgemm.MaxLevel(jitgemm.Portable)))
	}

	options := []jitgemm.Option{jitgemm.Reproducible(), jitgemm.MaxLevel(level)}
	row, err := jitgemm.NewPlan[T](jitgemm.Shape{M: 1, N: n, K: k}, 1, 0, options...)
	must(t, err)
	ways := map[string]func(c []T) error{
		"whole": func(c []T) error { return jitgemm.Mul(s, a, b, c, options...) },
		"column-major": func(c []T) error {
			return jitgemm.Mul(jitgemm.Shape{M: n, N: m, K: k, Order: jitgemm.ColMajor}, b, a, c, options...)
		},
		"transposed": func(c []T) error {
			turned := make([]T, n*m)
			must(t, jitgemm.Mul(jitgemm.Shape{M: n, N: m, K: k, TransA: jitgemm.Trans, TransB: jitgemm.Trans}, b, a, turned, options...))
			return tensor.Reorder(tensor.New(c, m, n), tensor.New(turned, n, m).Permute(1, 0))
		},
		"strided": func(c []T) error { return row.RunStrided(m, a, k, b, 0, c, n) },
		"listed": func(c []T) error {
			return row.RunBatch(slices.Collect(slices.Chunk(a, k)), filled(m, b), slices.Collect(slices.Chunk(c, n)))
		},
		"as tensors": func(c []T) error {
			return tensor.MatMul(tensor.New(a, m, k), tensor.New(b, k, n), tensor.New(c, m, n), options...)
		},
		"as a batch of tensors": func(c []T) error {
			columns := tensor.New(b, k, n, 1).Permute(1, 0, 2)
			return tensor.MatMul(tensor.New(a, m, 1, 1, k), columns, tensor.New(c, m, n, 1, 1), options...)
		},
	}
	if T(1)+1e-10 == 1 { // weights are float32
		ways["packed"] = func(c []T) error {
			weights, err := jitgemm.PackWeights[T](s, b, options...)
			must(t, err)
			return jitgemm.MulPacked(s, a, weights, c, nil)
		}
	}
	for name, multiply := range ways {
		got := make([]T, m*n)
		if err := multiply(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%T %d×%d×%d on %v, %s: other bits, or the error %v", got, m, n, k, level, name, err)
		}
	}
}
