//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// triangular multiplies or solves in place: see kernel.Triangle. It visits only
// the stored elements of the diagonal tile, so a structural zero makes no NaN.
func (g *generator) triangular(t *tile) {
	g.outer(t, &g.b)
	if g.spec.Triangle.Has(kernel.Solve) {
		g.remainder(t)
		g.substitute(t)
	} else {
		g.addDiagonalTile(t)
		if g.spec.Alpha == kernel.Other {
			g.timesAlpha(t)
		}
	}
	g.storeTile(t)
}

// extra returns Args.Operands[n], which for a triangle holds the type of the sums.
func (g *generator) extra(n int) *matrix { return g.operandAt(n, g.spec.Arithmetic.Acc) }

// diagonalTile returns the address of each element of the n×n diagonal tile of m.
func (g *generator) diagonalTile(m *matrix, n int) func(i, j int) kernel.Mem {
	lines := g.stream(g.extra(kernel.DiagonalTile), index{}, index{}, n, m.ld, value{})
	return func(i, j int) kernel.Mem {
		if m.Layout == kernel.ByColumn {
			i, j = j, i
		}
		return lines.at(i).Add(j * m.Type.Size())
	}
}

// inward returns the n rows of a triangle, from the shortest to the longest.
// The column of each has stored elements in the rows that come after it.
func (g *generator) inward(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		if rows[i] = i; g.spec.Triangle.Has(kernel.Upper) {
			rows[i] = n - 1 - i
		}
	}
	return rows
}

// addDiagonalTile adds the diagonal tile times C to the sums.
func (g *generator) addDiagonalTile(t *tile) {
	defer g.restore(g.free)
	g.note("plus the diagonal tile times C")
	element, rows := g.diagonalTile(&g.a, t.rows), g.inward(t.rows)
	c, x := g.stream(&g.c, t.i, t.j, t.rows, g.c.ld, value{}), g.vec()
	for step, source := range rows {
		load := func(s span) { g.Load(x, g.lane, c.at(source).Add(s.first*g.lane.Size()), g.lane, s.n) }
		for _, target := range rows[step:] {
			if target == source && g.spec.Triangle.Has(kernel.Unit) {
				for v, sum := range t.sums[target] {
					load(t.spans[v])
					g.Binary(kernel.Add, g.lane, sum, sum, x)
				}
				continue
			}
			free := g.free
			a := g.scalarAt(element(target, source), g.a.Conj)
			for v, sum := range t.sums[target] {
				load(t.spans[v])
				g.addTimes(sum, x, a, x)
			}
			g.restore(free)
		}
	}
}

// remainder replaces the sums by alpha·C less the sums.
func (g *generator) remainder(t *tile) {
	defer g.restore(g.free)
	g.note("take the sums from C")
	var alpha scalar
	if g.spec.Alpha == kernel.Other {
		alpha = g.scalarAt(arg(argAlpha), false)
	}
	c, spare := g.vec(), g.vec()
	g.eachSum(t, &g.c, func(sum kernel.Vec, at kernel.Mem, n int) {
		g.Load(c, g.lane, at, g.lane, n)
		if g.spec.Alpha == kernel.Other {
			g.times(c, alpha, spare)
		}
		g.Binary(kernel.Sub, g.lane, sum, c, sum)
	})
}

// substitute solves for one row after another, and takes each from those that remain.
func (g *generator) substitute(t *tile) {
	defer g.restore(g.free)
	g.note("substitute")
	element, rows := g.diagonalTile(&g.a, t.rows), g.inward(t.rows)
	divides, size := !g.spec.Triangle.Has(kernel.Unit), g.a.Type.Size()
	var divisors kernel.Mem
	if divides && g.parts == 2 {
		divisors = g.extra(kernel.Divisors).base
	}
	spare := g.vec()
	for step, source := range rows {
		switch {
		case divides && g.parts == 2:
			free := g.free
			u := g.scalarAt(divisors.Add(2*source*size), false)
			for _, x := range t.sums[source] {
				g.times(x, u, spare)
			}
			g.restore(free)
			g.divide(t.sums[source], divisors.Add((2*source+1)*size), spare)
		case divides:
			g.divide(t.sums[source], element(source, source), spare)
		}

		for _, target := range rows[step+1:] {
			free := g.free
			a := g.scalarAt(element(target, source), g.a.Conj)
			g.negate(a, spare)
			for v, x := range t.sums[source] {
				g.addTimes(t.sums[target][v], x, a, spare)
			}
			g.restore(free)
		}
	}
}

// divide divides a row by the real number at an address. A reciprocal would be
// quicker, but may overflow where the quotient does not.
func (g *generator) divide(row []kernel.Vec, at kernel.Mem, spare kernel.Vec) {
	g.Broadcast(spare, at, g.lane.Size())
	for _, x := range row {
		g.Binary(kernel.Div, g.lane, x, x, spare)
	}
}

func (g *generator) negate(s scalar, spare kernel.Vec) {
	g.Binary(kernel.Xor, g.lane, s.re, s.re, g.signs(spare, true, true))
	if g.parts == 2 {
		g.Binary(kernel.Xor, g.lane, s.im, s.im, spare)
	}
}
