//go:build !jitgemm_nojit

package jit

import "github.com/jitgemm/jitgemm/internal/kernel"

// outer sums a tile as a chain of outer products: a column of A, element by
// element, times a row of B in vectors.
//
// A complex step is two real ones: re(a) times b, then im(a) times i·b.
func (g *generator) outer(t *tile, b *matrix) {
	if g.spec.Pairs(&g.target, t.rows, t.cols) {
		g.outerPaired(t, b)
		return
	}
	contiguous := t.cols * g.parts
	if b.Layout == kernel.Panels {
		contiguous = b.panel * g.parts
	}
	t.spans = g.cut(t.cols*g.parts, g.lanes, contiguous)
	t.sums = g.grid(t.rows+g.ghostRows(), len(t.spans))
	fresh := t.sums
	if g.spec.Carry {
		fresh = fresh[t.rows:]
		g.note("carry on from earlier sums")
		free := g.free
		g.eachSum(t, g.matrixAt(arg(argCarry), g.spec.Arithmetic.Acc), func(sum kernel.Vec, at kernel.Mem, n int) {
			g.Load(sum, g.lane, at, g.lane, n)
		})
		g.restore(free)
		g.conjugateForB(t)
	}
	g.zero(fresh)
	g.prefetchC(t)

	g.eachProduct(b, func(a, b *matrix) {
		o := g.newOuterLoop(t, a, b, contiguous)
		o.startPrefetch(a)
		g.loopK(o.steps, o.streams...)
	})
	g.subtractGhost(t)
	g.conjugateForB(t)
}

// conjugateForB keeps B's conjugation out of the loop: a·b̄ is the conjugate of ā·b.
func (g *generator) conjugateForB(t *tile) {
	if !g.spec.B.Conj {
		return
	}
	defer g.restore(g.free)
	mask := g.signs(g.vec(), false, true)
	t.each(func(sum kernel.Vec) { g.Binary(kernel.Xor, g.lane, sum, sum, mask) })
}

// outerLoop emits the body of the K loop. It holds one operand's share of a
// step in registers, and passes the other through whichever are left.
type outerLoop struct {
	*generator
	t            *tile
	a, b         *stream
	fill         *stream // the panel that B is copied to, if the kernel Fills
	streams      []*stream
	aType, bType kernel.Type // in registers
	bStored      kernel.Type
	panel        int // lanes of B that are contiguous
	unit         int // bytes of A that one multiply takes

	holdB          bool
	aRegs, bRegs   []kernel.Vec
	turn           int // rotates the registers of the operand that is not held
	scratch, ghost kernel.Vec
	rotation       kernel.Vec // the signs that turn a swapped b into i·b

	aheadA, aheadB kernel.Reg // distances to prefetch at
	below          *stream    // see lookahead
	block          *stream    // the next block of B
}

// maxByLane is the most multipliers that one register supplies.
const maxByLane = 4

func (g *generator) newOuterLoop(t *tile, a, b *matrix, panel int) *outerLoop {
	arith := g.spec.Arithmetic
	group := int(arith.Group)
	o := &outerLoop{
		generator: g, t: t, panel: panel,
		aType: arith.A.Real(), bType: arith.B.Real(), bStored: b.Type.Real(),
		unit: group * arith.A.Real().Size(),
	}
	aRow, aCol := a.strides()
	if a.Layout == kernel.ByRow {
		o.a = g.stream(a, t.i, index{}, t.rows, aRow, aCol.times(group))
	} else {
		o.a = g.stream(a, t.i, index{}, 1, value{}, aCol)
	}
	bRow, bCol := b.strides()
	o.b = g.stream(b, index{}, t.j, ceilDiv(t.cols*g.parts, panel), bCol.times(b.panel), bRow.times(group))

	o.streams = append(make([]*stream, 0, 3), o.a, o.b)
	if g.spec.Fills() {
		panels := g.matrixAt(arg(argPanels), arith.B)
		panels.Layout, panels.panel = kernel.Panels, b.panel
		row, _ := panels.strides()
		o.fill = g.stream(panels, index{}, t.j, 1, value{}, row)
		o.streams = append(o.streams, o.fill)
	}

	if arith.Scratch {
		o.scratch = g.vec()
	}
	if g.spec.Flipped {
		o.ghost = g.fill(g.vec(), flippedZero)
	}
	if g.parts == 2 {
		conj := a.Conj != g.spec.B.Conj
		o.rotation = g.signs(g.vec(), !conj, conj)
	}

	held := t.rows
	if g.target.ByLane && a.Layout == kernel.ByColumn {
		held = ceilDiv(t.rows*g.parts, o.perVector())
	}
	vectors := len(t.spans)
	if o.holdB = !g.target.ByLane && t.rows > 1 && vectors < g.freeVecs(); o.holdB {
		o.bRegs = g.vecs(vectors)
		o.aRegs = g.vecs(min(2, g.freeVecs()))
	} else {
		o.aRegs = g.vecs(held)
		o.bRegs = g.vecs(max(1, min(vectors, g.freeVecs())))
	}
	return o
}

