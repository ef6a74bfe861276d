//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// prefetchC asks for the tile of C, which has the whole K loop to arrive.
func (g *generator) prefetchC(t *tile) {
	if g.spec.Prefetch&kernel.TileOfC == 0 {
		return
	}
	defer g.restore(g.free)
	w, bytes := g.walk(&g.c, t.i, t.j, g.c.ld, t.rows), t.cols*g.c.Type.Size()
	for r := range t.rows {
		// The line on which the row starts came with the tile before.
		for end := bytes - 1; end >= 0; end -= kernel.CacheLine {
			g.Prefetch(g.seek(&w, r).Add(end), kernel.ToL1)
		}
	}
}

func (o *outerLoop) prefetch(step int) {}

func (d *dotLoop) prefetch(step int) {}
