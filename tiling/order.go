package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// This file fixes the order of summation. Nothing in it may depend on the
// caches, the tier or the threads, and a change to it changes results' last bits.

const (
	// Elements of K in a chunk of the Outer form. A few rows of A that long stay
	// in any L1. Reproducible results depend on the first two.
	chunk32, chunk64, chunkInteger = 512, 256, 1024

	// A chunk of the Dot form is dotChunkBytes of a row, or longDotChunkBytes if
	// the smaller operand has at most longDotRows, so that it stays in cache.
	dotChunkBytes, longDotChunkBytes, longDotRows = 4 << 10, 16 << 10, 2

	// The Dot form needs one side of C to be at most maxDotSide. It pays
	// sumLanesCost multiplies for each element of C, where the Outer form pays
	// transposeCost for each vector of a transposed B.
	maxDotSide, sumLanesCost, transposeCost = 48, 4, 5

	// K is split into at most maxSegments of at least minSegment, when C has at
	// most maxSplitElements and so offers threads little else to divide.
	maxSegments, minSegment, maxSplitElements = 64, 4096, 1024
)

// prefersDot compares the two forms by the multiplies that they would spend.
func (m *model) prefersDot() bool {
	if m.portable() || m.Reproducible || m.K == 0 || m.B.Layout == kernel.Panels || min(m.M, m.N) > maxDotSide {
		return false
	}
	if m.A.Layout != kernel.ByRow {
		return false
	}
	rows, cols, depth := float64(m.M), float64(m.N), float64(ceilDiv(m.K, m.group))
	parts := float64(m.arith.Acc.Parts())
	vectors := float64(ceilDiv(m.N, m.lanes))
	outer := rows * vectors * depth * parts
	dot := rows * cols * parts * float64(ceilDiv(m.K, m.lanes*m.group)+sumLanesCost*ceilDiv(m.K, m.dotChunk()))
	if m.B.Layout == kernel.ByColumn {
		outer += vectors * depth * transposeCost
	} else {
		dot += vectors*depth*transposeCost + packCallCost
	}
	return dot < outer
}

// packCallCost keeps tiny products, which one kernel would serve, from the Dot
// form where that needs B packed first.
const packCallCost = 400

func (m *model) dotChunk() int {
	if min(m.M, m.N) <= longDotRows {
		return longDotChunkBytes / m.arith.A.Size()
	}
	return dotChunkBytes / m.arith.A.Size()
}

func (m *model) chunk() int {
	switch {
	case m.form == kernel.Dot:
		return m.dotChunk()
	case m.arith.Acc == kernel.I32:
		return chunkInteger
	case m.arith.Acc == kernel.F32:
		return chunk32
	}
	return chunk64
}

// ways returns how many vectors take turns to sum one element in the Dot form:
// more than one only where C is too small to keep the multipliers busy.
func (m *model) ways() int {
	const maxWays = 4
	if m.M > 2 || m.N > 2 || m.K < chains*m.lanes*m.group {
		return 1
	}
	return max(1, maxWays/(m.M*m.N*m.arith.Acc.Parts()))
}

// segment returns the elements of K that are summed apart from the others.
func (m *model) segment(chunk int) int {
	if m.Reproducible || m.B.Layout == kernel.Panels || m.Epilogue.HasZeroPoints() || m.K < 2*minSegment || m.M > maxSplitElements/m.N {
		return m.K
	}
	return ceilDiv(max(minSegment, ceilDiv(m.K, maxSegments)), chunk) * chunk
}