func (o *outerLoop) perVector() int { return min(maxByLane, int(o.spec.Width)/o.unit) }

// steps emits n steps of K.
func (o *outerLoop) steps(n int) {
	factors := make([]kernel.Factor, len(o.t.sums))
	o.prefetchSteps(o.below, n)
	o.prefetchBlock(n)
	for step := range n {
		o.prefetch()
		for part := range o.parts {
			if o.holdB {
				for v, reg := range o.bRegs {
					o.loadB(reg, v, part, true)
				}
				for r, row := range o.t.sums {
					factor := o.factor(r, step, part, n)
					for v, reg := range o.bRegs {
						o.MulAdd(row[v], reg, o.bType, factor, o.aType, o.scratch)
					}
				}
				continue
			}
			for r := range factors {
				factors[r] = o.factor(r, step, part, n)
			}
			o.streamB(factors, part)
		}
		o.step(o.streams...)
	}
}

// streamB multiplies the held factors by each vector of B in turn.
func (o *outerLoop) streamB(factors []kernel.Factor, part int) {
	for first := 0; first < len(o.t.spans); first += len(o.bRegs) {
		regs := o.bRegs[:min(len(o.bRegs), len(o.t.spans)-first)]
		if len(factors) == 1 && part == 0 && o.fill == nil && o.lane != kernel.I32 && factors[0].Place == kernel.InVector {
			for v := first; v < first+len(regs); v++ {
				b := o.operand(regs[0], o.bType, o.addressB(v), o.bStored, o.t.spans[v].n)
				o.MulAdd(o.t.sums[0][v], factors[0].Vec, o.aType, b, o.bType, o.scratch)
			}
			continue
		}
		for v, reg := range regs {
			o.loadB(reg, first+v, part, false)
		}
		for v, reg := range regs {
			for r, factor := range factors {
				o.MulAdd(o.t.sums[r][first+v], reg, o.bType, factor, o.aType, o.scratch)
			}
		}
	}
}

func (o *outerLoop) addressB(v int) kernel.Mem {
	first := o.t.spans[v].first
	return o.b.at(first / o.panel).Add(first % o.panel * int(o.spec.Arithmetic.Group) * o.bStored.Size())
}

// loadB puts vector v of B in reg: as it is for the real part of A, and times
// i for the imaginary part. If kept, reg still holds the former.
func (o *outerLoop) loadB(reg kernel.Vec, v, part int, kept bool) {
	s := o.t.spans[v]
	load := func() { o.load(reg, o.bType, o.addressB(v), o.bStored, s.n*int(o.spec.Arithmetic.Group)) }
	if part == 0 || !kept {
		load()
	}
	if part == 0 && o.fill != nil {
		o.Store(reg, o.bType, o.fill.at(0).Add(s.first*o.bType.Size()), o.bType, s.n)
		if s.n < o.lanes {
			load() // a partial store destroys its register
		}
	}
	if part == 1 {
		o.Unary(kernel.SwapPairs, reg, reg, o.lane.Size())
		o.Binary(kernel.Xor, o.lane, reg, reg, o.rotation)
	}
}

// factor makes one part of row r's element of A ready to multiply by, at a
// step of the n being emitted.
func (o *outerLoop) factor(r, step, part, n int) kernel.Factor {
	if r == o.t.rows {
		return kernel.Factor{Vec: o.ghost}
	}
	// A contiguous line of A runs along K or down the rows. It has the wanted
	// unit at a position, and length units in all.
	at, position, length := o.a.at(0).Add(r*o.parts*o.unit), r*o.parts+part, o.t.rows*o.parts
	byRow := o.spec.A.Layout == kernel.ByRow
	if byRow {
		at, position, length = o.a.at(r), step*o.parts+part, n*o.parts
	}

	if o.target.ByLane {
		per := o.perVector()
		reg := r
		if !byRow {
			reg = position / per
		}
		if position%per == 0 {
			o.Load(o.aRegs[reg], o.aType, at, o.aType, min(per, length-position)*int(o.spec.Arithmetic.Group))
		}
		return kernel.Factor{Place: kernel.InLane, Vec: o.aRegs[reg], Lane: uint8(position % per)}
	}

	at = at.Add(part * o.unit)
	if o.target.SplatFromMemory && len(o.t.spans) == 1 && o.lane != kernel.I32 {
		return kernel.Factor{Place: kernel.Splat, Mem: at}
	}
	reg := o.aRegs[o.turn%len(o.aRegs)]
	o.turn++
	o.Broadcast(reg, at, o.unit)
	return kernel.Factor{Vec: reg}
}
