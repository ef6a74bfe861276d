//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// finishTurned finishes a tile of real numbers whose C lies ByColumn. It
// transposes the sums a square at a time, and finishes each column as soon as
// it is whole, because the registers can't hold them all.
func (g *generator) finishTurned(t *tile) {
	c := g.c
	defer func() { g.c = c }()
	columns, perBlock := g.walk(&c, t.i, t.j, c.ld, t.cols), blockBytes/g.lane.Size()
	g.c.Layout = kernel.ByRow

	square := make([]kernel.Vec, g.lanes)
	for v, s := range t.spans {
		for _, rows := range pieces(t.rows, g.lanes) {
			for r := range square {
				square[r] = absent
				if r < rows.n {
					square[r] = t.sums[rows.first+r][v]
				}
			}
			g.transposeInBlocks(square, g.lane)
			for first := range perBlock {
				g.unzipAll(square[first:], g.lanes/perBlock, perBlock, kernel.C128)
				for lane := first; lane < g.lanes; lane += perBlock {
					// A span may overlap the one before, which has finished those columns.
					if col := s.first + lane; lane < s.n && col >= v*g.lanes {
						g.c.base = g.seek(&columns, col).Add(rows.first * g.lane.Size())
						g.finish(&tile{rows: 1, cols: rows.n, spans: []span{{n: rows.n}}, sums: [][]kernel.Vec{{square[lane]}}, lane: g.lane})
					}
					g.release(square[lane])
				}
			}
		}
	}
}
