//go:build !jitgemm_nojit

package jit

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// tile is a block of C that fits in registers.
type tile struct {
	i, j       index
	rows, cols int

	spans []span         // the vectors of one row
	sums  [][]kernel.Vec // by row and span
	lane  kernel.Type    // the sums' type, which an epilogue may change
}

// span is the part of a line that one vector holds: n lanes from the first.
type span struct {
	first, n int
}

// kernel emits the whole kernel.
func (g *generator) kernel() {
	if g.spec.Batch != kernel.Strided {
		g.tiles()
		return
	}
	g.repeat(wordAt(arg(argCount)), func() {
		g.note("a product of the batch")
		g.tiles()
		for _, operand := range [...]struct {
			base kernel.Reg
			step uintptr
		}{{kernel.RegA, argStepA}, {kernel.RegB, argStepB}, {kernel.RegC, argStepC}} {
			free := g.free
			step := g.inRegister(wordAt(arg(operand.step)))
			g.prefetchItem(operand.base, step)
			g.add(operand.base, step)
			g.restore(free)
		}
	})
}

// tiles covers C, strip by strip.
func (g *generator) tiles() {
	col := 0
	for _, strip := range g.spec.Tiles {
		cols := int(strip.Cols.Size)
		eachCol := func(body func(j index)) { g.run(strip.Cols, col, argN, body) }
		eachRow := func(body func(i index, rows int)) {
			row := 0
			for _, run := range strip.Rows {
				g.run(run, row, argM, func(i index) { body(i, int(run.Size)) })
				row += int(run.Count) * int(run.Size)
			}
		}

		switch {
		case g.spec.Spreads() && g.spec.RowsFirst:
			rows := int(strip.Rows[0].Size)
			g.eachSpread(func(i index) { eachCol(func(j index) { g.spreadRows(&tile{i: i, j: j, rows: rows, cols: cols}) }) })
		case g.spec.Spreads():
			g.eachSpread(func(j index) {
				eachRow(func(i index, rows int) { g.spreadColumns(&tile{i: i, j: j, rows: rows, cols: cols}) })
			})
		case g.spec.RowsFirst:
			eachRow(func(i index, rows int) {
				eachCol(func(j index) { g.tile(&tile{i: i, j: j, rows: rows, cols: cols}, &g.b) })
			})
		default:
			eachCol(func(j index) {
				b := &g.b
				if g.spec.Staged {
					b = g.stage(j, cols)
				}
				eachRow(func(i index, rows int) { g.tile(&tile{i: i, j: j, rows: rows, cols: cols}, b) })
			})
		}
		col += int(strip.Cols.Count) * cols
	}
}

// run emits body for each tile of a run that starts at first. A dynamic run
// ends at the argument limit.
func (g *generator) run(run kernel.Run, first int, limit uintptr, body func(index)) {
	if run.Count == 0 {
		return
	}
	if run.Count == 1 {
		body(index{n: first})
		return
	}
	defer g.restore(g.free)
	end := constant(first + int(run.Count)*int(run.Size))
	if run.Count == kernel.Dynamic {
		end = wordAt(arg(limit))
	}
	counter, top := g.inRegister(constant(first)), g.NewLabel()
	g.Bind(top, false)
	body(index{counter: counter, counted: true})
	g.Address(counter, kernel.Mem{Base: counter, Disp: int(run.Size)})
	g.JumpLess(counter, g.inRegister(end), top)
}

// repeat emits a loop that runs body a positive number of times.
func (g *generator) repeat(times value, body func()) {
	defer g.restore(g.free)
	left, top := g.inRegister(times), g.NewLabel()
	g.Address(left, kernel.Mem{Base: left, Disp: -1})
	g.Bind(top, false)
	body()
	g.AddJump(left, -1, kernel.NotNegative, top)
}

