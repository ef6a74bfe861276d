package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// packedCols returns how many columns of B to hold in L2.
func (m *model) packedCols(b *kernel.Blocking) int {
	column := max(1, min(b.KC, m.K)) * b.Kernel.B.Type.Size()
	if b.Kernel.Prefetch&kernel.NextBlock != 0 {
		column *= 2 // the next block is there too
	}
	return max(b.Cols, int(float64(m.machine.L2)*l2Share)/column)
}

// workspace returns the most bytes that one buffer may take.
func (m *model) workspace() int { return min(int(float64(m.machine.L3)*l3Share), maxWorkspace) }

// batchCols returns Blocking.BatchCols.
func (m *model) batchCols(b *kernel.Blocking) int {
	if !b.PackB || m.Turned || b.Segment < m.K || m.K == 0 || m.Epilogue.HasZeroPoints() {
		return 0
	}
	if fit := m.workspace() / b.Kernel.B.Type.Size() / m.K; fit >= b.Cols {
		return even(m.N, fit, b.Cols)
	}
	return 0
}

// bound shrinks the blocks until the workspace and the length of a call are
// within their limits, and makes them whole numbers of tiles.
func (m *model) bound(b *kernel.Blocking) {
	depth, accSize := max(1, min(b.KC, m.K)), m.arith.Acc.Size()
	workspace := m.workspace()
	if b.KC < min(b.Chunk, m.K) {
		workspace = int(float64(m.machine.L2) * carryShare)
	}
	// Rows of A that pass over every block of B must stay in L3, packed or not.
	// A line, however short, takes a cache line.
	if b.PackA || b.Strategy == kernel.Blocked {
		b.MB = even(m.M, workspace/max(depth*m.arith.A.Size(), kernel.CacheLine), b.Rows)
	}
	if b.Indirect || m.Epilogue.HasZeroPoints() || b.KC < min(b.Chunk, m.K) {
		b.MB = even(m.M, min(b.MB, workspace/max(accSize*min(b.NC, m.N, sumsTiles*b.Cols), kernel.CacheLine)), b.Rows)
		b.NB = even(m.N, workspace/(accSize*b.MB), b.Cols)
	}

	// Tiles in one call. The inner loop gets its full length first.
	tile := float64(b.Rows*b.Cols) * b.Cycles / (float64(m.M) * float64(m.N)) * float64(depth) / float64(max(m.K, 1))
	tiles := max(1, int(m.callCycles()/2/max(tile, 1)))
	if b.Kernel.RowsFirst {
		b.NC = even(min(b.NB, m.N), min(b.NC, tiles*b.Cols), b.Cols)
		b.MC = tiles * b.Cols / b.NC * b.Rows
		if m.N > b.Cols && m.N%b.Cols != 0 && m.N <= narrowVectors*m.lanes {
			// The right edge is a call of its own, which should find its rows in L1.
			b.MC = min(b.MC, m.machine.L1/(depth*b.Kernel.A.Type.Size()+min(b.NC, m.N)*m.C.Size()))
		}
		b.MC = multiple(b.MC, b.Rows)
	} else {
		b.MC = even(min(b.MB, m.M), min(b.MC+b.Rows-1, tiles*b.Rows), b.Rows)
		b.NC = multiple(min(b.NC+b.Cols-1, tiles*b.Rows/b.MC*b.Cols), b.Cols)
	}
	if m.byVector(b) {
		b.Repeat = max(1, tiles/ceilDiv(min(b.NC, m.N), b.Cols))
	}
	// A tile spans K lines of A or B, and if it is turned, a line of C for each column.
	if m.K <= min(bakedDepth, b.KC) && !m.portable() && max(m.LDA, m.LDB, m.LDC) < maxBakedBytes/max(bakedDepth, b.Cols) {
		b.BakedUnroll = m.bakedUnroll(b)
	}
}
