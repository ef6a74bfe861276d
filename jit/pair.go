//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// outerPaired is outer for a tile that kernel.Spec.Pairs: its last columns would
// waste half of every vector, so two rows share one, and the multiplies saved
// become blends, which other pipes can take.
func (g *generator) outerPaired(t *tile, b *matrix) {
	half := g.lanes / 2
	t.spans = pieces(t.cols, g.lanes)
	last := len(t.spans) - 1
	t.spans[last] = span{first: t.cols - half, n: half}
	t.sums = g.grid(t.rows, last)
	pairs := g.grid(1, ceilDiv(t.rows, 2))[0]
	g.zero(append(t.sums, pairs))

	g.eachProduct(b, func(a, b *matrix) {
		o := g.newOuterLoop(t, a, b, t.cols)
		g.loopK(func(n int) {
			for step := range n {
				o.pairedStep(pairs, step, n)
				g.step(o.streams...)
			}
		}, o.streams...)
	})

	for r := range t.sums {
		sum := pairs[r/2]
		if r%2 == 1 {
			sum = g.sumVec()
			g.Binary(kernel.UnzipOdd, kernel.C128, sum, pairs[r/2], pairs[r/2])
		}
		t.sums[r] = append(t.sums[r][:last:last], sum)
	}
}

func (o *outerLoop) pairedStep(pairs []kernel.Vec, step, n int) {
	last := len(o.bRegs) - 1
	for v, reg := range o.bRegs[:last] {
		o.loadB(reg, v, 0, true)
	}
	o.Broadcast(o.bRegs[last], o.addressB(last), blockBytes)

	var above kernel.Vec
	for r, row := range o.t.sums {
		a := o.factor(r, step, 0, n).Vec
		for v, sum := range row {
			o.fma(sum, o.bRegs[v], a)
		}
		if r%2 == 1 {
			o.Binary(kernel.JoinHalves, o.lane, a, above, a)
		}
		if r%2 == 1 || r == o.t.rows-1 {
			o.fma(pairs[r/2], o.bRegs[last], a)
		}
		above = a
	}
}
