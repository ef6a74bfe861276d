//go:build !jitgemm_nojit

package jit

import (
	"cmp"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// dot sums each element of a tile in a vector of its own, whose lanes take
// turns along K. It returns those vectors, by way, row and column, for addLanes.
//
// A complex column is two real ones: a·b lane for lane holds the terms of the
// real part, and with b's parts swapped, those of the imaginary part.
func (g *generator) dot(t *tile, b *matrix) [][][]kernel.Vec {
	rows, cols := t.rows+g.ghostRows(), t.cols*g.parts
	ways := make([][][]kernel.Vec, g.spec.Ways)
	for w := range ways {
		ways[w] = g.grid(rows, cols)
		g.zero(ways[w])
	}

	g.eachProduct(b, func(a, b *matrix) {
		d := g.newDotLoop(t, a, b)
		next := cmp.Or(g.lookahead(kernel.LinesOfA, d.a.stream, a, t.rows), g.lookahead(kernel.LinesOfB, d.b.stream, b, t.cols))
		g.loopK(func(n int) {
			g.prefetchSteps(next, n)
			for step := range n {
				way := 0 // leftover steps too, so that a baked K sums as a dynamic one does
				if n == int(g.spec.Unroll) {
					way = step % len(ways)
				}
				d.multiply(ways[way], g.depth())
				g.step(d.a.stream, d.b.stream)
			}
		}, d.a.stream, d.b.stream)
		if g.spec.Tail > 0 {
			g.note("the last %d elements of K", int(g.spec.Tail))
			d.multiply(ways[0], int(g.spec.Tail))
		}
	})
	return ways
}

// addLanes turns a vector for each element, in each way, into the tile's sums.
func (g *generator) addLanes(t *tile, ways ...[][]kernel.Vec) {
	g.note("add up the lanes")
	t.spans, t.sums = pieces(t.cols*g.parts, g.lanes), make([][]kernel.Vec, len(ways[0]))
	for r, row := range ways[0] {
		for _, way := range ways[1:] {
			for c, sum := range row {
				g.Binary(kernel.Add, g.lane, sum, sum, way[r][c])
				g.release(way[r][c])
			}
		}
		g.signTerms(row)
		for _, s := range t.spans {
			t.sums[r] = append(t.sums[r], g.sumLanes(row[s.first:s.first+s.n]))
		}
	}
	g.subtractGhost(t)
}

// signTerms gives the terms of complex sums their signs: the real part is
// ar·br − ai·bi and the imaginary part ar·bi + ai·br, and conjugation negates ai or bi.
func (g *generator) signTerms(row []kernel.Vec) {
	if g.parts == 1 {
		return
	}
	defer g.restore(g.free)
	conjA, conjB := g.spec.A.Conj, g.spec.B.Conj
	masks := [2]kernel.Vec{g.signs(g.vec(), false, conjA == conjB), g.signs(g.vec(), conjB, conjA)}
	for c, sum := range row {
		g.Binary(kernel.Xor, g.lane, sum, sum, masks[c%2])
	}
}

// dotLoop emits the body of the K loop.
type dotLoop struct {
	*generator
	t              *tile
	a, b           dotOperand
	holdA          bool
	scratch, ghost kernel.Vec
}

// dotOperand is the rows of A, or the columns of B.
type dotOperand struct {
	*stream
	stored, lane kernel.Type
	regs         []kernel.Vec // one for each line if it is held, or else one for all
}

func (g *generator) newDotLoop(t *tile, a, b *matrix) *dotLoop {
	arith := g.spec.Arithmetic
	d := &dotLoop{generator: g, t: t, holdA: t.rows <= t.cols || g.parts == 2}
	along := func(m *matrix) value { return constant(g.depth() * m.Type.Size()) }
	acrossA, acrossB := g.lineStrides(a, b)
	d.a = dotOperand{stream: g.stream(a, t.i, index{}, t.rows, acrossA, along(a)), stored: a.Type.Real(), lane: arith.A.Real()}
	d.b = dotOperand{stream: g.stream(b, index{}, t.j, t.cols, acrossB, along(b)), stored: b.Type.Real(), lane: arith.B.Real()}
	if arith.Scratch {
		d.scratch = g.vec()
	}
	if g.spec.Flipped {
		d.ghost = g.fill(g.vec(), flippedZero)
		d.a.stored = d.a.lane
	}
	if d.holdA {
		d.a.regs, d.b.regs = g.vecs(t.rows), g.vecs(1)
	} else {
		d.a.regs, d.b.regs = g.vecs(1), g.vecs(t.cols)
	}
	return d
}

// multiply adds the products of the next n elements of K to sums.
func (d *dotLoop) multiply(sums [][]kernel.Vec, n int) {
	n *= d.parts
	rowOfA := func(r int) kernel.Vec {
		if r == d.t.rows {
			return d.ghost
		}
		reg := d.a.regs[r%len(d.a.regs)]
		d.load(reg, d.a.lane, d.a.at(r), d.a.stored, n)
		if d.spec.Flipped {
			d.Binary(kernel.Xor, kernel.I32, reg, reg, d.ghost)
		}
		return reg
	}

	if !d.holdA {
		for c, reg := range d.b.regs {
			d.load(reg, d.b.lane, d.b.at(c), d.b.stored, n)
		}
		for r, row := range sums {
			a := rowOfA(r)
			for c, reg := range d.b.regs {
				d.MulAdd(row[c], a, d.a.lane, kernel.Factor{Vec: reg}, d.b.lane, d.scratch)
			}
		}
		return
	}

	held := make([]kernel.Vec, len(sums))
	for r := range held {
		held[r] = rowOfA(r)
	}
	for c := range d.t.cols * d.parts {
		b := kernel.Factor{Vec: d.b.regs[0]}
		switch {
		case c%d.parts == 1:
			d.Unary(kernel.SwapPairs, b.Vec, b.Vec, d.lane.Size())
		case len(held) == 1 && d.parts == 1:
			b = d.operand(b.Vec, d.b.lane, d.b.at(c), d.b.stored, n)
		default:
			d.load(b.Vec, d.b.lane, d.b.at(c/d.parts), d.b.stored, n)
		}
		for r, a := range held {
			d.MulAdd(sums[r][c], a, d.a.lane, b, d.b.lane, d.scratch)
		}
	}
}
