package portable

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// arithmetic spells out one type's operations, an element at a time.
type arithmetic[T kernel.Number] struct {
	typ    kernel.Type
	fused  bool
	random func(*rand.Rand) T
	conj   func(T) T
	step   func(x, y, s T) T // one step of the chain
	mul    func(x, y T) T
	poison T // in a C that must not be read
}

func realArithmetic[T lane](typ kernel.Type, scale, poison T) arithmetic[T] {
	return arithmetic[T]{
		typ: typ, poison: poison,
		random: func(r *rand.Rand) T { return T((r.Float64() - 0.5) * float64(scale)) },
		conj:   func(x T) T { return x },
		step:   func(x, y, s T) T { return s + T(x*y) },
		mul:    func(x, y T) T { return T(x * y) },
	}
}

func fusedArithmetic[T float32 | float64](typ kernel.Type, step func(x, y, s T) T) arithmetic[T] {
	r := realArithmetic(typ, 1, T(math.NaN()))
	r.fused, r.step = true, step
	return r
}

func complexArithmetic[T complex64 | complex128, R float32 | float64](typ kernel.Type) arithmetic[T] {
	join := func(re, im R) T { return T(complex(float64(re), float64(im))) }
	split := func(x T) (re, im R) { return R(real(complex128(x))), R(imag(complex128(x))) }
	step := func(x, y, s T) T {
		ar, ai := split(x)
		br, bi := split(y)
		re, im := split(s)
		return join(re+R(ar*br)+R(ai*-bi), im+R(ar*bi)+R(ai*br))
	}
	return arithmetic[T]{
		typ: typ, poison: join(R(math.NaN()), 0), step: step,
		random: func(r *rand.Rand) T { return join(R(r.NormFloat64()), R(r.NormFloat64())) },
		conj:   func(x T) T { re, im := split(x); return join(re, -im) },
		mul:    func(x, y T) T { return step(x, y, -join(0, 0)) }, // −0 is the sum that changes nothing
	}
}

func TestOuterFollowsTheSpecToTheBit(t *testing.T) {
	realArithmetic(kernel.F32, 1, float32(math.NaN())).test(t)
	realArithmetic(kernel.F64, 1, math.NaN()).test(t)
	realArithmetic[int32](kernel.I32, 1<<20, 77).test(t)
	fusedArithmetic(kernel.F32, exactFMA32).test(t)
	fusedArithmetic(kernel.F64, math.FMA).test(t)
	complexArithmetic[complex64, float32](kernel.C64).test(t)
	complexArithmetic[complex128, float64](kernel.C128).test(t)
}

func (r arithmetic[T]) test(t *testing.T) {
	t.Run(r.typ.String(), func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		coin := func() bool { return rng.IntN(2) == 0 }
		for range 150 {
			spec := kernel.Spec{
				A:     kernel.Matrix{Type: r.typ, Layout: kernel.Layout(rng.IntN(2)), Conj: coin()},
				B:     kernel.Matrix{Type: r.typ, Layout: kernel.Layout(rng.IntN(3)), Conj: coin()},
				C:     kernel.Matrix{Type: r.typ},
				Panel: Panel, Carry: coin(), Sums: coin(), Fused: r.fused,
				Alpha: kernel.One + kernel.Class(rng.IntN(2)), Beta: kernel.Class(rng.IntN(3)),
			}
			r.check(t, rng, &spec, 1+rng.IntN(2*Rows+1), 1+rng.IntN(blockLanes+Panel), rng.IntN(6))
		}
	})
}

