package engine

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/workers"
	"github.com/jitgemm/jitgemm/tiling"
)

// Batch is products of one problem, whose Cs share no element.
type Batch struct {
	// A, B and C point to the first product's matrices, or if Listed, to arrays of Slice.
	A, B, C unsafe.Pointer
	Listed  bool
	// Loops nest from the innermost, up to the first whose Count is 0. A listed
	// batch has one, with no steps.
	Loops [MaxLoops]Loop
}

// MaxLoops is the most loops around a product.
const MaxLoops = 4

// Loop is Count products, and the bytes from each one's matrices to the next's.
type Loop struct {
	Count   int
	A, B, C int
}

// Slice has the layout of a slice of any type.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

func listed(list unsafe.Pointer, i int) unsafe.Pointer {
	return (*Slice)(unsafe.Add(list, i*int(unsafe.Sizeof(Slice{})))).Data
}

// count returns the number of products, and whether they all have one B.
func (b *Batch) count() (n int, oneB bool) {
	n, oneB = 1, !b.Listed
	for i := 0; i < MaxLoops && b.Loops[i].Count > 0; i++ {
		n, oneB = n*b.Loops[i].Count, oneB && b.Loops[i].B == 0
	}
	return n, oneB
}

// Batches holds a plan's schedules for batches, which are made on first use.
// Calls that race to make one make equal ones, so either may stay.
type Batches struct {
	strided   atomic.Pointer[Schedule]
	reduction atomic.Pointer[reduction]
}

// Run computes a batch of s's products, each with the bits that s.Run gives.
func (p *Batches) Run(s *Schedule, threads int, batch *Batch, args *kernel.Args) (err error) {
	if s.Strategy == kernel.Direct && !batch.Listed {
		strided := p.strided.Load()
		if strided == nil {
			r := s.Request
			r.Batch = kernel.Strided
			if strided, err = Prepare(&r); err != nil {
				return err
			}
			p.strided.Store(strided)
		}
		s = strided
	}
	s.runBatch(threads, batch, args)
	return nil
}

func (s *Schedule) runBatch(threads int, batch *Batch, args *kernel.Args) {
	if s.M == 0 || s.N == 0 {
		return
	}
	count, oneB := batch.count()
	if oneB && count > 1 {
		if cols := tiling.SharedColumns(&s.Problem, s.Machine, &s.Blocking); cols > 0 {
			s.runOnOneB(threads, batch, args, count, cols)
			return
		}
	}
	s.shareBatch(threads, batch, args, count)
}

// runOnOneB packs B once for the whole batch, so many columns at a time. The
// kernels cannot tell those panels from the ones that each product would pack.
func (s *Schedule) runOnOneB(threads int, batch *Batch, args *kernel.Args, count, cols int) {
	packed, part, partArgs := *s, *batch, *args
	packed.PackB, packed.B, packed.LDB = false, s.Kernel.B, s.padded(s.K)*s.Kernel.B.Type.Size()
	w, panels := borrow(cols * packed.LDB)
	defer w.release()
	var steps [kernel.MaxSteps]kernel.Operand
	part.B, partArgs.Operands = panels, &steps
	for j := 0; j < s.N; j += cols {
		packed.N, part.C = min(cols, s.N-j), unsafe.Add(batch.C, j*s.C.Size())
		from := kernel.Operand{Data: batch.B, Stride: s.LDB}.At(s.B, 0, j, 0)
		s.packB.run(kernel.Operand{Data: panels, Stride: packed.LDB}, from, s.K, packed.N)
		s.Epilogue.Move(&steps, args.Operands, 0, j)
		packed.shareBatch(threads, &part, &partArgs, count)
	}
}

// shareBatch gives whole products to the threads that are free, unless they are few and large.
func (s *Schedule) shareBatch(threads int, batch *Batch, args *kernel.Args, count int) {
	fit := tiling.FitBatch(&s.Problem, s.Machine, &s.Blocking, count)
	if threads != 1 && fit.MaxThreads > 1 && count > 1 {
		team := recruitUpTo(threads, fit.MaxThreads)
		if perTask := tiling.SplitBatch(&s.Blocking, count, team.Size()); perTask > 0 && team.Size() > 1 {
			defer team.Dismiss()
			j := batchJobs.Get().(*batchJob)
			*j = batchJob{schedule: *s, batch: *batch, count: count, perTask: perTask, perCall: fit.PerCall}
			j.args = kernel.Args{Alpha: args.Alpha, Beta: args.Beta, Operands: &j.steps}
			if args.Operands != nil {
				j.steps = *args.Operands
			}
			team.Run(j, ceilDiv(count, perTask))
			*j = batchJob{}
			batchJobs.Put(j)
			return
		}
		team.Dismiss()
	}
	s.runItems(threads, batch, args, 0, count, fit.PerCall)
}

func recruitUpTo(threads, useful int) workers.Team {
	if threads == 0 || threads > useful {
		threads = useful
	}
	return workers.Recruit(threads)
}

// batchJob is a batch cut into tasks. Like job, it holds copies.
type batchJob struct {
	schedule                Schedule
	batch                   Batch
	args                    kernel.Args
	steps                   [kernel.MaxSteps]kernel.Operand
	count, perTask, perCall int
}

var batchJobs = sync.Pool{New: func() any { return new(batchJob) }}

// Do computes one task.
func (j *batchJob) Do(task int) {
	first := task * j.perTask
	j.schedule.runItems(1, &j.batch, &j.args, first, first+min(j.perTask, j.count-first), j.perCall)
}

// runItems computes the products from first up to last.
func (s *Schedule) runItems(threads int, batch *Batch, args *kernel.Args, first, last, perCall int) {
	if batch.Listed {
		for i := first; i < last; i++ {
			s.Run(threads, listed(batch.A, i), listed(batch.B, i), listed(batch.C, i), args)
		}
		return
	}
	if s.Kernel.Batch != kernel.Strided {
		perCall = 1
	}
	inner, call := batch.Loops[0], *args
	call.StepA, call.StepB, call.StepC = inner.A, inner.B, inner.C
	for i := first; i < last; i += call.Count {
		var a, b, c int
		for level, rest := 0, i; rest > 0; level++ {
			loop := &batch.Loops[level]
			n := rest % loop.Count
			a, b, c, rest = a+n*loop.A, b+n*loop.B, c+n*loop.C, rest/loop.Count
		}
		call.Count = min(perCall, last-i, inner.Count-i%inner.Count)
		s.Run(threads, unsafe.Add(batch.A, a), unsafe.Add(batch.B, b), unsafe.Add(batch.C, c), &call)
	}
}
