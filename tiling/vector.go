package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// dotWays covers the latency of a multiply, where the loads allow one in a cycle.
const dotWays = 4

// Axpby describes the kernel for C = alpha·Carry + beta·C, on one row.
func Axpby(machine *kernel.Machine, t kernel.Type, k *kernel.Spec) {
	vectorKernel(machine, t, kernel.VectorTurn/t.Size(), k)
	k.Carry = true
}

// Dot describes the kernel for one inner product.
func Dot(machine *kernel.Machine, t kernel.Type, k *kernel.Spec) {
	vectorKernel(machine, t, 1, k)
	k.Form, k.K, k.B.Layout, k.Tiles[0].Cols.Count = kernel.Dot, kernel.Dynamic, kernel.ByColumn, 1
	k.Unroll, k.Ways = dotWays, dotWays
}

// RankOne fills in a zero Blocking for adding an outer product to an m×n C. The
// arithmetic is slight, so it takes C row by row, as memory likes best.
func RankOne(machine *kernel.Machine, t kernel.Type, m, n int, b *kernel.Blocking) {
	b.Rows, b.Cols = 1, kernel.VectorTurn/t.Size()
	vectorKernel(machine, t, b.Cols, &b.Kernel)
	b.Kernel.K, b.Kernel.LDA, b.Kernel.LDC, b.Kernel.RowsFirst = 1, kernel.Dynamic, kernel.Dynamic, true
	// The right edge is a call of its own, which should find its rows still in L1.
	b.NC = min(n, kernel.VectorPiece/t.Size())
	b.MC = max(1, machine.L1/2/max(b.NC*t.Size(), kernel.CacheLine))
	model := model{machine: machine}
	b.Cycles = float64(m) * float64(n*t.Size()) / bytesPerCycle
	b.MaxThreads = model.threadsFor(b.Cycles)
}

func vectorKernel(machine *kernel.Machine, t kernel.Type, cols int, k *kernel.Spec) {
	k.Level, k.Width, k.Unroll = machine.Level, uint8(machine.VectorBytes), 1
	k.Arithmetic = kernel.Arithmetic{A: t, B: t, Acc: t, Group: 1}
	k.A.Type, k.B.Type, k.C.Type = t, t, t
	k.Tiles[0].Cols, k.Tiles[0].Rows[0] = kernel.Run{Count: kernel.Dynamic, Size: int16(cols)}, kernel.Run{Count: 1, Size: 1}
}
