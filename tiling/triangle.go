package tiling

import (
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
)

// Work on a triangle changes shape from one row to the next, so it is not worth
// a search. Each level has one tile for it, which also keeps its kernels few.

const (
	// triangleRows is the height of the best Outer tile for 16 registers, and of
	// a good one for 32.
	triangleRows = 6
	// panelShare is the share of L1 for the columns that a triangular matrix is
	// applied to at once (measured).
	panelShare = 0.75
)

// startTriangle fills in what the three functions below set alike, for about so
// many multiply-adds.
func startTriangle(machine *kernel.Machine, a kernel.Matrix, multiplies float64, b *kernel.Blocking) {
	m := model{machine: machine, arith: machine.Arithmetic(a.Type, a.Type)}
	lanes := max(1, machine.VectorBytes/a.Type.Size())
	b.Rows, b.Cols = triangleRows, (machine.Vectors-finishVectors)/triangleRows*lanes
	b.Cycles = multiplies * float64(a.Type.Parts()) / float64(lanes*multipliesPerCycle)
	switch {
	case m.portable():
		b.Cols, b.Cycles = portable.Panel, b.Cycles*portableSlowdown
	case machine.ByLane && a.Type.IsComplex():
		b.Rows-- // each row holds a register of A, and the signs take one more
	}
	b.MaxThreads = m.threadsFor(b.Cycles)

	k := &b.Kernel
	k.K, k.LDA, k.LDB, k.LDC = kernel.Dynamic, kernel.Dynamic, kernel.Dynamic, kernel.Dynamic
	k.Level, k.Width, k.Arithmetic, k.Unroll = machine.Level, uint8(machine.VectorBytes), m.arith, outerUnroll
	k.A, k.B, k.C = a, kernel.Matrix{Type: a.Type}, kernel.Matrix{Type: a.Type}
}

// Triangular fills in a zero Blocking, for applying a triangular a to an m×n x
// with the stride ld. NC columns of x are taken at once, and PackB says to copy
// them into workspace and back.
func Triangular(machine *kernel.Machine, a, x kernel.Matrix, m, n, ld int, b *kernel.Blocking) {
	startTriangle(machine, a, float64(m*m)*float64(n)/2, b)
	b.NC = min(multiple(int(float64(machine.L1)*panelShare)/(m*a.Type.Size()), b.Cols), n)
	b.PackB = x.Layout == kernel.ByColumn || aliases(ld, m)
	b.MaxThreads = min(b.MaxThreads, ceilDiv(n, b.Cols))
}

// Update fills in a zero Blocking, for a triangle of the n×n product of a, with
// the stride lda, and of a B that is packed NC columns at a time.
func Update(machine *kernel.Machine, a kernel.Matrix, n, k, lda int, b *kernel.Blocking) {
	startTriangle(machine, a, float64(n*n)*float64(k)/2, b)
	if b.KC = min(chunk64, k); a.Type == kernel.F32 {
		b.KC = min(chunk32, k)
	}
	b.NC = even(n, int(float64(machine.L2)*l2Share)/(b.KC*a.Type.Size()), b.Cols)
	b.MaxThreads = min(b.MaxThreads, ceilDiv(n, b.Cols))
	if b.PackA = a.Layout == kernel.ByColumn && (n > b.NC || aliases(lda, b.KC)); b.PackA {
		b.Kernel.A.Layout = kernel.ByRow
	}
	b.Kernel.B.Layout, b.Kernel.Panel = kernel.Panels, int16(b.Cols)
	if n > streamedRows {
		b.Kernel.Prefetch = kernel.TileOfC
	}
}

// Symmetric fills in a zero Blocking, for a vector times a symmetric matrix of
// type t. Cols is a multiple of half the elements in a vector.
func Symmetric(machine *kernel.Machine, t kernel.Type, b *kernel.Blocking) {
	startTriangle(machine, kernel.Matrix{Type: t}, 0, b)
	// A column takes a register for its sum and one for its weight, for each part.
	b.Rows, b.Cols = 1, max(machine.Vectors, 16)/4/t.Parts()
	b.Kernel.Form, b.Kernel.Unroll, b.Kernel.B.Layout = kernel.Dot, dotUnroll, kernel.ByColumn
}
