package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// dotWays covers the latency of a multiply, where the loads allow one in a cycle.
const dotWays = 4

func (m *model) axpby(b *kernel.Blocking) {
	oneRow(kernel.VectorTurn/m.C.Size(), b)
	b.Kernel.Carry = true
}

func (m *model) innerProduct(b *kernel.Blocking) {
	oneRow(1, b)
	k := &b.Kernel
	k.Form, k.K, k.B.Layout, k.Tiles[0].Cols.Count = kernel.Dot, kernel.Dynamic, kernel.ByColumn, 1
	k.Unroll, k.Ways = dotWays, dotWays
}

// rankOne has slight arithmetic, so it takes C row by row, as memory likes best.
func (m *model) rankOne(b *kernel.Blocking) {
	size := m.C.Size()
	oneRow(kernel.VectorTurn/size, b)
	b.Kernel.Tiles[0].Rows[0].Count = kernel.Dynamic
	b.Kernel.K, b.Kernel.LDA, b.Kernel.LDC, b.Kernel.RowsFirst = 1, kernel.Dynamic, kernel.Dynamic, true
	// The right edge is a call of its own, which should find its rows still in L1.
	b.NC = min(m.N, kernel.VectorPiece/size)
	b.MC = max(1, m.machine.L1/2/max(b.NC*size, kernel.CacheLine))
	b.Cycles = float64(m.M) * float64(m.N*size) / bytesPerCycle
	b.MaxThreads = m.threadsFor(b.Cycles)
}

// oneRow gives the kernel a single row of tiles, each so many columns wide.
func oneRow(cols int, b *kernel.Blocking) {
	b.Rows, b.Cols, b.Kernel.Unroll = 1, cols, 1
	b.Kernel.Tiles[0] = kernel.Strip{Cols: kernel.Run{Count: kernel.Dynamic, Size: int16(cols)}, Rows: [2]kernel.Run{{Count: 1, Size: 1}}}
}
