package tiling

import (
	"math"
	"slices"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
)

// direct makes the whole product one kernel.
func (m *model) direct(b *kernel.Blocking) (declined string) {
	outer := m.form == kernel.Outer
	// The widest strip of B, in units, that fits on the stack.
	stageable := kernel.StageBytes / max(1, m.K*m.width)
	transposed := outer && m.B.Layout == kernel.ByColumn
	switch {
	case m.portable():
		return "the level generates no code"
	case m.B.Layout == kernel.Panels:
		return "B is packed for any M"
	case m.Epilogue.HasZeroPoints():
		return "the zero points need sums of the operands"
	case m.K > m.chunk():
		return "K is longer than one chunk"
	case m.cycles() > m.callCycles() || max(m.M, m.N) > math.MaxInt16:
		return "one call would run too long"
	case m.bytes() > float64(m.machine.L2)/2:
		return "the operands do not stay in L2"
	case !m.bakeable():
		return "the strides are too long to bake in"
	case outer && (m.convertsA() || m.crowdsA(m.K)) || !outer && m.B.Layout != kernel.ByColumn:
		return "an operand must be packed first"
	case transposed && stageable < min(2, ceilDiv(m.N, m.lanes)):
		return "a transposed strip of B does not fit on the stack"
	case transposed && m.Batch == kernel.Reduce:
		return "each B of the sum must be transposed"
	}

	m.start(kernel.Direct, b)
	k := &b.Kernel
	k.K, k.LDA, k.LDB, k.LDC = int32(m.K), int32(m.LDA), int32(m.LDB), int32(m.LDC)
	k.Batch = m.Batch
	if m.Batch == kernel.Strided && m.bytes() > itemPrefetchBytes {
		k.Prefetch = kernel.NextItem
	}
	m.inPlace = outer && !transposed
	cost := math.MaxInt
	if !transposed {
		k.Tiles, cost = m.chooseStrips(b, math.MaxInt)
	}
	if transposed || outer && m.Batch != kernel.Reduce && stageable > 0 && !m.stripStays(ceilDiv(m.N, m.lanes)) {
		m.inPlace = false
		if tiles, staged := m.chooseStrips(b, stageable); staged+stageCost*m.K*ceilDiv(m.N, m.lanes) < cost {
			k.Tiles, k.Staged = tiles, true
		}
	}
	first := k.Tiles[slices.IndexFunc(k.Tiles[:], func(s kernel.Strip) bool { return s.Cols.Count > 0 })]
	b.Rows, b.Cols = int(max(first.Rows[0].Size, first.Rows[1].Size)), int(first.Cols.Size)
	k.Unroll = m.bakedUnroll(b)
	b.MC, b.NC, b.MaxThreads = m.M, m.N, 1
	return ""
}

// convertsA reports whether the Outer form can't multiply A as it lies.
func (m *model) convertsA() bool { return m.A.Type != m.arith.A || m.group > 1 }

// crowdsA reports whether so many columns of a transposed A share so few sets of
// L1, and serve so many tiles, that packing them is quicker.
func (m *model) crowdsA(depth int) bool {
	fit := linesInL1(m.LDA)
	return m.A.Layout == kernel.ByColumn && depth > fit && m.M > setWays && m.N > min(fit/setWays, narrowVectors)*m.lanes
}

// linesInL1 returns how many lines, a stride apart, L1 can hold a piece of at
// once. A stride that is a multiple of a large power of two uses few of its sets.
func linesInL1(stride int) int {
	if stride <= kernel.CacheLine {
		return math.MaxInt
	}
	return setWays * aliasBytes / min(max(stride&-stride, kernel.CacheLine), aliasBytes)
}

// stripLines returns how many cache lines a row of a strip of B touches, at most.
func (m *model) stripLines(units int) int {
	return ceilDiv(units*m.lanes*m.B.Type.Size()+kernel.CacheLine-min(m.LDB&-m.LDB, kernel.CacheLine), kernel.CacheLine)
}

// stripStays reports whether a strip of B, read in place, stays in L1 from one tile to the next.
func (m *model) stripStays(units int) bool {
	return min(m.K*m.stripLines(units)*kernel.CacheLine, m.K*m.LDB) <= m.machine.L1/2 && m.K <= linesInL1(m.LDB)/2
}

// aliases reports whether so many lines would crowd each other, or all else, out of L1.
func aliases(stride, lines int) bool { return lines > linesInL1(stride)/2 }

// dot keeps the smaller operand in cache, and reads the larger one once.
func (m *model) dot(b *kernel.Blocking) (declined string) {
	if m.form != kernel.Dot {
		return "vectors along N waste less"
	}
	m.start(kernel.DotTiles, b)
	if b.PackB = m.B.Layout != kernel.ByColumn; b.PackB {
		b.Kernel.B.Layout = kernel.ByColumn
	}
	m.chooseTile(b, 1)
	b.Kernel.RowsFirst = m.M > m.N
	b.MC, b.NC = m.M, m.N
	if b.PackB {
		b.NC = m.packedCols(b)
	}
	m.bound(b)
	return ""
}

