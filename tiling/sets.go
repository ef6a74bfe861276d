package tiling

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// L1 keeps only a few lines whose addresses agree in their low bits. This file
// tells when an operand's stride runs into that.

// linesInL1 returns how many lines, a stride apart, L1 can hold a piece of at once.
// They use few of its sets if a few strides come to a multiple of aliasBytes, or
// so nearly that they leave those sets only slowly: 1025 floats, or 341.
func linesInL1(stride int) int {
	if stride >= (aliasBytes-slowDrift)/fewSets {
		for sets := 1; sets <= fewSets; sets++ {
			if (sets*(stride%aliasBytes)+slowDrift)%aliasBytes <= 2*slowDrift {
				return sets * setWays
			}
		}
	}
	return alignedLinesInL1(stride)
}

// alignedLinesInL1 minds only a stride that is a multiple of a large power of two. That suits
// a transposed A, whose tiles take so little of each line that the remedies cost more (measured).
func alignedLinesInL1(stride int) int {
	if stride <= kernel.CacheLine {
		return math.MaxInt
	}
	return setWays * aliasBytes / min(max(stride&-stride, kernel.CacheLine), aliasBytes)
}

// aliases reports whether so many lines would crowd each other, or all else, out of L1.
func aliases(stride, lines int) bool { return lines > linesInL1(stride)/2 }

// aliasesA is aliases for the columns of a transposed A.
func (m *model) aliasesA(columns int) bool { return columns > alignedLinesInL1(m.LDA)/2 }

// crowdsA reports whether so many columns of a transposed A share so few sets of
// L1, and serve so many tiles, that packing them is quicker.
func (m *model) crowdsA(depth int) bool {
	fit := alignedLinesInL1(m.LDA)
	return m.A.Layout == kernel.ByColumn && depth > fit && m.M > setWays && m.N > min(fit/setWays, narrowVectors)*m.lanes
}

// stripLines returns how many cache lines a row of a strip of B touches, at most.
func (m *model) stripLines(units int) int {
	return ceilDiv(units*m.lanes*m.B.Type.Size()+kernel.CacheLine-min(m.LDB&-m.LDB, kernel.CacheLine), kernel.CacheLine)
}

// stripStays reports whether a strip of B, read in place, stays in L1 from one tile to the next.
func (m *model) stripStays(units int) bool {
	return min(m.K*m.stripLines(units)*kernel.CacheLine, m.K*m.LDB) <= m.machine.L1/2 && m.K <= linesInL1(m.LDB)/2
}

// strideOfA returns the stride to plan for. With a B that is packed for any M it
// is the dense one, so that no stride needs kernels of its own.
func (m *model) strideOfA() int {
	if m.B.Layout == kernel.Panels {
		return m.K * m.A.Type.Size()
	}
	return m.LDA
}

// dotLines returns how many lines of A and B a tile of the Dot form may read side
// by side: as many as the general registers reach, or fewer if they may share a set.
func (m *model) dotLines(b *kernel.Blocking) int {
	if min(m.M, m.N) == 1 && (b.Kernel.Spreads() || aliases(max(m.LDA, m.LDB), setWays)) {
		return setWays - 2
	}
	return maxRows - 3
}
