package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// Product offers a problem to each strategy in turn. The first to take it fills
// in b, and those before it say why they declined. If b.Turns, it describes Cᵀ.
func Product(p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking, declined *kernel.Declined) {
	takes := func(s kernel.Strategy, why string) bool {
		declined[s] = why
		return why == ""
	}
	if takes(kernel.Scale, scale(p, b)) {
		return
	}
	m := newModel(p, machine)
	if takes(kernel.Direct, m.direct(b)) || takes(kernel.DotTiles, m.dot(b)) {
		return
	}
	if m.turns() {
		turned := *p
		turned.Turn()
		m = newModel(&turned, machine)
	}
	if !takes(kernel.Streamed, m.streamed(b)) {
		m.blocked(b)
	}
}

// scale takes the problems that have nothing to multiply.
func scale(p *kernel.Problem, b *kernel.Blocking) (declined string) {
	if p.M > 0 && p.N > 0 && p.Alpha != kernel.Zero && (p.K > 0 || p.Epilogue.Len() > 0) {
		return "there is something to multiply"
	}
	*b = kernel.Blocking{Strategy: kernel.Scale, Segment: p.K, MaxThreads: 1}
	return ""
}

// convertsA reports whether the Outer form can't multiply A as it lies.
func (m *model) convertsA() bool { return m.A.Type != m.arith.A || m.group > 1 }

// turns reports whether the Outer form is better spent on Cᵀ = Bᵀ·Aᵀ, with each
// tile transposed as it is stored. That can spare packing the larger operand,
// or fill the vectors of a narrow C. Real sums come out the same either way.
func (m *model) turns() bool {
	if m.A.Layout == kernel.ByRow && m.B.Layout == kernel.ByRow && m.N*m.C.Size() > m.machine.VectorBytes/2 {
		return false // the common case, and as good as can be
	}
	if m.A.Layout == kernel.ByRow && m.B.Layout == kernel.ByColumn && m.M > turnedRows && m.blockAhead() {
		return false // turned, nothing would hide the wait for B
	}
	return !m.portable() && m.turnable() && m.segment(m.chunk()) == m.K && m.turnedCost() < m.outerCost()
}

// dot keeps the smaller operand in cache, and reads the larger one once.
func (m *model) dot(b *kernel.Blocking) (declined string) {
	if m.form != kernel.Dot {
		return "vectors along N waste less"
	}
	m.start(kernel.DotTiles, b)
	if b.PackB = m.B.Layout != kernel.ByColumn; b.PackB {
		b.Kernel.B.Layout = kernel.ByColumn
	}
	m.prefetchLines(b)
	m.chooseTile(b, 1)
	b.Kernel.RowsFirst = m.M > m.N
	b.MC, b.NC = m.M, m.N
	if b.PackB {
		b.NC = m.packedCols(b)
	}
	m.bound(b)
	return ""
}

// blocked packs a block of B into panels that stay in L2, and passes the rows
// of A over it. A tile's rows of A stay in L1, so A is packed only if it must be.
func (m *model) blocked(b *kernel.Blocking) {
	m.start(kernel.Blocked, b)
	m.fromL2 = true
	crowded := aliases(m.strideOfA(), min(m.M, setWays)) && m.N > wideVectors*m.lanes
	m.packAIf(m.convertsA() || m.A.Layout == kernel.ByColumn || crowded, b)
	m.prefetchLines(b)
	k := &b.Kernel
	if b.PackB = m.B.Layout != kernel.Panels; b.PackB {
		m.chooseTile(b, 1)
		k.B.Type, k.B.Layout, k.Panel = m.arith.B, kernel.Panels, int16(b.Cols)
		b.FillB = m.B.Layout == kernel.ByRow && m.group == 1 && !m.portable() && b.Rows <= min(m.M, maxPrefetchRows)
		b.AheadB = b.Cols * m.B.Type.Size()
		m.prefetchBlocks(b)
	} else {
		k.Panel = int16(m.machine.Panel())
		m.chooseTile(b, ceilDiv(int(k.Panel), m.lanes))
	}
	k.RowsFirst = true
	if !m.Turned {
		k.Prefetch |= kernel.TileOfC
	}
	b.MC, b.NC, b.BatchCols = m.M, m.packedCols(b), m.batchCols(b)
	m.bound(b)
}

func (m *model) packAIf(pack bool, b *kernel.Blocking) {
	if b.PackA = pack; pack {
		b.Kernel.A.Type, b.Kernel.A.Layout = m.arith.A, kernel.ByRow
	}
}