// streamed reads B where it lies: either it is small enough to stay in cache,
// or C has too few rows to repay packing it.
func (m *model) streamed(b *kernel.Blocking) (declined string) {
	depth := min(m.K, m.chunk())
	small := float64(depth)*float64(m.N*m.B.Type.Size()) <= float64(m.machine.L1) && (!aliases(m.LDB, depth/2) || m.M <= fewRows)
	shortRows := m.N*m.B.Type.Size() <= shortRowBytes && m.M <= 2*streamedRows // a step of K has few tiles to share a panel
	switch {
	case m.B.Layout != kernel.ByRow && (!m.portable() || m.B.Layout == kernel.Panels):
		return "the rows of B are not contiguous"
	case m.group > 1 || m.portable() && m.B.Type != m.arith.B:
		return "B must be packed to be multiplied"
	case !small && m.M > fewRows && (m.M > streamedRows && !shortRows || aliases(m.LDB, shortDepth)):
		return "enough rows share B to repay packing it"
	}

	m.start(kernel.Streamed, b)
	if !small {
		b.KC = min(b.KC, m.streamedDepth())
	}
	m.packAIf(m.convertsA() || m.crowdsA(min(b.KC, m.K)), b)
	if b.PackA {
		b.KC = max(b.KC, shortDepth) // a whole tile of the copy
	}
	m.fromL2 = !small
	m.chooseTile(b, 1)
	b.Kernel.RowsFirst = small
	m.prefetchStreams(b, small)
	b.MC, b.NC = m.M, m.N
	m.bound(b)
	return ""
}

// streamedDepth returns how many rows of a large B to read side by side: a power of two.
func (m *model) streamedDepth() int {
	if m.M <= 2 && m.N*m.B.Type.Size() > aliasBytes/2 {
		return vectorDepth
	}
	return min(shortDepth, linesInL1(m.LDB))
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
	case rowBytes <= shortRowBytes: // the rows are over before they can be followed
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, b.KC*m.LDB
	default:
		k.Prefetch, b.AheadB = k.Prefetch|kernel.NextB, max(streamAhead, b.Cols*m.B.Type.Size())
	}
}

// blocked packs a block of B into panels that stay in L2, and passes the rows
// of A over it. A tile's rows of A stay in L1, so A is packed only if it must be.
func (m *model) blocked(b *kernel.Blocking) {
	m.start(kernel.Blocked, b)
	m.fromL2 = true
	crowded := aliases(m.LDA, min(m.M, setWays)) && m.N > wideVectors*m.lanes
	m.packAIf(m.convertsA() || m.A.Layout == kernel.ByColumn || crowded, b)
	k := &b.Kernel
	if b.PackB = m.B.Layout != kernel.Panels; b.PackB {
		m.chooseTile(b, 1)
		k.B.Type, k.B.Layout, k.Panel = m.arith.B, kernel.Panels, int16(b.Cols)
		b.FillB = m.B.Layout == kernel.ByRow && m.group == 1 && !m.portable() && b.Rows <= min(m.M, maxPrefetchRows)
		b.AheadB = b.Cols * m.B.Type.Size()
	} else {
		k.Panel = int16(Panel(&m.machine.Target))
		m.chooseTile(b, ceilDiv(int(k.Panel), m.lanes))
	}
	k.RowsFirst = true
	if !m.Turned {
		k.Prefetch = kernel.TileOfC
	}
	b.MC, b.NC = m.M, m.packedCols(b)
	m.bound(b)
}

// FewRows is the M beyond which a B that is packed for any M has one tile for all.
const FewRows = 2 * maxRows

// Panel returns the columns in a panel of a B that is packed for any M: two
// vectors, and at least a cache line. A wider tile reads several panels.
func Panel(t *kernel.Target) int {
	if t.Level == kernel.Portable {
		return portable.Panel
	}
	return max(2*t.VectorBytes, kernel.CacheLine) / kernel.F32.Size()
}

func (m *model) packAIf(pack bool, b *kernel.Blocking) {
	if b.PackA = pack; pack {
		b.Kernel.A.Type, b.Kernel.A.Layout = m.arith.A, kernel.ByRow
	}
}

// packedCols returns how many columns of B to hold in L2.
func (m *model) packedCols(b *kernel.Blocking) int {
	column := max(1, min(b.KC, m.K)) * b.Kernel.B.Type.Size()
	return max(b.Cols, int(float64(m.machine.L2)*l2Share)/column)
}

// bound shrinks the blocks until the workspace and the length of a call are
// within their limits, and makes them whole numbers of tiles.
func (m *model) bound(b *kernel.Blocking) {
	depth, accSize := max(1, min(b.KC, m.K)), m.arith.Acc.Size()
	workspace := min(int(float64(m.machine.L3)*l3Share), maxWorkspace)
	if b.KC < min(b.Chunk, m.K) {
		workspace = m.machine.L2 / 4 // carried sums are visited all the time
	}
	if b.PackA {
		b.MB = even(m.M, workspace/(depth*m.arith.A.Size()), b.Rows)
	}
	if b.Indirect || m.Epilogue.HasZeroPoints() || b.KC < min(b.Chunk, m.K) {
		b.MB = even(m.M, min(b.MB, workspace/(accSize*min(b.NC, m.N, 16*b.Cols))), b.Rows)
		b.NB = even(m.N, workspace/(accSize*b.MB), b.Cols)
	}

	// Tiles in one call. The inner loop gets its full length first.
	tile := float64(b.Rows*b.Cols) * b.Cycles / (float64(m.M) * float64(m.N)) * float64(depth) / float64(max(m.K, 1))
	tiles := max(1, int(m.callCycles()/2/max(tile, 1)))
	if b.Kernel.RowsFirst {
		b.NC = even(min(b.NB, m.N), min(b.NC, tiles*b.Cols), b.Cols)
		b.MC = multiple(tiles*b.Cols/b.NC*b.Rows, b.Rows)
	} else {
		b.MC = even(min(b.MB, m.M), min(b.MC+b.Rows-1, tiles*b.Rows), b.Rows)
		b.NC = multiple(min(b.NC+b.Cols-1, tiles*b.Rows/b.MC*b.Cols), b.Cols)
	}
	if m.K <= bakedDepth && !m.portable() && max(m.LDA, m.LDB, m.LDC) < maxBakedBytes/bakedDepth {
		b.BakedUnroll = m.bakedUnroll(b)
	}
}
