package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// This file fixes the order of summation. Nothing in it may depend on the
// caches, the tier or the threads, and a change to it changes results' last bits.

const (
	// Elements of K in a chunk of the Outer form. A few rows of A that long stay
	// in any L1. Reproducible results depend on the first two.
	chunk32, chunk64, chunkInteger = 512, 256, 1024

	// Where one side of C is short and the other at least longSide, chunks suit
	// the larger operand, so that it is read in long runs: longer ones if it lies
	// along K and the short side is at most narrowSide, and shorter ones if not.
	narrowSide, longSide = 64, 256

	// A chunk of the Dot form is dotChunkBytes of a row, or longDotChunkBytes if
	// the smaller operand has at most longDotRows, so that it stays in cache. Against
	// a longSide, whose lines are best read whole, it may have twice as many.
	dotChunkBytes, longDotChunkBytes, longDotRows = 4 << 10, 16 << 10, 2

	// The Dot form needs one side of C to be at most maxDotSide. It pays
	// sumLanesCost multiplies for each element of C, and runs dotSlowdown times
	// slower if it must take its smaller operand from L2 for each tile.
	maxDotSide, sumLanesCost, dotSlowdown, dotResidentBytes = 48, 4, 1.35, 16 << 10
	// Transposing a vector costs transposeCost multiplies, and a trip through
	// the workspace packCost more if the operand is too large for the stack.
	// Packing at all costs packCallCost, and turning costs turnCost for each vector of C.
	transposeCost, packCost, packCallCost, turnCost = 5, 5, 3000, 12
	// A C that is one vector wide has a load for every multiply.
	oneVectorSlowdown = 1.25

	// K is split into at most maxSegments of at least minSegment, when C has at
	// most maxSplitElements and so offers threads little else to divide.
	maxSegments, minSegment, maxSplitElements = 64, 4096, 1024
)

// prefersDot compares the forms by the multiplies that they would spend.
func (m *model) prefersDot() bool {
	if m.portable() || m.Reproducible || m.Turned || m.K == 0 || min(m.M, m.N) > maxDotSide {
		return false
	}
	if m.A.Layout != kernel.ByRow || m.B.Layout == kernel.Panels || m.B.Layout == kernel.ByRow && m.N > 2*m.full {
		return false
	}
	dot := float64(m.M) * float64(m.N) * float64(m.arith.Acc.Parts()) *
		float64(ceilDiv(m.K, m.full*m.group)+sumLanesCost*ceilDiv(m.K, m.dotChunk()))
	if side := min(m.M, m.N); side > longDotRows && side*min(m.K, m.dotChunk())*m.arith.A.Size() > dotResidentBytes {
		dot *= dotSlowdown
	}
	if m.B.Layout == kernel.ByRow {
		dot += m.transposing(m.N) + packCallCost
	}
	return dot < m.outerCost() && (!m.turnable() || dot < m.turnedCost())
}

// transposing returns the cost of transposing n lines of K elements.
func (m *model) transposing(n int) float64 {
	vectors := float64(ceilDiv(n, m.full)) * float64(ceilDiv(m.K, m.group))
	if vectors*float64(m.machine.VectorBytes) > 4*kernel.StageBytes {
		return vectors * (transposeCost + packCost)
	}
	return vectors * transposeCost
}

func (m *model) outerCost() float64 { return m.chainCost(m.M, m.N, m.A.Layout, m.B.Layout) }

func (m *model) turnedCost() float64 {
	stores := float64(m.M) * float64(ceilDiv(m.N, m.full)) * float64(ceilDiv(m.K, m.chunk()))
	return m.chainCost(m.N, m.M, m.B.Transposed().Layout, m.A.Transposed().Layout) + stores*turnCost + packCallCost
}

// chainCost returns the cost of the Outer form on a rows×cols C.
func (m *model) chainCost(rows, cols int, a, b kernel.Layout) float64 {
	vectors := float64(ceilDiv(cols, m.full))
	cost := float64(rows) * vectors * float64(ceilDiv(m.K, m.group)*m.arith.Acc.Parts())
	if vectors == 1 {
		cost *= oneVectorSlowdown
	}
	if b == kernel.ByColumn {
		cost += m.transposing(cols)
	}
	if a == kernel.ByColumn && (vectors > narrowVectors || b == kernel.ByColumn) { // a packed B brings a packed A
		cost += m.transposing(rows)
	}
	return cost
}

// turnable reports whether kernels can store this problem's tiles transposed.
func (m *model) turnable() bool {
	return (m.C == kernel.F32 || m.C == kernel.F64) && m.A.Type == m.C && m.B.Type == m.C &&
		m.B.Layout != kernel.Panels && m.Epilogue.Len() == 0
}

func (m *model) dotChunk() int {
	if side := min(m.M, m.N); side <= longDotRows || side <= 2*longDotRows && max(m.M, m.N) >= longSide {
		return longDotChunkBytes / m.arith.A.Size()
	}
	return dotChunkBytes / m.arith.A.Size()
}

func plainChunk(acc kernel.Type) int {
	if acc == kernel.F32 {
		return chunk32
	}
	return chunk64
}

func (m *model) chunk() int {
	switch {
	case m.form == kernel.Dot:
		return m.dotChunk()
	case m.arith.Acc == kernel.I32:
		return chunkInteger
	}
	chunk := plainChunk(m.arith.Acc)
	side, alongK := m.M, m.B.Layout == kernel.ByColumn
	if m.N < m.M {
		side, alongK = m.N, m.A.Layout == kernel.ByRow
	}
	switch {
	case m.Reproducible || m.B.Layout == kernel.Panels || max(m.M, m.N) < max(longSide, 2*side):
		return chunk
	case alongK && side <= narrowSide/2:
		return 4 * chunk
	case alongK && side <= narrowSide:
		return 2 * chunk
	case !alongK && side <= longSide:
		return min(chunk, chunk64)
	}
	return chunk
}

// ways returns how many vectors take turns to sum one element in the Dot form:
// more than one only where C is too small to keep the multipliers busy.
func (m *model) ways() int {
	const maxWays = 4
	if m.M > 2 || m.N > 2 || m.K < 2*maxWays*m.full*m.group {
		return 1
	}
	return max(1, maxWays/(m.M*m.N*m.arith.Acc.Parts()))
}

// segment returns the elements of K that are summed apart from the others.
func (m *model) segment(chunk int) int {
	if m.Reproducible || m.B.Layout == kernel.Panels || m.Epilogue.HasZeroPoints() || m.K < 2*minSegment || m.M > maxSplitElements/m.N {
		return m.K
	}
	return ceilDiv(max(minSegment, ceilDiv(m.K, maxSegments)), chunk) * chunk
}
