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
	m.chooseTile(b, 1)
	b.Kernel.RowsFirst = m.M > m.N
	b.MC, b.NC = m.M, m.N
	if b.PackB {
		b.NC = m.packedCols(b)
	}
	m.bound(b)
	return ""
}

// streamed reads B where it lies: either it is small enough to stay in cache,
// or C has too few rows to repay packing it.
func (m *model) streamed(b *kernel.Blocking) (declined string) {
	depth := min(m.K, m.chunk())
	small := float64(depth)*float64(m.N*m.B.Type.Size()) <= float64(m.machine.L1) && (!aliases(m.LDB, depth/2) || m.M <= fewRows)
	shortRows := m.N*m.B.Type.Size() <= shortRowBytes && m.M <= 2*streamedRows // a step of K has few tiles to share a panel
	switch {
	case m.B.Layout != kernel.ByRow && (!m.portable() || m.B.Layout == kernel.Panels):
		return "the rows of B are not contiguous"
	case m.group > 1 || m.portable() && m.B.Type != m.arith.B:
		return "B must be packed to be multiplied"
	case !small && m.M > fewRows && (m.M > streamedRows && !shortRows || aliases(m.LDB, shortDepth)):
		return "enough rows share B to repay packing it"
	}

	m.start(kernel.Streamed, b)
	if !small {
		b.KC = min(b.KC, m.streamedDepth())
	}
	m.packAIf(m.convertsA() || m.crowdsA(min(b.KC, m.K)), b)
	if b.PackA {
		b.KC = max(b.KC, shortDepth) // a whole tile of the copy
	}
	m.fromL2 = !small
	if m.byVector(b) {
		b.Rows, b.Cols, b.Kernel.Unroll = m.M, vectorUnits*m.lanes, vectorDepth
	} else {
		m.chooseTile(b, 1)
	}
	b.Kernel.RowsFirst = small
	m.prefetchStreams(b, small)
	b.MC, b.NC = m.M, m.N
	m.bound(b)
	return ""
}

// streamedDepth returns how many rows of a large B to read side by side: a power of two.
func (m *model) streamedDepth() int {
	if m.M <= 2 && m.N*m.B.Type.Size() > aliasBytes/2 {
		return vectorDepth
	}
	return min(shortDepth, linesInL1(m.LDB))
}

// byVector reports whether a row or two of C take B in the shortest steps of K.
func (m *model) byVector(b *kernel.Blocking) bool {
	return b.KC == vectorDepth && b.KC < m.K && m.M <= 2 && !m.portable()
}

// prefetchStreams has the kernels ask for what they will stream in from beyond L2.
func (m *model) prefetchStreams(b *kernel.Blocking, smallB bool) {
	if m.bytes() <= float64(m.machine.L2) || b.Rows > maxPrefetchRows {
		return
	}
	k := &b.Kernel
	if k.A.Layout == kernel.ByColumn && b.KC < m.K {
		k.Prefetch |= kernel.NextA
	}
	switch rowBytes := m.N * m.B.Type.Size(); {
	case smallB && b.KC >= m.K:
		if !m.Turned && b.Cols < m.N {
			k.Prefetch |= kernel.TileOfC
		}
	case m.B.Layout != kernel.ByRow || m.M <= 2: // the hardware keeps up with so little arithmetic
	case rowBytes <= shortRowBytes: // the rows are over before they can be followed
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, b.KC*m.LDB
	default:
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, max(streamAhead, b.Cols*m.B.Type.Size())
	}
}

// blocked packs a block of B into panels that stay in L2, and passes the rows
// of A over it. A tile's rows of A stay in L1, so A is packed only if it must be.
func (m *model) blocked(b *kernel.Blocking) {
	m.start(kernel.Blocked, b)
	m.fromL2 = true
	crowded := aliases(m.strideOfA(), min(m.M, setWays)) && m.N > wideVectors*m.lanes
	m.packAIf(m.convertsA() || m.A.Layout == kernel.ByColumn || crowded, b)
	k := &b.Kernel
	if b.PackB = m.B.Layout != kernel.Panels; b.PackB {
		m.chooseTile(b, 1)
		k.B.Type, k.B.Layout, k.Panel = m.arith.B, kernel.Panels, int16(b.Cols)
		b.FillB = m.B.Layout == kernel.ByRow && m.group == 1 && !m.portable() && b.Rows <= min(m.M, maxPrefetchRows)
		b.AheadB = b.Cols * m.B.Type.Size()
	} else {
		k.Panel = int16(m.machine.Panel())
		m.chooseTile(b, ceilDiv(int(k.Panel), m.lanes))
	}
	k.RowsFirst = true
	if !m.Turned {
		k.Prefetch = kernel.TileOfC
	}
	b.MC, b.NC, b.BatchCols = m.M, m.packedCols(b), m.batchCols(b)
	m.bound(b)
}

func (m *model) packAIf(pack bool, b *kernel.Blocking) {
	if b.PackA = pack; pack {
		b.Kernel.A.Type, b.Kernel.A.Layout = m.arith.A, kernel.ByRow
	}
}
