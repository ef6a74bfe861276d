package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// tileCost estimates the half cycles that a tile takes over so many steps.
func (m *model) tileCost(rows, units, steps int) int {
	return m.sumsCost(rows*units, rows, units, steps)
}

func (m *model) sumsCost(sums, rows, units, steps int) int {
	loads, chains := rows+units, m.chains()
	if m.form == kernel.Dot && min(rows, units) > 1 {
		loads += loads * dotLoadEighths / 8
	}
	// The end of a tile with too few sums overlaps the start of the next.
	cost := max(max(sums, loads)*steps, chains*(steps-overlapSteps))
	if m.inPlace && m.M > 2 && !m.stripStays(units) { // a row or two read each strip just once
		perLine := lineCost
		if fit := linesInL1(m.LDB); m.K > fit {
			perLine = max(perLine, oneSetLineCost*setWays/fit)
		}
		cost = max(cost, perLine*m.stripLines(units)*steps)
		loads += l2Loads * units
	}
	if units == 1 {
		loads *= 2 // with a load for every multiply, nothing hides them
	}
	if m.fromL2 {
		loads += l2Loads * units
	}
	cost += max(chains*3/2-sums, 0)*steps/slackShare + min(bubblePerSum*max(sums-chains, 0), maxBubble)
	if m.inPlace { // all is in cache, where vectors cost more than broadcasts
		return cost + loads*steps/loadShare + tileOverhead + units/2
	}
	if m.fromL2 { // B costs more than C does
		return cost + ceilDiv(loads*steps, loadShare) + tileOverhead
	}
	return cost + loads*steps/loadShare + tileOverhead + rows/2 // C may not be, and likes long rows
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

// cycles estimates one thread's time: the longer of the arithmetic and of
// reading each operand once from a distant cache.
func (m *model) cycles() float64 {
	rows, cols, depth := float64(m.M), float64(m.N), float64(m.K)
	if m.form == kernel.Dot {
		cols /= float64(m.lanes)
	} else {
		cols = float64(ceilDiv(m.N, m.lanes))
	}
	multiplies := rows * cols * depth * float64(m.arith.Acc.Parts()) / float64(m.group)
	if m.portable() {
		multiplies *= portableSlowdown
	}
	return max(multiplies/multipliesPerCycle+m.epilogueCycles(), m.traffic()/bytesPerCycle)
}

// traffic is bytes, and what short lines that lie apart cost beyond their own.
func (m *model) traffic() float64 {
	fetch := func(x kernel.Matrix, lines, length, stride int) float64 {
		if x.Layout != kernel.ByRow {
			lines, length = length, lines
		}
		return float64(lines) * max(float64(length)*float64(x.Type.Size()), float64(min(stride, lonelyBytes)))
	}
	return fetch(m.A, m.M, m.K, m.LDA) + fetch(m.B, m.K, m.N, m.LDB) + fetch(m.Output(), m.M, m.N, m.LDC)
}

// bytes returns the size of the three operands.
func (m *model) bytes() float64 {
	rows, cols, depth := float64(m.M), float64(m.N), float64(m.K)
	return rows*depth*float64(m.A.Type.Size()) + depth*cols*float64(m.B.Type.Size()) + rows*cols*float64(m.C.Size())
}

// cached reports whether the operands are about small enough to stay in L2.
func (m *model) cached() bool { return m.bytes() <= float64(m.machine.L2)*cachedShare }

// fromMemory reports whether they are too large to stay even in L3.
func (m *model) fromMemory() bool { return m.bytes() > float64(m.machine.L3)*memoryShare }

// epilogueCycles estimates what the epilogue costs over the whole of C. With a
// short K it is most of the work, so it must count towards the length of a call.
func (m *model) epilogueCycles() float64 {
	cycles := 0
	for _, step := range m.Epilogue[:m.Epilogue.Len()] {
		switch {
		case step.Action > kernel.ReLU:
			cycles += activationCycles
		case step.Action == kernel.Over:
			cycles += requantizeCycles
		default:
			cycles++
		}
	}
	return float64(cycles) * float64(m.M) * float64(ceilDiv(m.N, m.lanes))
}
