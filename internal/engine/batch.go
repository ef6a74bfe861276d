package engine

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/workers"
	"github.com/jitgemm/jitgemm/tiling"
)

// Batch is Count products of one problem, at least 1, whose Cs share no element.
// An epilogue's vectors serve them all, and its matrices lie as the Cs do.
type Batch struct {
	Count int
	// A, B and C point to the first product's matrices, or if Listed, to arrays of Slice.
	A, B, C unsafe.Pointer
	Listed  bool
	// StepA, StepB and StepC are the bytes from each product's matrices to the next's.
	StepA, StepB, StepC int
}

// Swap makes A and B change places.
func (b *Batch) Swap() { b.A, b.B, b.StepA, b.StepB = b.B, b.A, b.StepB, b.StepA }

// ListedBatch returns the products of three lists of one length.
func ListedBatch(as, bs, cs []Slice) Batch {
	return Batch{Count: len(cs), A: unsafe.Pointer(&as[0]), B: unsafe.Pointer(&bs[0]), C: unsafe.Pointer(&cs[0]), Listed: true}
}

// Slice has the layout of a slice of any type.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// List returns a list of slices without their type.
func List[T any](list [][]T) []Slice {
	return unsafe.Slice((*Slice)(unsafe.Pointer(unsafe.SliceData(list))), len(list))
}

func listed(list unsafe.Pointer, i int) unsafe.Pointer {
	return (*Slice)(unsafe.Add(list, i*int(unsafe.Sizeof(Slice{})))).Data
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

// RunBatch is to a batch what Run is to one product: r gets its own kernels once
// they would have paid for themselves, which a long batch does at once.
func RunBatch(r Request, threads int, batch *Batch, args *kernel.Args) (err error) {
	if !batch.Listed && batch.Count > 1 {
		r.Batch = kernel.Strided
	}
	s := exact(&r)
	if s == nil {
		var passing Schedule
		shared := r
		shared.Shared = true
		passing.plan(&shared)
		loss := planCost + float64(batch.Count)*(loopCost+passing.Cycles*lossPerCycle)
		if loss >= generateCost || heat.add(r.hash(), int(loss), generateCost) {
			s, err = Prepare(&r)
		} else {
			s, err = &passing, passing.build(&shared)
		}
	}
	if err == nil {
		s.runBatch(threads, batch, args)
	}
	return err
}

// GemmBatch is Gemm for a listed batch. The views describe each of its products.
func (r *Routine) GemmBatch(m, n, k int, alpha complex128, a, b View, beta complex128, c View, batch Batch) {
	var q Request
	var args kernel.Args
	if r.describe(&q, &args, m, n, k, alpha, &a, &b, beta, &c) {
		batch.Swap()
	}
	r.Fail(RunBatch(q, r.threads, &batch, &args))
}

func (s *Schedule) runBatch(threads int, batch *Batch, args *kernel.Args) {
	if !batch.Listed && batch.StepB == 0 && batch.Count > 1 && s.BatchCols > 0 {
		s.runOnOneB(threads, batch, args)
	} else {
		s.shareBatch(threads, batch, args)
	}
}

// runOnOneB packs B once for the whole batch, BatchCols at a time. The
// kernels cannot tell those panels from the ones that each product would pack.
func (s *Schedule) runOnOneB(threads int, batch *Batch, args *kernel.Args) {
	packed, part, partArgs, cols := *s, *batch, *args, s.BatchCols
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
		packed.shareBatch(threads, &part, &partArgs)
	}
}

// shareBatch gives whole products to the threads that are free, unless they are few and large.
func (s *Schedule) shareBatch(threads int, batch *Batch, args *kernel.Args) {
	split := tiling.Batch(&s.Problem, s.Machine, &s.Blocking, batch.Count, limit(threads, math.MaxInt))
	if split.Threads == 1 || !s.runBatchTasks(split.Threads, batch, args) {
		s.runItems(threads, batch, args, 0, batch.Count, split.PerCall)
	}
}

// runBatchTasks reports whether the threads that are free took the batch.
func (s *Schedule) runBatchTasks(threads int, batch *Batch, args *kernel.Args) bool {
	team := workers.Recruit(threads)
	defer team.Dismiss()
	split := tiling.Batch(&s.Problem, s.Machine, &s.Blocking, batch.Count, team.Size())
	if split.PerTask == 0 {
		return false
	}
	j := batchJob{schedule: *s, batch: *batch, split: split}
	j.operands.take(args)
	share(team, &batchJobs, &j, ceilDiv(batch.Count, split.PerTask))
	return true
}

// batchJob is a batch cut into tasks. Like job, it holds copies.
type batchJob struct {
	schedule Schedule
	batch    Batch
	operands operands
	split    kernel.BatchSplit
}

var batchJobs sync.Pool

// Do computes one task.
func (j *batchJob) Do(task int) {
	args, first := kernel.Args{Alpha: j.operands.alpha, Beta: j.operands.beta, Operands: &j.operands.steps}, task*j.split.PerTask
	j.schedule.runItems(1, &j.batch, &args, first, first+min(j.split.PerTask, j.batch.Count-first), j.split.PerCall)
}

// runItems computes the products from first up to last.
func (s *Schedule) runItems(threads int, batch *Batch, args *kernel.Args, first, last, perCall int) {
	if batch.Listed {
		for i := first; i < last; i++ {
			s.Run(threads, listed(batch.A, i), listed(batch.B, i), listed(batch.C, i), args)
		}
		return
	}
	call := *args
	call.StepA, call.StepB, call.StepC = batch.StepA, batch.StepB, batch.StepC
	matrices := s.epilogueMatrices()
	if s.Kernel.Batch != kernel.Strided || matrices != 0 { // a kernel's loop moves only A, B and C
		perCall = 1
	}
	var steps [kernel.MaxSteps]kernel.Operand
	if matrices != 0 {
		steps, call.Operands = *args.Operands, &steps
	}
	for i := first; i < last; i += call.Count {
		for rest := matrices; rest != 0; rest &= rest - 1 {
			n := bits.TrailingZeros(rest)
			steps[n].Data = unsafe.Add(args.Operands[n].Data, i*batch.StepC)
		}
		call.Count = min(perCall, last-i)
		s.Run(threads, unsafe.Add(batch.A, i*batch.StepA), unsafe.Add(batch.B, i*batch.StepB), unsafe.Add(batch.C, i*batch.StepC), &call)
	}
}

// epilogueMatrices has a bit for each step whose operand is a matrix.
func (s *Schedule) epilogueMatrices() (set uint) {
	for n, step := range s.Epilogue[:s.Epilogue.Len()] {
		if step.Axis == kernel.PerElement {
			set |= 1 << n
		}
	}
	return set
}
