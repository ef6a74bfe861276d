package tiling

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

const (
	// itemCycles is what a product of a batch costs beyond the model's estimate:
	// its loop, and the parts of three cache lines that it does not use.
	itemCycles = 16
	// teamLoss is how much longer threads take when they share each product than
	// when each has its own, since they pack twice and wait for each other.
	teamLoss = 1.15
	// tasksPerThread lets the others make up for a thread that starts late.
	tasksPerThread = 8
)

// Batch is how the products of a batch are grouped.
type Batch struct {
	PerCall    int // the most in one call into generated code
	MaxThreads int // the most that have enough to do
}

// FitBatch groups count products that have a blocking.
func FitBatch(p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking, count int) Batch {
	m := model{Problem: p, machine: machine}
	cycles := b.Cycles + itemCycles
	if b.Strategy == kernel.Scale {
		cycles += float64(p.M) * float64(p.N*p.C.Size()) / bytesPerCycle
	}
	return Batch{
		PerCall:    int(max(m.callCycles()/2/cycles, 1)),
		MaxThreads: int(min(max(cycles*float64(count)/m.threadCycles(), 1), maxThreads)),
	}
}

// SplitBatch returns the products in each task of a batch, or 0 if the threads
// would do better to share each product in turn.
func SplitBatch(b *kernel.Blocking, count, threads int) int {
	if float64(ceilDiv(count, threads)) > teamLoss*float64(count)/float64(min(threads, b.MaxThreads)) {
		return 0
	}
	return ceilDiv(count, threads*tasksPerThread)
}

// SharedColumns returns how many columns of a B that a whole batch shares to pack
// at a time, or 0 if each product should see to B itself.
func SharedColumns(p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking) int {
	if b.Strategy != kernel.Blocked || !b.PackB || b.Turns() || b.Segment < p.K || p.K == 0 || p.Epilogue.HasZeroPoints() {
		return 0
	}
	workspace := min(int(float64(machine.L3)*l3Share), maxWorkspace)
	if fit := workspace / b.Kernel.B.Type.Size() / p.K; fit >= b.Cols {
		return even(p.N, fit, b.Cols)
	}
	return 0
}

// The rest of this file fixes the order of summation of a reduce, under the
// rules of order.go.
const (
	// A group's A and B take at most groupBytes, so that they stay in any L1
	// while the tiles of C pass, and it does at most groupTerms multiply-adds.
	groupBytes, groupTerms = 24 << 10, 1 << 18

	// A list is split into at most maxSegments of at least segmentTerms
	// multiply-adds, when C takes at most maxSegmentBytes.
	segmentTerms, maxSegmentBytes = 1 << 21, 32 << 10
	// itemTerms is the multiply-adds that take as long as starting on a product.
	itemTerms = 256

	// ReduceBlock is the side of the blocks in which a C that is narrower than
	// its sums is reduced.
	ReduceBlock = 384
)

// ReduceCaches stands in for the host's when a group is offered to the Direct
// strategy, whose answer decides the order of summation. Any group fits.
func ReduceCaches() kernel.Caches { return kernel.Caches{L1: 32 << 10, L2: 1 << 20, L3: 8 << 20} }

// ReduceGroup returns how many products of a reduce to sum in one chain.
func ReduceGroup(p *kernel.Problem) int {
	if p.Reproducible { // not every level or layout can chain
		return 1
	}
	bytes := float64(p.K) * (float64(p.M)*float64(p.A.Type.Size()) + float64(p.N)*float64(p.B.Type.Size()))
	return int(max(min(groupBytes/bytes, groupTerms/terms(p)), 1))
}

// ReduceSegment returns the fewest products of a reduce that are summed apart
// from the others, or math.MaxInt if a list is never split.
func ReduceSegment(p *kernel.Problem) int {
	if p.Reproducible || p.M > maxSegmentBytes/p.Accumulator().Size()/p.N {
		return math.MaxInt
	}
	return int(math.Ceil(segmentTerms / terms(p)))
}

// ReduceSegments returns how many segments a list has, given ReduceSegment.
func ReduceSegments(count, segment int) int { return min(max(count/segment, 1), maxSegments) }

func terms(p *kernel.Problem) float64 { return float64(p.M)*float64(p.N)*float64(p.K) + itemTerms }
