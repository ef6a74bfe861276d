package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// prefetchLines has each tile ask for the lines that the next will read of a large,
// dense operand that lies along K, where too few tiles share them to hide the wait.
// That is a search of many short vectors, which it makes up to twice as fast.
//
// Memory serves several long lines side by side faster than one after another, so
// the less arithmetic there is, the shorter they must be. One vector has too little.
func (m *model) prefetchLines(b *kernel.Blocking) {
	side, longest := min(m.M, m.N), longLineBytes
	if m.portable() || m.cached() || m.K > b.KC || m.B.Layout == kernel.Panels || side == 1 || side > 2*m.K {
		return
	}
	if m.form == kernel.Outer {
		if m.N > lookaheadVectors*m.lanes || m.bytes() < lookaheadL2s*float64(m.machine.L2) {
			return
		}
		longest = lookaheadLineBytes
	}
	dense := func(x kernel.Matrix, stride int) bool { return stride == m.K*x.Type.Size() && stride <= longest }
	switch {
	case m.M > m.N && m.A.Layout == kernel.ByRow && !b.PackA && dense(m.A, m.LDA):
		b.Kernel.Prefetch |= kernel.LinesOfA
	case m.M <= m.N && m.form == kernel.Dot && !b.PackB && dense(m.B, m.LDB):
		b.Kernel.Prefetch |= kernel.LinesOfB
	}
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
	case rowBytes <= shortRowBytes && m.stepBytes(2*b.KC) <= float64(m.machine.L1): // the rows are over before they can be followed
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, b.KC*m.LDB
	case !smallB:
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, max(streamAhead, b.Cols*m.B.Type.Size())
	}
}
