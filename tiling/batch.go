package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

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

// FitBatch returns, for count products that have a blocking, the most that one
// call into generated code may take, and the most threads that have enough to do.
func FitBatch(p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking, count int) (perCall, threads int) {
	m := model{Problem: p, machine: machine}
	cycles := b.Cycles + itemCycles
	if b.Strategy == kernel.Scale {
		cycles += float64(p.M) * float64(p.N*p.C.Size()) / bytesPerCycle
	}
	return int(max(m.callCycles()/2/cycles, 1)), m.threadsFor(cycles * float64(count))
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
