package engine

import (
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/workers"
	"github.com/jitgemm/jitgemm/tiling"
)

// job is a product cut into tasks. It holds copies, so that a schedule can stay on the stack.
type job struct {
	schedule Schedule
	operands operands
	split    kernel.Split
	segments unsafe.Pointer // the sums of each segment of K, if it is split
}

var jobs sync.Pool

// runTasks shares the product among the threads that are free.
func (s *Schedule) runTasks(threads int, o *operands) {
	team := workers.Recruit(limit(threads, s.MaxThreads))
	defer team.Dismiss()
	segments := s.segments()
	if team.Size() == 1 && segments == 1 {
		s.runTask(o, box{m: s.M, n: s.N, depth: s.K}, kernel.Operand{})
		return
	}

	j := job{schedule: *s, operands: *o, split: tiling.Split(&s.Blocking, s.M, s.N, segments, team.Size())}
	if segments > 1 {
		var w *workspace
		w, j.segments = borrow(segments * s.segmentBytes())
		defer w.release()
	}
	share(team, &jobs, &j, segments*j.split.Down*j.split.Across)
	if segments > 1 {
		j.joinSegments()
	}
}

func (s *Schedule) segments() int {
	if s.Segment >= s.K {
		return 1
	}
	return ceilDiv(s.K, s.Segment)
}

func (s *Schedule) segmentBytes() int {
	return roundUp(s.M*s.N*s.Kernel.Arithmetic.Acc.Size(), kernel.CacheLine)
}

func (j *job) segment(n int) kernel.Operand {
	s := &j.schedule
	return kernel.Operand{Data: unsafe.Add(j.segments, n*s.segmentBytes()), Stride: s.N * s.Kernel.Arithmetic.Acc.Size()}
}

// Do computes one task.
func (j *job) Do(task int) {
	s, split := &j.schedule, j.split
	s.labels.wear() // a worker sheds them when it leaves the job
	segment := task / (split.Down * split.Across)
	b := box{i: task / split.Across % split.Down * split.Rows, j: task % split.Across * split.Cols, k: segment * s.Segment}
	b.m, b.n, b.depth = min(split.Rows, s.M-b.i), min(split.Cols, s.N-b.j), min(s.Segment, s.K-b.k)
	var sums kernel.Operand
	if j.segments != nil {
		sums = j.segment(segment)
	}
	s.runTask(&j.operands, b, sums)
}

// joinSegments adds the segments' sums in order, and takes them to C through a step of no depth.
func (j *job) joinSegments() {
	s, total := &j.schedule, j.segment(0)
	for n := 1; n < s.segments(); n++ {
		addSums(s.Kernel.Arithmetic.Acc, total.Data, j.segment(n).Data, s.M*s.N)
	}
	p := pass{box: box{m: s.M, n: s.N}, sums: total, steps: j.operands.steps, last: s.N}
	s.enter(&p, &j.operands, sumsToC)
	s.runTilesOf(&p, &j.operands)
}

// addSums adds n sums of type t to those at dst.
func addSums(t kernel.Type, dst, src unsafe.Pointer, n int) {
	switch t.Real() {
	case kernel.F32:
		addInto[float32](dst, src, n*t.Parts())
	case kernel.F64:
		addInto[float64](dst, src, n*t.Parts())
	default:
		addInto[int32](dst, src, n)
	}
}

func addInto[T kernel.Number](dst, src unsafe.Pointer, n int) {
	sums := unsafe.Slice((*T)(dst), n)
	for i, x := range unsafe.Slice((*T)(src), n) {
		sums[i] += x
	}
}
