package fuzz

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/ref"
)

func normals(n int, seed uint64) []float32 {
	random, x := rand.New(rand.NewPCG(seed, 0)), make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64())
	}
	return x
}

func smallIntegers[T float32 | int8 | uint8](n int, seed uint64) []T {
	random, x := rand.New(rand.NewPCG(seed, 0)), make([]T, n)
	for i := range x {
		x[i] = T(random.IntN(100))
	}
	return x
}

// packedLayer is weights with an epilogue, and the right C for some rows of A.
type packedLayer[A float32 | int8 | uint8] struct {
	weights  *jitgemm.Weights[A]
	epilogue jitgemm.Epilogue[float32]
	a        []A
	want     []float32
}

func newPackedLayer[A, B float32 | int8 | uint8](t *testing.T, s jitgemm.Shape, zeroA []int32, options ...jitgemm.Option) *packedLayer[A] {
	t.Helper()
	l := &packedLayer[A]{a: smallIntegers[A](s.M*s.K, 1), want: make([]float32, s.M*s.N)}
	b := smallIntegers[B](s.K*s.N, 2)
	l.epilogue = jitgemm.Epilogue[float32]{ZeroA: zeroA, Bias: normals(s.N, 3)}
	ref.MulFused(oracle.RefShape(s), l.a, b, l.want, &ref.Epilogue[float32]{ZeroA: zeroA, Bias: l.epilogue.Bias})
	var err error
	l.weights, err = jitgemm.PackWeights[A](s, b, options...)
	must(t, err)
	clear(b) // the weights have their own copy
	return l
}

// check multiplies the first m rows into c.
func (l *packedLayer[A]) check(m int, c []float32) error {
	_, n := l.weights.Dims()
	c = c[:m*n]
	clear(c)
	if err := jitgemm.MulPacked(jitgemm.Shape{M: m}, l.a, l.weights, c, &l.epilogue); err != nil {
		return err
	}
	if !slices.Equal(c, l.want[:m*n]) {
		return fmt.Errorf("%v: the product with %d rows is wrong", l.weights, m)
	}
	return nil
}

func TestWeightsServeEveryMWithNoNewCode(t *testing.T) {
	shapes := []jitgemm.Shape{{M: 60, N: 19, K: 5}, {M: 1500, N: 70, K: 33}, {M: 130, N: 1, K: 1100}, {M: 130, N: 100, K: 1100}}
	if testing.Short() {
		shapes = shapes[:1]
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, s := range shapes {
			checkEveryM(t, s.M, newPackedLayer[int8, int8](t, s, []int32{7}, jitgemm.MaxLevel(level)))
			checkEveryM(t, s.M, newPackedLayer[float32, int8](t, s, nil, jitgemm.MaxLevel(level)))
		}
	})
}

func checkEveryM[A float32 | int8](t *testing.T, most int, l *packedLayer[A]) {
	t.Helper()
	c := make([]float32, len(l.want))
	must(t, l.check(1, c))
	before := jitgemm.CacheStats()
	for m := 0; m <= most; m += 1 + m/64*m/9 {
		must(t, l.check(m, c))
	}
	if after := jitgemm.CacheStats(); after != before {
		t.Errorf("%v: other rows used the cache, which went from %+v to %+v", l.weights, before, after)
	}
}

func TestInferenceDoesNotAllocate(t *testing.T) {
	s := jitgemm.Shape{M: 64, N: 40, K: 24}
	x, halves, c := normals(s.M*s.K, 1), make([]jitgemm.BF16, s.M*s.K), make([]float32, s.M*s.N)
	q, b := make([]uint8, len(x)), smallIntegers[int8](s.K*s.N, 2)
	scales, zeros, bias := make([]float32, s.M), make([]int32, s.M), normals(s.N, 3)
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		option := jitgemm.MaxLevel(level)
		weights, err := jitgemm.PackQuantized[uint8](s, b, bias, []int32{1}, option)
		must(t, err)
		plan, err := jitgemm.NewFusedPlan[uint8, int8](s, &jitgemm.Epilogue[float32]{Bias: bias, Add: c}, option)
		must(t, err)
		m := 0
		for name, call := range map[string]func() error{
			"MulFused": func() error {
				return jitgemm.MulFused(s, q, b, c, &jitgemm.Epilogue[float32]{Bias: bias, Add: c}, option)
			},
			"FusedPlan.Run": func() error { return plan.Run(q, b, c, &jitgemm.Epilogue[float32]{Bias: bias, Add: c}) },
			"Convert":       func() error { return jitgemm.Convert(halves, x, option) },
			"Quantize":      func() error { return jitgemm.Quantize(s.M, s.K, x, q, scales, zeros, option) },
			"MulPacked, with a new M each time": func() error {
				m = (m + 17) % s.M
				return jitgemm.MulPacked(jitgemm.Shape{M: m}, q, weights, c, &jitgemm.Epilogue[float32]{
					ZeroA: zeros[:m], ScaleA: scales[:m], Activation: jitgemm.Clamp, Max: 6,
				})
			},
		} {
			if got := allocations(t, call); got > 0 {
				t.Errorf("%s: %d allocations", name, got)
			}
		}
	})
}

