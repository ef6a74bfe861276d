//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// How far ahead to prefetch where the distance is not an argument (measured on an AMD Zen 3).
const (
	copyAhead  = 8    // lines of a copy's source
	itemsAhead = 2    // products of a batch
	linesAhead = 1024 // bytes beyond the lines of the next tile
)

// prefetchBytes asks for the lines that the n bytes at an address end on. The
// line on which they start came with the bytes before.
func (g *generator) prefetchBytes(at kernel.Mem, n int) {
	for end := n - 1; end >= 0; end -= kernel.CacheLine {
		g.Prefetch(at.Add(end))
	}
}

// prefetchC asks for the tile of C, which has the whole K loop to arrive.
func (g *generator) prefetchC(t *tile) {
	if g.spec.Prefetch&kernel.TileOfC == 0 {
		return
	}
	defer g.restore(g.free)
	w, bytes := g.walk(&g.c, t.i, t.j, g.c.ld, t.rows), t.cols*g.c.Type.Size()
	for r := range t.rows {
		g.prefetchBytes(g.seek(&w, r), bytes)
	}
}

// lookahead returns a stream that runs straight through the lines of a dense
// operand, a tile ahead of s, or nil unless the kernel is to prefetch them.
// Side by side, short lines are over before the hardware has learnt them.
func (g *generator) lookahead(wanted kernel.Prefetch, s *stream, m *matrix, lines int) *stream {
	if g.spec.Prefetch&wanted == 0 {
		return nil
	}
	start := g.inRegister(m.ld.times(lines))
	g.add(start, s.pointers[0].Base)
	return &stream{pointers: []kernel.Mem{{Base: start, Disp: s.pointers[0].Disp + linesAhead}}, per: 1, along: s.along.times(lines)}
}

// prefetchSteps asks for what n steps take of a lookahead, if there is one, and moves it on.
func (g *generator) prefetchSteps(s *stream, n int) {
	if s != nil {
		g.prefetchBytes(s.at(0), n*s.along.n)
		g.Address(s.pointers[0].Base, kernel.Mem{Base: s.pointers[0].Base, Disp: n * s.along.n})
	}
}

// startPrefetch loads where, or at what distances, to prefetch A and B.
func (o *outerLoop) startPrefetch(a *matrix) {
	o.below = o.lookahead(kernel.LinesOfA, o.a, a, o.t.rows)
	if o.spec.Prefetch&kernel.NextBlock != 0 {
		next := o.matrixAt(arg(argNext), o.spec.B.Type)
		o.block = o.stream(next, index{}, o.t.j, 1, value{}, next.ld)
	}
	if o.spec.Prefetch&kernel.NextA != 0 {
		o.aheadA = o.inRegister(wordAt(arg(argAheadA)))
	}
	if o.spec.Prefetch&kernel.NextB != 0 {
		o.aheadB = o.inRegister(wordAt(arg(argAheadB)))
	}
}

// prefetchBlock asks for a line of the next block of B, if n steps make a whole turn.
func (o *outerLoop) prefetchBlock(n int) {
	if o.block != nil && n == int(o.spec.Unroll) {
		o.prefetchBytes(o.block.at(0), o.t.cols*o.spec.B.Type.Size())
		o.step(o.block)
	}
}

// prefetch emits the prefetches of one step of K.
func (o *outerLoop) prefetch() {
	further := func(s *stream, by kernel.Reg) kernel.Mem {
		at := s.at(0)
		at.Index, at.Scale = by, 1
		return at
	}
	if o.spec.Prefetch&kernel.NextA != 0 {
		o.prefetchBytes(further(o.a, o.aheadA), o.t.rows*o.spec.A.Type.Size())
	}
	if o.spec.Prefetch&kernel.NextB != 0 {
		o.prefetchBytes(further(o.b, o.aheadB), o.t.cols*o.spec.B.Type.Size())
	}
}

// prefetch asks for the source of a tile some lines further on: a block's lines
// are too short, and too many, for the hardware to learn them.
func (c *copier) prefetch(lines, units int) {
	if c.spec.Prefetch&kernel.NextA == 0 {
		return
	}
	defer c.restore(c.free)
	bytes := units * c.src.Type.Size()
	if c.src.Layout == kernel.ByColumn {
		bytes *= c.group
	} else {
		lines *= c.group
	}
	start := c.inRegister(c.src.ld.times(max(lines, copyAhead)))
	c.add(start, c.from.start.Base)
	ahead := walker{start: kernel.Mem{Base: start, Disp: c.from.start.Disp}, stride: c.src.ld, step: c.inRegister(c.src.ld)}
	for line := range lines {
		c.prefetchBytes(c.seek(&ahead, line), bytes)
	}
}

// prefetchItem asks for the start of an operand of a later product of a strided
// batch, which sets the hardware's prefetcher going. Asking for all of it is slower.
func (g *generator) prefetchItem(base, step kernel.Reg) {
	if g.spec.Prefetch&kernel.NextItem != 0 {
		g.Prefetch(kernel.Mem{Base: base, Index: step, Scale: itemsAhead})
	}
}
