package tiling

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
)

// A tile is measured here in rows by units. A unit is what takes one register
// in each row: a vector of columns, or in the Dot form a single column.

// unit returns the columns in a unit.
func (m *model) unit() int {
	if m.form == kernel.Dot {
		return 1
	}
	return m.lanes
}

// height returns the most rows that the registers allow a tile of the given
// units, or 0. It mirrors how the generator assigns them.
func (m *model) height(units int, b *kernel.Blocking) int {
	a, tallest := b.Kernel.A.Layout, maxRows
	if a == kernel.ByRow && !b.PackA {
		tallest = min(tallest, linesInL1(m.LDA))
	}
	free, ghost, parts := m.machine.Vectors, 0, m.arith.Acc.Parts()
	if m.arith.Scratch {
		free--
	}
	if m.arith.Flips(m.A.Type) {
		free, ghost = free-1, 1
	}
	perRow := units
	if m.form == kernel.Dot {
		perRow *= parts * m.ways()
	} else if parts == 2 {
		free-- // the signs that multiply by i
	}

	for rows := min(tallest, (m.machine.Vectors-finishVectors)/perRow-ghost); rows > 0; rows-- {
		operands := min(rows, units) + 1 // one side is held, and the other passes through
		switch {
		case m.form == kernel.Dot && parts == 2:
			operands = rows + 1
		case m.form == kernel.Outer && m.machine.ByLane && a == kernel.ByRow:
			operands = rows + min(units, 2)
		case m.form == kernel.Outer && m.machine.ByLane:
			operands = ceilDiv(rows, m.lanes) + min(units, 2)
		}
		if m.Turned && rows*units+m.turnVectors(rows) > m.machine.Vectors {
			continue
		}
		// In the Dot form both operands have a pointer for every few lines.
		if (rows+ghost)*perRow+operands <= free && (m.form != kernel.Dot || rows+units <= maxRows-3) {
			return rows
		}
	}
	return 0
}

// turnVectors returns the registers that transposing a tile's sums needs beyond
// theirs: to fill the square within blocks, to spread it across them, and to finish.
func (m *model) turnVectors(rows int) int {
	perBlock := minVectorBytes / m.C.Size()
	return (perBlock-rows%perBlock)%perBlock + max(0, m.width/minVectorBytes-ceilDiv(rows, perBlock)) + 2
}

// tileCost estimates the half cycles that a tile takes over so many steps.
func (m *model) tileCost(rows, units, steps int) int {
	return m.sumsCost(rows*units, rows, units, steps)
}

func (m *model) sumsCost(sums, rows, units, steps int) int {
	loads, chains := rows+units, m.chains()
	if m.form == kernel.Dot && min(rows, units) > 1 {
		loads += loads * 5 / 8 // whole vectors, many of them from L2
	}
	// The end of a tile with too few sums overlaps the start of the next.
	cost := max(max(sums, loads)*steps, chains*(steps-overlapSteps))
	if m.inPlace && !m.stripStays(units) {
		perLine := lineCost
		if fit := linesInL1(m.LDB); m.K > fit {
			perLine = max(perLine, oneSetLineCost*setWays/fit)
		}
		cost = max(cost, perLine*m.stripLines(units)*steps)
		loads += 3 * units
	}
	if units == 1 {
		loads *= 2 // with a load for every multiply, nothing hides them
	}
	if m.fromL2 {
		loads += 3 * units
	}
	return cost + loads*steps/loadShare + min(bubblePerSum*max(sums-chains, 0), maxBubble) + tileOverhead + rows/2
}

// chains returns how many independent sums keep the multipliers busy: two pipes
// four cycles deep, or four pipes on the widest cores that have 32 registers.
func (m *model) chains() int { return m.machine.Vectors / 2 }

// steps returns the steps of K that a tile takes at one go.
func (m *model) steps() int {
	depth := m.group
	if m.form == kernel.Dot {
		depth *= m.lanes
	}
	return max(1, ceilDiv(min(m.K, m.chunk()), depth)) * m.arith.Acc.Parts()
}

// chooseTile picks the one tile that, with the smaller ones at the bottom and
// right edges, covers C the fastest. Its units are a multiple of stride.
func (m *model) chooseTile(b *kernel.Blocking, stride int) {
	if m.portable() {
		b.Rows, b.Cols = portable.Rows, portable.Panel
		return
	}
	if m.Passing && b.Cycles < passingCycles && m.chooseCommonTile(b) {
		return
	}
	// A few hundred rows and columns decide as well as all of them, and cannot overflow.
	const enough = 720
	rows, units, steps := min(m.M, enough), min(ceilDiv(m.N, m.unit()), enough), m.steps()
	if m.B.Layout == kernel.Panels && rows > FewRows {
		rows = enough
	}
	best := math.MaxInt
	for u := stride; u < units+stride; u += stride {
		limit := m.height(u, b)
		if limit == 0 || limit < min(rows, 3) && u > stride {
			break
		}
		for _, tallest := range [...]int{limit, ceilDiv(m.chains(), u)} {
			if tallest > limit {
				continue
			}
			r := ceilDiv(rows, ceilDiv(rows, tallest))
			column := func(u int) int {
				cost := rows / r * m.tileCost(r, u, steps)
				if rest := rows % r; rest > 0 {
					cost += m.tileCost(rest, u, steps)
				}
				return cost
			}
			cost := units / u * column(u)
			if rest := units % u; rest > 0 {
				cost += column(rest)
			}
			if cost < best {
				best, b.Rows, b.Cols = cost, r, u*m.unit()
			}
		}
	}
}

// chooseCommonTile picks the tile that just fills the pipes, if the registers allow it.
func (m *model) chooseCommonTile(b *kernel.Blocking) bool {
	units := m.machine.Vectors / 8
	if m.form == kernel.Dot {
		units *= 2
	}
	b.Rows, b.Cols = m.chains()/units, units*m.unit()
	return m.height(units, b) >= b.Rows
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

// bakedUnroll returns the unrolling for a kernel that has K baked in.
func (m *model) bakedUnroll(b *kernel.Blocking) uint8 {
	steps := m.steps()
	if b.Kernel.Ways > 1 || steps*b.Rows*ceilDiv(b.Cols, m.unit()) > straightMultiplies {
		return b.Kernel.Unroll
	}
	return uint8(steps)
}
