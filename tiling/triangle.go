package tiling

import (
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
)

// Work on a triangle changes shape from one row to the next, so it is not worth
// a search. Each level has one tile for it, which also keeps its kernels few.

// triangleRows is the height of the best Outer tile for 16 registers, and of a good one for 32.
const triangleRows = 6

// startTriangle fills in what the three functions below set alike, for about so
// many multiply-adds.
func (m *model) startTriangle(multiplies float64, b *kernel.Blocking) {
	b.Rows, b.Cols = triangleRows, (m.machine.Vectors-finishVectors)/triangleRows*m.lanes
	b.Cycles = multiplies * float64(m.C.Parts()) / float64(m.lanes*multipliesPerCycle)
	switch {
	case m.portable():
		b.Cols, b.Cycles = portable.Panel, b.Cycles*portableSlowdown
	case m.machine.ByLane && m.C.IsComplex():
		b.Rows-- // each row holds a register of A, and the signs take one more
	}
	b.MaxThreads = min(m.threadsFor(b.Cycles), ceilDiv(m.N, b.Cols))

	k := &b.Kernel
	k.K, k.LDA, k.LDB, k.LDC, k.Unroll = kernel.Dynamic, kernel.Dynamic, kernel.Dynamic, kernel.Dynamic, outerUnroll
}

// triangular takes NC columns of B at once. PackB says to copy them into workspace and back.
func (m *model) triangular(b *kernel.Blocking) {
	m.startTriangle(float64(m.M*m.M)*float64(m.N)/2, b)
	b.NC = min(multiple(int(float64(m.machine.L1)*l1Share)/(m.M*m.C.Size()), b.Cols), m.N)
	b.PackB = m.B.Layout == kernel.ByColumn || aliases(m.LDB, m.M)
	b.Kernel.B = b.Kernel.C
}

// update packs B, NC columns at a time.
func (m *model) update(b *kernel.Blocking) {
	m.startTriangle(float64(m.N*m.N)*float64(m.K)/2, b)
	b.KC = min(plainChunk(m.C), m.K)
	b.NC = even(m.N, int(float64(m.machine.L2)*l2Share)/(b.KC*m.C.Size()), b.Cols)
	if b.PackA = m.A.Layout == kernel.ByColumn && (m.N > b.NC || m.aliasesA(b.KC)); b.PackA {
		b.Kernel.A.Layout = kernel.ByRow
	}
	b.Kernel.B.Layout, b.Kernel.Panel = kernel.Panels, int16(b.Cols)
	if m.N > streamedRows {
		b.Kernel.Prefetch = kernel.TileOfC
	}
}

// symmetric makes Cols a multiple of half the elements in a vector.
func (m *model) symmetric(b *kernel.Blocking) {
	m.startTriangle(0, b)
	// A column takes a register for its sum and one for its weight, for each part.
	b.Rows, b.Cols = 1, max(m.machine.Vectors, 16)/4/m.C.Parts()
	b.Kernel.Form, b.Kernel.Unroll = kernel.Dot, dotUnroll
}
