package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// prefetchLines serves a search: a few vectors against a large, dense operand that
// lies along K. Side by side, its short lines are over before the hardware has
// learnt them, and too few tiles share each to hide the wait.
func (m *model) prefetchLines(b *kernel.Blocking) {
	side := min(m.M, m.N)
	if m.portable() || m.cached() || m.K > b.KC || m.B.Layout == kernel.Panels || side > 2*m.K {
		return
	}
	large, stride, lines := m.A, m.LDA, kernel.LinesOfA
	usable := m.A.Layout == kernel.ByRow && !b.PackA
	if m.M <= m.N {
		large, stride, lines = m.B, m.LDB, kernel.LinesOfB
		usable = m.form == kernel.Dot && !b.PackB
	}
	switch {
	case !usable || stride != m.K*large.Type.Size() || stride > searchLineBytes:
	case m.form == kernel.Outer:
		if m.N <= lookaheadVectors*m.lanes && m.bytes() > lookaheadL2s*float64(m.machine.L2) {
			b.Kernel.Prefetch |= lines
		}
	case side <= spreadSide && m.ways() == 1 && m.bytes() > spreadShare*float64(m.machine.L3):
		b.Kernel.Prefetch |= kernel.Spread
	case side > 1 && stride <= longLineBytes:
		b.Kernel.Prefetch |= lines
	}
}

// prefetchBlocks hides the reading of a distant B behind the arithmetic on the block before.
func (m *model) prefetchBlocks(b *kernel.Blocking) {
	k := &b.Kernel
	spareRegisters := b.Rows <= maxPrefetchRows && k.Prefetch&kernel.LinesOfA == 0
	if spareRegisters && (b.FillB || m.B.Layout == kernel.ByColumn) && m.blockAhead() {
		k.Prefetch, k.Unroll = k.Prefetch|kernel.NextBlock, nextBlockUnroll
	}
}

// blockAhead reports whether B would repay prefetching each block before it is packed.
func (m *model) blockAhead() bool {
	return float64(m.K)*float64(m.N)*float64(m.B.Type.Size()) > distantL2s*float64(m.machine.L2) &&
		(m.B.Layout == kernel.ByRow || m.M <= nextColumnsRows) && m.B.Type == m.arith.B && m.group == 1 && !m.portable()
}

// prefetchStreams has the kernels ask for what they will stream in from beyond L2.
func (m *model) prefetchStreams(b *kernel.Blocking, smallB bool) {
	if m.bytes() <= float64(m.machine.L2) || b.Rows > maxPrefetchRows {
		return
	}
	k := &b.Kernel
	switch {
	case k.A.Layout != kernel.ByColumn || b.KC >= m.K && m.N > narrowVectors*m.lanes:
	case m.M*m.A.Type.Size() > shortRowBytes:
		k.Prefetch, b.AheadA = k.Prefetch|kernel.NextA, streamAhead
	case b.KC < m.K:
		k.Prefetch, b.AheadA = k.Prefetch|kernel.NextA, b.KC*m.LDA
	}
	switch rowBytes := m.N * m.B.Type.Size(); {
	case smallB && b.KC >= m.K:
		if !m.Turned && b.Cols < m.N {
			k.Prefetch |= kernel.TileOfC
		}
	case m.B.Layout != kernel.ByRow || m.M <= 2: // the hardware keeps up with so little arithmetic
	case rowBytes <= shortRowBytes && m.stepBytes(2*b.KC) <= float64(m.machine.L1): // the rows are over before they can be followed
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, b.KC*m.LDB
	case !smallB:
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, max(streamAhead, b.Cols*m.B.Type.Size())
	}
}
