package ref

import (
	"math"
	"slices"
	"testing"
)

// The sizes are small enough to check by eye. 99 marks what must be left alone or unread.
func TestRoutines(t *testing.T) {
	type z = []complex128
	square := Args{M: 2, N: 2, K: 1, LDA: 2, LDB: 2, LDC: 2, IncX: 1, IncY: 1}
	with := func(change func(*Args)) Args {
		p := square
		change(&p)
		return p
	}
	hermitian := with(func(p *Args) { p.Conj = true })
	columns := with(func(p *Args) { p.Conj, p.LDA, p.LDB = true, 1, 1 })
	for _, c := range []struct {
		name      string
		run       func(out z)
		out, want z
	}{
		{"gemv, conjugated, x backwards", func(y z) {
			Gemv(with(func(p *Args) { p.Trans, p.Conj, p.IncX = true, true, -2 }), 2, z{1, 1i, 3, 4}, z{1, 99, 10}, -1, y)
		}, z{1, 2}, z{25, 6 - 20i}},
		{"gemv, no columns", func(y z) { Gemv(with(func(p *Args) { p.N = 0 }), 1, nil, nil, 0, y) }, z{99, 99}, z{99, 99}},
		{"hemv", func(y z) { Symv(hermitian, 1, z{1 + 99i, 99, 1i, 2}, z{1, 10}, 0, y) }, z{99, 99}, z{1 - 10i, 20 + 1i}},
		{"gerc", func(a z) { Ger(hermitian, 2, z{1, 2}, z{1i, 3}, a) }, z{1, 1, 1, 1}, z{1 - 2i, 7, 1 - 4i, 13}},
		{"symm, right, column-major", func(c z) {
			Symm(with(func(p *Args) { p.Right, p.ColMajor = true, true }), 1, z{1, 1i, 99, 3}, z{1, 2, 10, 20}, 0, c)
		}, z{99, 99, 99, 99}, z{1 + 10i, 2 + 20i, 30 + 1i, 60 + 2i}},
		{"herk", func(c z) { Syrk(columns, 1, z{1i, 2}, 2, c) }, z{1 + 99i, 99, 1, 1}, z{3, 99, 2 - 2i, 6}},
		{"her2k", func(c z) { Syr2k(columns, 1i, z{1i, 2}, z{3, 4}, 0, c) }, z{99, 99, 99, 99}, z{-6, 99, -4 + 6i, 0}},
		{"trmm, unit, upper", func(b z) {
			Trmm(with(func(p *Args) { p.Upper, p.Unit = true, true }), 2, z{99, 10, 99, 99}, b)
		}, z{1, 2, 3, 4}, z{62, 84, 6, 8}},
		{"trsm, right", func(b z) {
			Trsm(with(func(p *Args) { p.Right = true }), 2, z{2, 99, 10, 4}, b)
		}, z{11, 4, 23, 8}, z{1, 2, 3, 4}},
	} {
		if c.run(c.out); !slices.Equal(c.out, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, c.out, c.want)
		}
	}
}

func TestStructuralZerosTakeNoPart(t *testing.T) {
	for name, run := range map[string]func(Args, float64, []float64, []float64){"Trmm": Trmm[float64], "Trsm": Trsm[float64]} {
		b := []float64{3, math.Inf(1)}
		run(Args{M: 2, N: 1, LDA: 2, LDB: 1}, 1, []float64{1, math.NaN(), 1, 1}, b)
		if want := []float64{3, math.Inf(1)}; !slices.Equal(b, want) {
			t.Errorf("%s: got %v, want %v", name, b, want)
		}
	}
}
