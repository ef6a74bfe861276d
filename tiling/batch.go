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

// Batch divides count products that have a blocking among at most so many threads.
func Batch(p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking, count, threads int) kernel.BatchSplit {
	m := model{Problem: p, machine: machine}
	cycles := b.Cycles + itemCycles
	if b.Strategy == kernel.Scale {
		cycles += float64(p.M) * float64(p.N*p.C.Size()) / bytesPerCycle
	}
	threads = min(threads, m.threadsFor(cycles*float64(count)))
	s := kernel.BatchSplit{Threads: threads, PerCall: int(max(m.callCycles()/2/cycles, 1))}
	if threads > 1 && float64(ceilDiv(count, threads)) <= teamLoss*float64(count)/float64(min(threads, b.MaxThreads)) {
		s.PerTask = ceilDiv(count, threads*tasksPerThread)
	}
	return s
}
