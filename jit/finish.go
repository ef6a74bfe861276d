//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// finish takes a tile's sums to C, in the order that kernel.Spec gives. Each
// stage covers the whole tile, so C is read before any vector that overlaps
// another is stored.
func (g *generator) finish(t *tile) {
	if g.spec.Sums {
		g.note("add the sums of earlier chunks")
		free := g.free
		g.combine(t, kernel.Add, g.matrixAt(arg(argSums), g.spec.Arithmetic.Acc))
		g.restore(free)
	}
	if g.spec.Alpha == kernel.Other {
		g.note("times alpha")
		g.timesAlpha(t)
	}
	switch g.spec.Beta {
	case kernel.One:
		g.note("plus C")
		g.combine(t, kernel.Add, &g.c)
	case kernel.Other:
		g.note("plus beta·C")
		g.plusBetaC(t)
	case kernel.Zero: // C is not read
	}
	g.epilogue(t)

	if g.c.Type.Real() != t.lane {
		g.toFloat(t)
	}
	g.storeTile(t)
}

func (g *generator) storeTile(t *tile) {
	g.note("store")
	g.eachSum(t, &g.c, func(sum kernel.Vec, at kernel.Mem, n int) {
		g.store(sum, t.lane, at, g.c.Type.Real(), n)
	})
}

func (t *tile) each(f func(sum kernel.Vec)) {
	for _, row := range t.sums {
		for _, sum := range row {
			f(sum)
		}
	}
}

// eachSum calls f for each vector of the tile, with its place in a row-major matrix.
func (g *generator) eachSum(t *tile, m *matrix, f func(sum kernel.Vec, at kernel.Mem, n int)) {
	defer g.restore(g.free)
	w := g.walk(m, t.i, t.j, m.ld, t.rows)
	for r, row := range t.sums[:t.rows] {
		line := g.seek(&w, r)
		for v, s := range t.spans {
			f(row[v], line.Add(s.first*m.Type.Real().Size()), s.n)
		}
	}
}

// combine sets each sum to itself op the matching element of m.
func (g *generator) combine(t *tile, op kernel.Op, m *matrix) {
	defer g.restore(g.free)
	y := g.vec()
	g.eachSum(t, m, func(sum kernel.Vec, at kernel.Mem, n int) {
		g.load(y, t.lane, at, m.Type.Real(), n)
		g.Binary(op, t.lane, sum, sum, y)
	})
}

// scalar is a number in every lane. To multiply a complex x by it, add x·re and
// im times x with its parts swapped.
type scalar struct {
	re, im kernel.Vec
}

// scalarAt broadcasts the number at an address, or its conjugate.
func (g *generator) scalarAt(at kernel.Mem, conj bool) (s scalar) {
	s.re = g.vec()
	if g.parts == 2 {
		s.im = g.vec()
		g.Broadcast(s.im, at.Add(g.lane.Size()), g.lane.Size())
		g.Binary(kernel.Xor, g.lane, s.im, s.im, g.signs(s.re, !conj, conj))
	}
	g.Broadcast(s.re, at, g.lane.Size())
	return s
}

// times multiplies x by s. If they are complex, it destroys spare.
func (g *generator) times(x kernel.Vec, s scalar, spare kernel.Vec) {
	if g.parts == 2 {
		g.Unary(kernel.SwapPairs, spare, x, g.lane.Size())
	}
	g.Binary(kernel.Mul, g.lane, x, x, s.re)
	if g.parts == 2 {
		g.fma(x, spare, s.im)
	}
}

// addTimes adds x·s to sum. If they are complex, it destroys spare, which may be x.
func (g *generator) addTimes(sum, x kernel.Vec, s scalar, spare kernel.Vec) {
	g.fma(sum, x, s.re)
	if g.parts == 2 {
		g.Unary(kernel.SwapPairs, spare, x, g.lane.Size())
		g.fma(sum, spare, s.im)
	}
}

func (g *generator) timesAlpha(t *tile) {
	defer g.restore(g.free)
	alpha, spare := g.scalarAt(arg(argAlpha), false), g.vec()
	t.each(func(sum kernel.Vec) { g.times(sum, alpha, spare) })
}

func (g *generator) plusBetaC(t *tile) {
	defer g.restore(g.free)
	beta, c := g.scalarAt(arg(argBeta), false), g.vec()
	g.eachSum(t, &g.c, func(sum kernel.Vec, at kernel.Mem, n int) {
		g.Load(c, g.lane, at, g.lane, n)
		g.addTimes(sum, c, beta, c)
	})
}

// toFloat converts integer sums to float32.
func (g *generator) toFloat(t *tile) {
	if t.lane == kernel.I32 {
		t.each(func(sum kernel.Vec) { g.Unary(kernel.IntToFloat, sum, sum, 0) })
		t.lane = kernel.F32
	}
}
