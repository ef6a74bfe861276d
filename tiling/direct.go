package tiling

import (
	"math"
	"slices"

	"github.com/jitgemm/jitgemm/internal/kernel"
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
	case m.Shared:
		return "the shape has not yet repaid its own kernel"
	case m.Epilogue.HasZeroPoints():
		return "the zero points need sums of the operands"
	case m.K > m.chunk():
		return "K is longer than one chunk"
	case m.cycles() > m.callCycles() || max(m.M, m.N) > math.MaxInt16:
		return "one call would run too long"
	case m.bytes() > directShare*float64(m.machine.L2):
		return "the operands do not stay in L2"
	case !m.bakeable():
		return "the strides are too long to bake in"
	case outer && (m.convertsA() || m.crowdsA(m.K)) || !outer && m.B.Layout != kernel.ByColumn:
		return "an operand must be packed first"
	case transposed && stageable < min(2, ceilDiv(m.N, m.lanes)):
		return "a transposed strip of B does not fit on the stack"
	case transposed && m.Batch == kernel.Reduce:
		return "each B of the sum must be transposed"
	case !outer || transposed || m.Batch == kernel.Reduce: // no other strategy does these better
	case stageable < 2 && m.M > oneTileRows && m.N > m.lanes && m.K*m.N*m.B.Type.Size() > m.machine.L1 && !m.stripStays(2):
		return "no strip of B that is two vectors wide stays in L1"
	case m.K <= bakedDepth && m.M >= setWays && linesInL1(m.LDC) <= 4*setWays && m.M*m.N*m.C.Size() > m.machine.L1:
		return "the rows of C crowd L1 if it is written strip by strip"
	case m.turns():
		return "Cᵀ fills the vectors better"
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

// chooseStrips cuts the whole of C into near-equal tiles at most widest units
// wide, so that no edge is left to a tile too small to run at speed.
func (m *model) chooseStrips(b *kernel.Blocking, widest int) (strips [3]kernel.Strip, cost int) {
	units, steps := ceilDiv(m.N, m.unit()), m.steps()
	for widest = min(widest, units, m.machine.Vectors); m.height(widest, b) == 0; {
		widest--
	}
	short := units*m.unit() - m.N // what the last vector lacks
	strip := func(units int, last bool) ([2]kernel.Run, int) {
		return cheapestCut(m.M, m.height(units, b), func(rows int, _ bool) int {
			if last && b.Kernel.Pairs(&m.machine.Target, rows, units*m.unit()-short) {
				return m.sumsCost(rows*units-rows/2, rows, units, steps) + rows/2*steps/pairShare
			}
			return m.tileCost(rows, units, steps)
		})
	}
	var costs [2][32]int // by whether it is the last, and by units
	cut, cost := cheapestCut(units, widest, func(units int, last bool) int {
		known := &costs[0][units]
		if last && short > 0 {
			known = &costs[1][units]
		}
		if *known == 0 {
			_, *known = strip(units, last)
		}
		return *known
	})
	for i, cols := range cut {
		if cols.Count > 0 {
			strips[i].Rows, _ = strip(int(cols.Size), false)
			strips[i].Cols = kernel.Run{Count: cols.Count, Size: cols.Size * int16(m.unit())}
		}
	}
	if short > 0 {
		strips[2].Rows, _ = strip(int(cut[1].Size), true)
		strips[2].Cols = kernel.Run{Count: 1, Size: strips[1].Cols.Size - int16(short)}
		strips[1].Cols.Count--
	}
	return strips, cost
}

// cheapestCut cuts n into near-equal parts of at most limit, at the least
// total cost. The last part is one of the second run.
func cheapestCut(n, limit int, cost func(size int, last bool) int) (best [2]kernel.Run, least int) {
	least = math.MaxInt
	for size, tried := min(n, limit), 0; size > 0; size-- {
		for _, parts := range [...]int{n / size, ceilDiv(n, size)} {
			if parts == tried || ceilDiv(n, parts) > limit {
				continue
			}
			runs := nearEqual(n, parts)
			total := cost(int(runs[1].Size), true)
			for i, run := range runs {
				if others := int(run.Count) - i; others > 0 {
					total += others * cost(int(run.Size), false)
				}
			}
			if tried = parts; total < least {
				best, least = runs, total
			}
		}
	}
	return best, least
}

// nearEqual cuts n into parts, none more than one longer than another.
func nearEqual(n, parts int) (runs [2]kernel.Run) {
	size, longer := n/parts, n%parts
	if longer > 0 {
		runs[0] = kernel.Run{Count: int16(longer), Size: int16(size + 1)}
	}
	runs[1] = kernel.Run{Count: int16(parts - longer), Size: int16(size)}
	return runs
}