// tile computes one tile from A and b, or copies one.
func (g *generator) tile(t *tile, b *matrix) {
	defer g.restore(g.free)
	g.begin(t)
	switch {
	case g.spec.Form == kernel.Copy:
		g.copyTile(t, &g.a, &g.c)
		return
	case g.spec.Triangle.Has(kernel.Symmetric):
		g.symmetric(t)
	case g.spec.Triangle != 0:
		g.triangular(t)
		return
	case g.spec.Form == kernel.Dot:
		g.addLanes(t, g.dot(t, b)...)
	default:
		g.outer(t, b)
	}
	if g.c.Layout == kernel.ByColumn {
		g.finishTurned(t)
		return
	}
	g.finish(t)
}

func (g *generator) begin(t *tile) {
	g.note("tile of %d×%d", t.rows, t.cols)
	t.lane = g.lane
}

// eachProduct emits body for each pair of operands whose product a tile sums.
func (g *generator) eachProduct(b *matrix, body func(a, b *matrix)) {
	defer g.restore(g.free)
	if g.spec.Batch != kernel.Reduce {
		body(&g.a, b)
		return
	}
	const sliceHeader = int(unsafe.Sizeof([]byte(nil)))
	item := g.inRegister(constant(0))
	pick := func(list matrix) *matrix {
		r := g.reg()
		g.LoadWord(r, kernel.Mem{Base: list.base.Base, Index: item, Scale: 1})
		list.base = kernel.Mem{Base: r}
		list.disposable = true
		return &list
	}
	top := g.NewLabel()
	g.Bind(top, false)
	g.note("a product of the sum")
	free := g.free
	body(pick(g.a), pick(*b))
	g.restore(free)
	g.Address(item, kernel.Mem{Base: item, Disp: sliceHeader})
	g.JumpLess(item, g.inRegister(wordAt(arg(argCount)).times(sliceHeader)), top)
}

// cut divides n lanes among vectors of the given length. A ragged end becomes
// a whole vector that overlaps the one before, if the run of contiguous lanes
// that it is in has room, and if that is cheaper than a partial vector.
func (g *generator) cut(n, length, contiguous int) []span {
	spans := pieces(n, length)
	last := &spans[len(spans)-1]
	onePiece := last.n&(last.n-1) == 0 // a narrower register holds it exactly
	if !g.target.Masks && !onePiece && last.first%contiguous != 0 {
		*last = span{first: n - length, n: length}
	}
	return spans
}

// pieces divides n lanes among vectors of the given length, without overlap.
func pieces(n, length int) []span {
	spans := make([]span, ceilDiv(n, length))
	for v := range spans {
		spans[v] = span{first: v * length, n: min(length, n-v*length)}
	}
	return spans
}

// grid takes registers for rows×cols sums.
func (g *generator) grid(rows, cols int) [][]kernel.Vec {
	grid, all := make([][]kernel.Vec, rows), make([]kernel.Vec, rows*cols)
	for i := range all {
		all[i] = g.sumVec()
	}
	for r := range grid {
		grid[r] = all[r*cols : (r+1)*cols]
	}
	return grid
}

func (g *generator) zero(grid [][]kernel.Vec) {
	for _, row := range grid {
		for _, v := range row {
			g.Binary(kernel.Xor, g.lane, v, v, v)
		}
	}
}

// flippedZero is 0 in four bytes whose top bits are inverted.
const flippedZero = 0x80808080

// ghostRows returns how many rows of flipped zeros ride along with a tile's own.
func (g *generator) ghostRows() int {
	if g.spec.Flipped {
		return 1
	}
	return 0
}

// subtractGhost undoes the flip of A: see kernel.Arithmetic.Flips.
func (g *generator) subtractGhost(t *tile) {
	if !g.spec.Flipped {
		return
	}
	g.note("take away what flipping A's top bits added")
	for v, ghost := range t.sums[t.rows] {
		for _, row := range t.sums[:t.rows] {
			g.Binary(kernel.Sub, kernel.I32, row[v], row[v], ghost)
		}
		g.release(ghost)
	}
	t.sums = t.sums[:t.rows]
}
