//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// This file has the tiles of a kernel that spreads them: see kernel.Spread.

// eachSpread emits body for each line on which a tile starts.
func (g *generator) eachSpread(body func(index)) {
	g.run(kernel.Run{Count: kernel.Dynamic, Size: 1}, 0, argSpread, body)
}

// lineStrides returns the bytes between a Dot tile's rows of A, and between its columns of B.
func (g *generator) lineStrides(a, b *matrix) (acrossA, acrossB value) {
	switch {
	case !g.spec.Spreads():
		return a.ld, b.ld
	case g.spec.RowsFirst:
		return wordAt(arg(argSpreadBytes)), b.ld
	}
	return a.ld, wordAt(arg(argSpreadBytes))
}

func (g *generator) spreadRows(t *tile) {
	defer g.restore(g.free)
	g.begin(t)
	g.addLanes(t, g.dot(t, &g.b)...)
	g.finishEach(t.rows, t.i, func(r int) tile {
		row := *t
		row.rows, row.sums = 1, t.sums[r:r+1]
		return row
	})
}

// spreadColumns adds up the lanes of each column apart, since they share no vector of C.
func (g *generator) spreadColumns(t *tile) {
	defer g.restore(g.free)
	g.begin(t)
	vectors := g.dot(t, &g.b)[0]
	g.finishEach(t.cols, t.j, func(c int) tile {
		column, own := *t, make([][]kernel.Vec, len(vectors))
		for r, row := range vectors {
			own[r] = row[c*g.parts:][:g.parts]
		}
		column.cols = 1
		g.addLanes(&column, own)
		return column
	})
}

// finishEach finishes a tile line by line. It moves the loop's counter to each, and then back.
func (g *generator) finishEach(lines int, at index, line func(n int) tile) {
	step := g.inRegister(wordAt(arg(argSpread)))
	for n := range lines {
		g.finish(new(line(n)))
		g.add(at.counter, step)
	}
	g.Scale(step, step, -lines)
	g.add(at.counter, step)
}
