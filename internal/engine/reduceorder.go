package engine

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// This file fixes the order of summation of a reduce. Like tiling/order.go, it
// may read only the problem.

const (
	// A group's A and B take at most groupBytes, so that they stay in any L1
	// while the tiles of C pass, and it does at most groupTerms multiply-adds.
	groupBytes, groupTerms = 24 << 10, 1 << 18

	// A list is split into at most maxSegments of at least segmentTerms
	// multiply-adds, when C takes at most maxSegmentBytes.
	maxSegments, segmentTerms, maxSegmentBytes = 64, 1 << 21, 32 << 10
	// itemTerms is the multiply-adds that take as long as starting on a product.
	itemTerms = 256

	// reduceBlock is the side of the blocks in which a C that is narrower than
	// its sums is reduced.
	reduceBlock = 384
)

// reduceCaches stands in for the host's when a group is offered to the Direct
// strategy, whose answer decides the order of summation. Any group fits.
func reduceCaches() kernel.Caches { return kernel.Caches{L1: 32 << 10, L2: 1 << 20, L3: 8 << 20} }

// reduceGroup returns how many products of a reduce to sum in one chain.
func reduceGroup(p *kernel.Problem) int {
	if p.Reproducible { // not every level or layout can chain
		return 1
	}
	bytes := float64(p.K) * (float64(p.M)*float64(p.A.Type.Size()) + float64(p.N)*float64(p.B.Type.Size()))
	return int(max(min(groupBytes/bytes, groupTerms/reduceTerms(p)), 1))
}

// reduceSegment returns the fewest products of a reduce that are summed apart
// from the others, or math.MaxInt if a list is never split.
func reduceSegment(p *kernel.Problem) int {
	if p.Reproducible || p.M > maxSegmentBytes/p.Accumulator().Size()/p.N {
		return math.MaxInt
	}
	return int(math.Ceil(segmentTerms / reduceTerms(p)))
}

// reduceSegments returns how many segments a list has, given reduceSegment.
func reduceSegments(count, segment int) int { return min(max(count/segment, 1), maxSegments) }

func reduceTerms(p *kernel.Problem) float64 {
	return float64(p.M)*float64(p.N)*float64(p.K) + itemTerms
}