func (r arithmetic[T]) check(t *testing.T, rng *rand.Rand, spec *kernel.Spec, m, n, k int) {
	random := func(int, int) T { return r.random(rng) }
	a, b := newMatrix(t, spec.A, m, k, 1, random), newMatrix(t, spec.B, k, n, 2, random)
	carry, sums := newMatrix(t, spec.C, m, n, 3, random), newMatrix(t, spec.C, m, n, 4, random)
	c := newMatrix(t, spec.C, m, n, 5, func(int, int) T {
		if spec.Beta == kernel.Zero {
			return r.poison
		}
		return r.random(rng)
	})
	alpha, beta := r.random(rng), r.random(rng)

	factor := func(m matrix[T], i, j int) T {
		if m.Conj {
			return r.conj(m.at(i, j))
		}
		return m.at(i, j)
	}
	want := newMatrix(t, spec.C, m, n, 5, func(i, j int) (s T) {
		if spec.Carry {
			s = carry.at(i, j)
		}
		for p := range k {
			s = r.step(factor(a, i, p), factor(b, p, j), s)
		}
		if spec.Sums {
			s += sums.at(i, j)
		}
		if spec.Alpha == kernel.Other {
			s = r.mul(alpha, s)
		}
		switch {
		case spec.Beta == kernel.Zero:
			return s
		case spec.Beta == kernel.One:
			return s + c.at(i, j)
		case spec.Fused:
			return r.step(beta, c.at(i, j), s)
		}
		return s + r.mul(beta, c.at(i, j))
	})

	Run(spec, pointer(a.data), pointer(b.data), pointer(c.data), &kernel.Args{
		Alpha: kernel.ScalarOf(alpha), Beta: kernel.ScalarOf(beta), M: m, N: n, K: k,
		LDA: a.stride(), LDB: b.stride(), LDC: c.stride(), Carry: carry.operand(), Sums: sums.operand(),
	})
	if bytesOf(c.data) != bytesOf(want.data) {
		t.Fatalf("%d×%d×%d, %+v:\n got %v\nwant %v", m, n, k, *spec, c.data, want.data)
	}
}

func TestNothingEscapes(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		a, b, c := [1]float32{2}, [1]float32{3}, [1]uint16{}
		f32 := kernel.Matrix{Type: kernel.F32}
		spec := kernel.Spec{A: f32, B: f32, C: kernel.Matrix{Type: kernel.F16}, Alpha: kernel.One}
		spec.Epilogue[0] = kernel.Step{Action: kernel.Plus, Type: kernel.F32}
		args := kernel.Args{M: 1, N: 1, K: 1, Operands: &operands{{Data: pointer(a[:])}}}
		if Run(&spec, pointer(a[:]), pointer(b[:]), pointer(c[:]), &args); c[0] != 0x4800 {
			t.Errorf("2·3 + 2 is F16 %#04x", c[0])
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// BenchmarkProduct compares packing B and multiplying with the textbook loop.
func BenchmarkProduct(bench *testing.B) {
	const n = 512
	square := func() []float32 { return guard.Slice[float32](bench, n*n, guard.End) }
	a, b, c, packed := square(), square(), square(), square()
	for i := range a {
		a[i], b[i] = rand.Float32(), rand.Float32()
	}
	bench.Run("naive", func(bench *testing.B) {
		for bench.Loop() {
			for i := range n * n {
				row, j, s := a[i/n*n:][:n], i%n, float32(0)
				for k, x := range row {
					s += x * b[k*n+j]
				}
				c[i] = s
			}
		}
	})
	rows, panels := kernel.Matrix{Type: kernel.F32}, kernel.Matrix{Type: kernel.F32, Layout: kernel.Panels}
	for name, fused := range map[string]bool{"tiled": false, "fused": true} {
		bench.Run(name, func(bench *testing.B) {
			for bench.Loop() {
				Run(&kernel.Spec{Form: kernel.Copy, A: rows, C: panels, Panel: Panel}, pointer(b), nil, pointer(packed),
					&kernel.Args{M: n, N: n, LDA: 4 * n, LDC: 4 * n})
				Run(&kernel.Spec{A: rows, B: panels, C: rows, Panel: Panel, Alpha: kernel.One, Fused: fused},
					pointer(a), pointer(packed), pointer(c),
					&kernel.Args{M: n, N: n, K: n, LDA: 4 * n, LDB: 4 * n, LDC: 4 * n})
			}
		})
	}
}
