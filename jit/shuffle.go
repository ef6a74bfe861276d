//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// blockBytes is the part of a vector within which shuffles are cheap.
const blockBytes = 16

// absent stands for a row that a transposed square lacks.
const absent = kernel.Vec(255)

// transpose turns a square of units, one row in each register, into its
// columns. It renames the registers in place.
//
// Unzipping all the pairs of n rows, log₂ n times over, transposes them. That
// is done within the blocks of each vector, and then to the blocks.
func (g *generator) transpose(rows []kernel.Vec, unit kernel.Type) {
	g.transposeInBlocks(rows, unit)
	perBlock := blockBytes / unit.Size()
	for first := range perBlock {
		g.unzipAll(rows[first:], len(rows)/perBlock, perBlock, kernel.C128)
	}
}

func (g *generator) transposeInBlocks(rows []kernel.Vec, unit kernel.Type) {
	perBlock := blockBytes / unit.Size()
	for first := 0; first < len(rows); first += perBlock {
		g.unzipAll(rows[first:], perBlock, 1, unit)
	}
}

// unzipAll transposes n of the registers, a stride apart.
func (g *generator) unzipAll(rows []kernel.Vec, n, stride int, unit kernel.Type) {
	var next [4]kernel.Vec
	for round := 1; round < n; round *= 2 {
		for pair := range n / 2 {
			x, y := rows[2*pair*stride], rows[(2*pair+1)*stride]
			even, odd := absent, absent
			if x != absent {
				even, odd = g.unzip(x, y, unit)
			}
			next[pair], next[pair+n/2] = even, odd
		}
		for i := range n {
			rows[i*stride] = next[i]
		}
	}
}

// unzip replaces x and y, which may be absent, by their even and odd units.
func (g *generator) unzip(x, y kernel.Vec, unit kernel.Type) (even, odd kernel.Vec) {
	if y == absent {
		y = x
	}
	even = g.vec()
	g.Binary(kernel.UnzipEven, unit, even, x, y)
	g.Binary(kernel.UnzipOdd, unit, x, x, y)
	if y != x {
		g.release(y)
	}
	return even, x
}

// sumLanes replaces vectors by one whose lane i is the sum of the lanes of the
// ith. Every sum is the same tree of neighbouring pairs, whatever its position.
func (g *generator) sumLanes(vs []kernel.Vec) kernel.Vec {
	for bytes := g.lane.Size(); bytes < int(g.spec.Width); bytes *= 2 {
		unit := g.lane
		if bytes >= blockBytes {
			unit = kernel.C128
		}
		for i := 0; i < len(vs); i += 2 {
			even, odd := g.unzip(vs[i], vs[min(i+1, len(vs)-1)], unit)
			g.Binary(kernel.Add, g.lane, odd, even, odd)
			g.release(even)
			vs[i/2] = odd
		}
		vs = vs[:ceilDiv(len(vs), 2)]
	}
	return vs[0]
}
