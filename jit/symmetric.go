//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// symmetric sums a few elements of y = x·B: see kernel.Triangle. Each vector of
// B is loaded once, for its own column's sum and for its mirror image.
func (g *generator) symmetric(t *tile) {
	sums := g.grid(1, t.cols*g.parts)
	g.zero(sums)
	g.sumDiagonalTile(t, sums[0])
	g.sumRectangle(t, sums[0])
	g.addLanes(t, sums)
}

// addTerms adds x times the vector b of column c to the sums, as the Dot form
// does. It leaves a complex b with its parts swapped.
func (g *generator) addTerms(sums []kernel.Vec, c int, x, b kernel.Vec) {
	g.fma(sums[c*g.parts], x, b)
	if g.parts == 2 {
		g.Unary(kernel.SwapPairs, b, b, g.lane.Size())
		g.fma(sums[2*c+1], x, b)
	}
}

// sumDiagonalTile goes element by element, in the first lanes.
func (g *generator) sumDiagonalTile(t *tile, sums []kernel.Vec) {
	defer g.restore(g.free)
	g.note("the diagonal tile")
	element, xs := g.diagonalTile(&g.b, t.cols), g.extra(kernel.TileOfX).base
	hermitian := g.spec.Triangle.Has(kernel.Hermitian)
	x, b, conj := g.vec(), g.vec(), g.vec()
	if hermitian {
		g.signs(conj, false, true)
	}
	for k := range t.cols {
		g.Load(x, g.lane, xs.Add(k*g.a.Type.Size()), g.lane, g.parts)
		for c := range t.cols {
			switch {
			case k == c && hermitian:
				g.Load(b, g.lane, element(k, c), g.lane, 1)
			case g.spec.Triangle.Has(kernel.Lower) == (k > c):
				g.Load(b, g.lane, element(k, c), g.lane, g.parts)
			default:
				g.Load(b, g.lane, element(c, k), g.lane, g.parts)
				if hermitian {
					g.Binary(kernel.Xor, g.lane, b, b, conj)
				}
			}
			g.addTerms(sums, c, x, b)
		}
	}
}

// sumRectangle is the K loop.
func (g *generator) sumRectangle(t *tile, sums []kernel.Vec) {
	defer g.restore(g.free)
	weights, along := g.mirrorWeights(t), constant(int(g.spec.Width))
	xs := g.stream(&g.a, index{}, index{}, 1, value{}, along)
	ys := g.stream(g.extra(kernel.MirroredY), index{}, index{}, 1, value{}, along)
	bs := g.stream(&g.b, index{}, index{}, t.cols, g.b.ld, along)
	x, y, b := g.vec(), g.vec(), g.vec()
	multiply := func(n int) {
		g.Load(x, g.lane, xs.at(0), g.lane, n)
		g.Load(y, g.lane, ys.at(0), g.lane, n)
		for c, weight := range weights {
			g.Load(b, g.lane, bs.at(c), g.lane, n)
			g.fma(y, b, weight.re)
			if g.addTerms(sums, c, x, b); g.parts == 2 {
				g.fma(y, b, weight.im)
			}
		}
		g.Store(y, g.lane, ys.at(0), g.lane, n)
	}
	g.loopK(func(steps int) {
		for range steps {
			multiply(g.lanes)
			g.step(xs, ys, bs)
		}
	}, xs, ys, bs)
	if g.spec.Tail > 0 {
		g.note("the last %d elements of K", int(g.spec.Tail))
		multiply(int(g.spec.Tail) * g.parts)
	}
}

// mirrorWeights returns alpha·x for each column. Their signs conjugate the
// vector that they multiply, if the mirror image needs that.
func (g *generator) mirrorWeights(t *tile) []scalar {
	g.note("the weights of the mirror image")
	xs, size := g.extra(kernel.TileOfX).base, g.a.Type.Size()
	weights := g.vecs(t.cols)
	for c, w := range weights {
		g.Broadcast(w, xs.Add(c*size), size)
	}
	if g.spec.Alpha == kernel.Other {
		g.timesAlpha(&tile{sums: [][]kernel.Vec{weights}})
	}

	scalars := make([]scalar, t.cols)
	for c, w := range weights {
		s := &scalars[c]
		if s.re = w; g.parts == 1 {
			continue
		}
		s.im = g.vec()
		g.Binary(kernel.UnzipOdd, g.lane, s.im, w, w)
		g.Binary(kernel.UnzipEven, g.lane, s.re, w, w)
		mask := g.vec()
		if g.b.Conj != g.spec.Triangle.Has(kernel.Hermitian) {
			g.Binary(kernel.Xor, g.lane, s.re, s.re, g.signs(mask, false, true))
		} else {
			g.Binary(kernel.Xor, g.lane, s.im, s.im, g.signs(mask, true, false))
		}
		g.release(mask)
	}
	return scalars
}
