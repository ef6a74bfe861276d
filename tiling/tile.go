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
		tallest = min(tallest, linesInL1(m.strideOfA()))
	}
	if b.Kernel.Prefetch&kernel.LinesOfA != 0 {
		tallest = min(tallest, maxPrefetchRows)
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
		if (rows+ghost)*perRow+operands <= free && (m.form != kernel.Dot || rows+units <= m.dotLines(b)) {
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
	if m.B.Layout == kernel.Panels && rows > kernel.FewRows {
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

// bakedUnroll returns the unrolling for a kernel that has K baked in.
func (m *model) bakedUnroll(b *kernel.Blocking) uint8 {
	switch steps, sums := m.steps(), b.Rows*ceilDiv(b.Cols, m.unit()); {
	case b.Kernel.Ways > 1:
	case steps*sums <= straightMultiplies:
		return uint8(steps)
	case sums > m.chains() && !m.machine.ByLane:
		return largeTileUnroll
	}
	return b.Kernel.Unroll
}
