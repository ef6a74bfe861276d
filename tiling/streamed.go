package tiling

import (
	"math/bits"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// streamed reads B where it lies: either it is small enough to stay in cache,
// or C has too few rows to repay packing it.
func (m *model) streamed(b *kernel.Blocking) (declined string) {
	depth := min(m.K, m.chunk())
	bytesOfB := float64(depth) * float64(m.N*m.B.Type.Size())
	small := bytesOfB <= float64(m.machine.L1) && (!aliases(m.LDB, depth/2) || m.M <= fewRows)
	switch {
	case m.B.Layout != kernel.ByRow && (!m.portable() || m.B.Layout == kernel.Panels):
		return "the rows of B are not contiguous"
	case m.group > 1 || m.portable() && m.B.Type != m.arith.B:
		return "B must be packed to be multiplied"
	case !small && m.M > m.unpackedRows():
		return "enough rows share B to repay packing it"
	case m.M > unalignedRows && m.A.Layout == kernel.ByRow && m.N > narrowVectors*m.lanes && m.splitsVectors():
		return "enough rows share B to repay aligning it"
	}

	m.start(kernel.Streamed, b)
	if !small && (!m.cached() || m.M > streamedRows || m.stepBytes(1) > longLineBytes) || m.streamsA(depth) {
		b.KC = min(b.KC, m.streamedDepth())
	}
	m.packAIf(m.convertsA() || m.crowdsA(min(b.KC, m.K)), b)
	if b.PackA {
		b.KC = max(b.KC, shortDepth) // a whole tile of the copy
	}
	m.fromL2 = !small || bytesOfB > float64(m.machine.L1)/2
	if small {
		m.prefetchLines(b)
	}
	if m.byVector(b) {
		b.Rows, b.Cols, b.Kernel.Unroll = m.M, vectorUnits*m.lanes, vectorDepth
	} else {
		m.chooseTile(b, 1)
	}
	if b.Rows >= m.M && b.Cols >= m.N && !b.PackA && !m.portable() { // one tile reads everything once
		b.KC = b.Chunk
	}
	b.Kernel.RowsFirst = small
	m.prefetchStreams(b, small)
	b.MC, b.NC = m.M, m.N
	m.bound(b)
	return ""
}

// splitsVectors reports whether the rows of B start at different places within a vector.
func (m *model) splitsVectors() bool { return !m.portable() && m.LDB%(m.lanes*m.B.Type.Size()) != 0 }

// unpackedRows returns the most rows of C for which packing a B that is not small costs more than it saves.
func (m *model) unpackedRows() int {
	switch {
	case aliases(m.LDB, shortDepth) && m.fromMemory():
		return farRows
	case aliases(m.LDB, shortDepth):
		return fewRows
	case m.N*m.B.Type.Size() <= shortRowBytes: // a step of K has few tiles to share a panel
		return shortRows
	}
	return streamedRows
}

// streamsA reports whether a transposed A, read in place, has too many columns in
// so deep a step of K for the tiles to walk down them side by side.
func (m *model) streamsA(depth int) bool {
	if m.A.Layout != kernel.ByColumn || m.LDA <= 2*kernel.CacheLine || m.convertsA() || m.cached() && m.crowdsA(depth) {
		return false
	}
	return m.aliasesA(depth) || !m.cached() && depth > maxColumnsOfA
}

// streamedDepth returns how many lines of a large operand to read side by side: a power of two.
func (m *model) streamedDepth() int {
	if m.M <= 2 && m.N*m.B.Type.Size() > shortRowBytes {
		return vectorDepth
	}
	// Main memory keeps up with only a few long lines.
	if min(m.M, m.N) <= fewRows && m.stepBytes(1) > longLineBytes && m.fromMemory() {
		return vectorDepth
	}
	lines := linesInL1(m.LDB)
	if m.A.Layout == kernel.ByColumn && !m.crowdsA(shortDepth) {
		lines = min(lines, alignedLinesInL1(m.LDA))
	}
	// Go deeper while that stays in L1, or to take in a short rest of K.
	depth := 1 << (bits.Len(uint(min(shortDepth, lines))) - 1)
	for depth < m.K && 4*depth <= lines && m.stepBytes(2*depth) <= float64(m.machine.L1)*l1Share {
		depth *= 2
	}
	if m.K < 2*depth && m.K <= lines {
		depth *= 2
	}
	return depth
}

// stepBytes returns what so many elements of K take of A and B.
func (m *model) stepBytes(depth int) float64 {
	return float64(depth) * (float64(m.M)*float64(m.A.Type.Size()) + float64(m.N)*float64(m.B.Type.Size()))
}

// byVector reports whether a row or two of C take B in the shortest steps of K.
func (m *model) byVector(b *kernel.Blocking) bool {
	return b.KC == vectorDepth && b.KC < m.K && m.M <= 2 && !m.portable()
}
