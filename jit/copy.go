//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// copier moves a tile from one matrix to another. It works in units: an
// element, or a group of elements from consecutive rows that share a lane.
type copier struct {
	*generator
	t        *tile
	src, dst *matrix
	from, to walker

	stored, lane, written kernel.Type // of the source, the registers and the destination
	group                 int         // rows in a unit
	flip                  kernel.Vec
}

// copyTile converts, transposes and interleaves as the types and layouts require.
func (g *generator) copyTile(t *tile, src, dst *matrix) {
	defer g.restore(g.free)
	c := copier{generator: g, t: t, src: src, dst: dst, group: int(g.spec.Arithmetic.Group)}
	c.chooseTypes()
	units := ceilDiv(t.rows, c.group)
	unit := g.spec.Arithmetic.Acc
	length := int(g.spec.Width) / unit.Size()

	// A line of a ByColumn matrix runs down the units; any other, across the columns.
	shape := func(m *matrix) (lines, along int) {
		if m.Layout == kernel.ByColumn {
			return t.cols, units
		}
		return units, t.cols
	}
	lines, along := shape(src)
	c.from = g.walk(src, t.i, t.j, src.ld, max(lines, c.group))
	dstStride := dst.ld
	if dst.Layout == kernel.Panels {
		dstStride = constant(dst.panel * c.group * dst.Type.Size())
	}
	dstLines, _ := shape(dst)
	c.to = g.walk(dst, t.i, t.j, dstStride, dstLines)
	c.prefetch(lines, along)
	if g.spec.Flipped {
		c.flip = g.fill(g.vec(), flippedZero)
	}

	spans := g.cut(along, length, along)
	if (src.Layout == kernel.ByColumn) == (dst.Layout == kernel.ByColumn) {
		v := g.vec()
		for line := range lines {
			for _, s := range spans {
				c.read(v, line, s)
				c.write(v, line, s)
			}
		}
		return
	}
	square := make([]kernel.Vec, length)
	for _, across := range g.cut(lines, length, lines) {
		for _, s := range spans {
			free := g.free
			for i := range square {
				square[i] = absent
				if i < across.n {
					square[i] = g.vec()
					c.read(square[i], across.first+i, s)
				}
			}
			g.transpose(square, unit)
			for i, v := range square[:s.n] {
				c.write(v, s.first+i, across)
			}
			g.restore(free)
		}
	}
}

// chooseTypes picks the type that elements have between the load and the store.
func (c *copier) chooseTypes() {
	c.stored, c.written = c.src.Type.Real(), c.dst.Type.Real()
	switch {
	case c.group == 4:
		c.stored, c.lane, c.written = kernel.U8, kernel.U8, kernel.U8
	case c.group == 2:
		c.lane = kernel.I16
	case c.stored == c.written && c.stored.Size() == 2:
		c.stored, c.lane, c.written = kernel.U16, kernel.I32, kernel.U16 // as bits: rounding would flush subnormals
	case c.stored.IsInteger() && c.written.IsInteger():
		c.lane = kernel.I32
	default:
		c.lane = c.generator.lane
	}
}

// read loads a span of units from a line of the source.
func (c *copier) read(v kernel.Vec, line int, s span) {
	size, parts := c.src.Type.Size(), c.src.Type.Parts()
	switch {
	case c.src.Layout == kernel.ByColumn:
		first := s.first * c.group
		c.load(v, c.lane, c.seek(&c.from, line).Add(first*size), c.stored, min(s.n*c.group, c.t.rows-first)*parts)
	case c.group == 1:
		c.load(v, c.lane, c.seek(&c.from, line).Add(s.first*size), c.stored, s.n*parts)
	default:
		c.interleave(v, line*c.group, s)
	}
	if c.spec.Flipped {
		c.Binary(kernel.Xor, kernel.I32, v, v, c.flip)
	}
}

// interleave packs a group of rows into the 32-bit lanes of v, the first lowest.
func (c *copier) interleave(v kernel.Vec, row int, s span) {
	defer c.restore(c.free)
	bits, next := 32/c.group, c.vec()
	for i := range min(c.group, c.t.rows-row) {
		x := next
		if i == 0 {
			x = v
		}
		c.Load(x, kernel.I32, c.seek(&c.from, row+i).Add(s.first), c.stored, s.n)
		if i > 0 {
			c.Unary(kernel.ShiftLeft, x, x, i*bits)
			c.Binary(kernel.Or, kernel.I32, v, v, x)
		} else if c.stored == kernel.I8 { // its sign extends into the next row's half
			c.Binary(kernel.And, kernel.I32, v, v, c.fill(next, 1<<bits-1))
		}
	}
}

// write stores a span of units to a line of the destination.
func (c *copier) write(v kernel.Vec, line int, s span) {
	at := c.seek(&c.to, line).Add(s.first * c.group * c.dst.Type.Size())
	c.store(v, c.lane, at, c.written, s.n*c.group*c.dst.Type.Parts())
}

// stage copies the columns of B from j into one panel on the stack, and returns it.
func (g *generator) stage(j index, cols int) *matrix {
	length := g.lanes / g.parts
	panel := &matrix{
		Matrix: kernel.Matrix{Type: g.spec.Arithmetic.B, Layout: kernel.Panels},
		base:   kernel.Mem{Base: kernel.RegStage},
		panel:  ceilDiv(cols, length) * length,
	}
	if int(g.spec.K)*panel.panel*panel.Type.Size() > kernel.StageBytes {
		g.fail(errStage)
	}
	// The last square takes the odd rows with it, so that they can overlap.
	squares := max(int(g.spec.K)/length-min(1, int(g.spec.K)%length), 0)
	g.note("copy %d columns of B to the stack", cols)
	g.run(kernel.Run{Count: int16(squares), Size: int16(length)}, 0, 0, func(k index) {
		g.copyTile(&tile{i: k, j: j, rows: length, cols: cols}, &g.b, panel)
	})
	if rest := int(g.spec.K) - squares*length; rest > 0 {
		g.copyTile(&tile{i: index{n: squares * length}, j: j, rows: rest, cols: cols}, &g.b, panel)
	}
	return panel
}