// Goroutines race to be the first with each kind, while the cache keeps nothing.
func TestWeightsServeManyGoroutines(t *testing.T) {
	if testing.Short() {
		t.Skip("it generates hundreds of kernels")
	}
	config, err := jitgemm.CurrentConfig()
	must(t, err)
	t.Cleanup(func() { must(t, jitgemm.Configure(config)) })
	none := config
	none.CacheBytes = 0
	must(t, jitgemm.Configure(none))

	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		s := jitgemm.Shape{M: 50, N: 37, K: 20}
		shared := newPackedLayer[uint8, int8](t, s, nil, jitgemm.MaxLevel(level))
		var callers sync.WaitGroup
		for caller := range 8 {
			callers.Go(func() {
				l, c := *shared, make([]float32, len(shared.want))
				if caller%2 == 1 {
					l.epilogue.ZeroB = []int32{0}
				}
				for m := caller; m <= s.M; m += 9 {
					if err := l.check(m, c); err != nil {
						t.Error(err)
					}
					runtime.GC()
				}
			})
		}
		callers.Wait()
	})
}

func TestReproducibleWeightsMatchGemm(t *testing.T) {
	s := jitgemm.Shape{M: 27, N: 5, K: 600}
	a, b, want := normals(s.M*s.K, 1), normals(s.K*s.N, 2), make([]float32, s.M*s.N)
	must(t, jitgemm.Gemm(s, 1, a, b, 0, want, jitgemm.Reproducible(), jitgemm.MaxLevel(jitgemm.Portable)))
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		weights, err := jitgemm.PackWeights[float32](s, b, jitgemm.Reproducible(), jitgemm.MaxLevel(level))
		must(t, err)
		for _, m := range []int{1, 7, s.M} {
			got := make([]float32, m*s.N)
			must(t, jitgemm.MulPacked(jitgemm.Shape{M: m}, a, weights, got, nil))
			if !slices.Equal(got, want[:len(got)]) {
				t.Errorf("%d rows have other bits than Gemm gives them", m)
			}
		}
	})
}

// Multiplying by the identity gives the weights back, each within half a step of its column.
func TestQuantizeWeights(t *testing.T) {
	const k, n = 21, 18
	identity := make([]float32, k*k)
	for i := range k {
		identity[i*k+i] = 1
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, s := range []jitgemm.Shape{{}, {TransB: jitgemm.Trans}, {Order: jitgemm.ColMajor, LDB: k + 3}, {LDB: n + 1}} {
			s.M, s.N, s.K = k, n, k
			b, want, got := normals(2*k*n, 1), make([]float32, k*n), make([]float32, k*n)
			rowMajor := ref.Shape{M: k, N: n, K: k, LDB: s.LDB, TransB: s.TransB == jitgemm.Trans || s.Order == jitgemm.ColMajor}
			ref.Gemm(rowMajor, float32(1), identity, b, 0, want)
			weights, err := jitgemm.QuantizeWeights[float32](s, b, jitgemm.MaxLevel(level))
			must(t, err)
			must(t, jitgemm.MulPacked(jitgemm.Shape{M: k}, identity, weights, got, nil))

			var largest [n]float64
			for i, x := range want {
				largest[i%n] = max(largest[i%n], math.Abs(float64(x)))
			}
			for i := range want {
				if step := largest[i%n] / 127; !(math.Abs(float64(got[i]-want[i])) <= step*halfStep) {
					t.Fatalf("%+v: element %d is %v, want %v to half of %v", s, i, got[i], want[i], step)
				}
			}
		}
	})
}

// 8-bit sums wrap only past the documented K, also where zero points bring them back.
func TestLongestExactSums(t *testing.T) {
	const k = math.MaxInt32 / (255 * 255)
	full, none := slices.Repeat([]uint8{255}, k+1), make([]uint8, k+1)
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, c := range []struct {
			k           int
			a           []uint8
			zeroA, want int32
		}{
			{k, full, 0, k * 255 * 255},
			{k, none, 255, -k * 255 * 255},
			{k + 1, full, 0, (k+1)*255*255 - 1<<32},
			{k + 1, full, 254, (k + 1) * 255},
		} {
			got := make([]int32, 1)
			must(t, jitgemm.MulFused(dot(c.k), c.a, full, got, &jitgemm.Epilogue[int32]{ZeroA: []int32{c.zeroA}}, jitgemm.MaxLevel(level)))
			if got[0] != c.want {
				t.Errorf("%d terms of (%d − %d)·255: got %d, want %d", c.k, c.a[0], c.zeroA, got[0], c.want)
			}
		}
	})
}
