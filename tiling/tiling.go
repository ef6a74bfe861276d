// Package tiling is the performance model: pure functions from a problem and a
// machine to a register tile, cache blocks, packing and a split among threads.
//
// Product plans a product, and Split shares it among threads. Batch, Copy and
// Routine do the same for batches, for packing and for the BLAS routines' own loops.
package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// model holds a problem, a machine, and what follows from them alone.
type model struct {
	*kernel.Problem
	machine *kernel.Machine
	arith   kernel.Arithmetic

	form  kernel.Form
	width int // bytes in a vector
	lanes int // elements of C in a vector
	full  int // those in the widest vector
	group int // elements of K in a step

	fromL2  bool // every tile reads its vectors of B from L2
	inPlace bool // the tiles of a Direct kernel read B where it lies
}

func newModel(p *kernel.Problem, machine *kernel.Machine) model {
	m := model{Problem: p, machine: machine, arith: machine.Arithmetic(p.A.Type, p.B.Type), width: machine.VectorBytes}
	m.group = int(m.arith.Group)
	m.lanes = max(1, m.width/m.arith.Acc.Size())
	m.full = m.lanes
	if m.prefersDot() {
		m.form = kernel.Dot
		return m
	}
	// A narrow C takes narrow vectors, which changes no sum.
	for m.width > minVectorBytes && p.N <= m.lanes/2 {
		m.width, m.lanes = m.width/2, m.lanes/2
	}
	return m
}

// start fills in what every strategy sets alike.
func (m *model) start(s kernel.Strategy, b *kernel.Blocking) {
	*b = kernel.Blocking{Strategy: s, MB: m.M, NB: m.N, Chunk: m.chunk(), Cycles: m.cycles()}
	b.KC, b.Segment = b.Chunk, m.segment(b.Chunk)
	b.Indirect = b.Segment < m.K || m.K > b.Chunk && (m.C != m.arith.Acc || m.Epilogue.Len() > 0)
	b.MaxThreads = m.threadsFor(b.Cycles)

	k := &b.Kernel
	k.K, k.LDA, k.LDB, k.LDC = kernel.Dynamic, kernel.Dynamic, kernel.Dynamic, kernel.Dynamic
	k.Level, k.Form, k.Width = m.machine.Level, m.form, uint8(m.width)
	k.A, k.B, k.C = m.A, m.B, m.Output()
	k.Arithmetic, k.Flipped = m.arith, m.arith.Flips(m.A.Type)
	k.Alpha, k.Beta, k.Epilogue = m.Alpha, m.Beta, m.Epilogue
	k.Unroll, k.Fused = outerUnroll, m.Reproducible && m.portable()
	if m.form == kernel.Dot {
		k.Ways = uint8(m.ways())
		k.Unroll = max(k.Ways, dotUnroll)
		k.Tail = uint8(m.K % (m.lanes * m.group))
	}
}

func (m *model) portable() bool { return m.machine.Level == kernel.Portable }

// callCycles returns the most that one call may take. It shrinks with a very
// small cache, which is how tests reach the block loops and the workers with
// small matrices.
func (m *model) callCycles() float64 { return min(maxCallCycles, float64(m.machine.L2)) }

// threadsFor returns how many threads so much work would keep busy.
func (m *model) threadsFor(cycles float64) int {
	return int(min(max(cycles/(m.callCycles()*threadShare), 1), maxThreads))
}

// bakeable reports whether every offset into the operands fits in a displacement.
func (m *model) bakeable() bool {
	lines := float64(max(m.M, m.N, m.K))
	return lines*float64(max(m.LDA, m.LDB, m.LDC)) < maxBakedBytes
}

func ceilDiv(a, b int) int { return int((uint(a) + uint(b) - 1) / uint(b)) }

// multiple rounds n down to a multiple of unit, but not to zero.
func multiple(n, unit int) int { return max(n/unit, 1) * unit }

// even returns the smallest multiple of unit that cuts n into as few pieces as
// limit does, so that the last piece is no sliver.
func even(n, limit, unit int) int {
	if n > limit {
		n = ceilDiv(n, ceilDiv(n, multiple(limit, unit)))
	}
	return ceilDiv(n, unit) * unit
}
