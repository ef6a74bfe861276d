package engine

import (
	"math"
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/workers"
	"github.com/jitgemm/jitgemm/isa"
)

// Reduce sets C to alpha·Σ Aᵢ·Bᵢ + beta·C, for s's problem, which has no
// epilogue. The lists have one length.
//
// The order of summation has three levels: a kernel sums a group of products in
// registers, groups join the sums of their segment, and segments join C.
func (p *Batches) Reduce(s *Schedule, threads int, as, bs []Slice, c unsafe.Pointer, args *kernel.Args) (err error) {
	if len(as) == 0 || s.Strategy == kernel.Scale {
		s.scale(c, &args.Beta)
		return nil
	}
	r := p.reduction.Load()
	if r == nil {
		if r, err = newReduction(&s.Request); err != nil {
			return err
		}
		p.reduction.Store(r)
	}
	t := terms{as: as, bs: bs, alpha: args.Alpha, beta: args.Beta}
	if s.C == s.Accumulator() {
		r[0][0].run(threads, &t, c)
	} else {
		r.runNarrow(s, threads, &t, c)
	}
	return nil
}

// terms is the products of a reduce.
type terms struct {
	as, bs           []Slice
	offsetA, offsetB int // to the rows and columns of a block of C
	alpha, beta      kernel.Scalar
}

// reduction holds a reducer for each size of block, as a grid does kernels. A C
// that can hold its own sums is a single block.
type reduction [2][2]*reducer

func newReduction(whole *Request) (r *reduction, err error) {
	r = new(reduction)
	acc := whole.Accumulator()
	if whole.C == acc {
		r[0][0], err = newReducer(*whole, reduceGroup(&whole.Problem))
		return r, err
	}
	for i, rows := range sizes(whole.M, reduceBlock) {
		for j, cols := range sizes(whole.N, reduceBlock) {
			if rows == 0 || cols == 0 {
				continue
			}
			block := *whole
			block.M, block.N, block.C, block.LDC = rows, cols, acc, cols*acc.Size()
			// A kernel that walks the lists could not find a block's rows and columns.
			if r[i][j], err = newReducer(block, 1); err != nil {
				return nil, err
			}
			if r[i][j].round, err = NewCopier(whole.Machine, kernel.Matrix{Type: whole.C}, kernel.Matrix{Type: acc}, rows, cols); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// runNarrow sums each block of C in workspace, so that it is rounded once.
func (r *reduction) runNarrow(s *Schedule, threads int, t *terms, c unsafe.Pointer) {
	const side = reduceBlock
	w, sums := borrow(min(s.M, side) * min(s.N, side) * s.Accumulator().Size())
	defer w.release()
	edge := func(left int) int { return 1 - min(left/side, 1) }
	for i := 0; i < s.M; i += side {
		for j := 0; j < s.N; j += side {
			block := r[edge(s.M-i)][edge(s.N-j)]
			t.offsetA, t.offsetB = s.A.Offset(i, 0, s.LDA, 0), s.B.Offset(0, j, s.LDB, 0)
			block.run(threads, t, sums)
			to := kernel.Operand{Data: c, Stride: s.LDC}.At(kernel.Matrix{Type: s.C}, i, j, 0)
			block.round.Run(to, kernel.Operand{Data: sums, Stride: block.head.first.LDC})
		}
	}
}

// reducer sums a list into a matrix of the accumulator's type.
type reducer struct {
	// head sums the first segment into that matrix, and tail any other into workspace.
	head, tail chain
	segment    int // see reduceSegment
	round      Copier
}

func newReducer(r Request, group int) (d *reducer, err error) {
	d = &reducer{segment: reduceSegment(&r.Problem)}
	if d.head, err = newChain(r, group); err != nil || d.segment == math.MaxInt {
		return d, err
	}
	r.Beta, r.LDC = kernel.Zero, r.N*r.C.Size()
	d.tail, err = newChain(r, group)
	return d, err
}

func (d *reducer) run(threads int, t *terms, c unsafe.Pointer) {
	segments := reduceSegments(len(t.as), d.segment)
	if segments == 1 {
		d.head.run(threads, t, 0, len(t.as), c)
		return
	}
	s := d.head.first
	w, space := borrow((segments - 1) * s.segmentBytes())
	defer w.release()
	team := workers.Recruit(limit(threads, segments))
	defer team.Dismiss()
	j := reduceJob{reducer: d, terms: *t, segments: segments, c: c, space: space}
	share(team, &reduceJobs, &j, segments)
	for n := 1; n < segments; n++ {
		for i := range s.M {
			addSums(s.C, unsafe.Add(c, i*s.LDC), unsafe.Add(j.sums(n), i*d.tail.first.LDC), s.N)
		}
	}
}

// reduceJob is a list cut into segments.
type reduceJob struct {
	*reducer
	terms    terms
	segments int
	c, space unsafe.Pointer
}

var reduceJobs sync.Pool

// sums returns where a segment after the first has its sums.
func (j *reduceJob) sums(segment int) unsafe.Pointer {
	return unsafe.Add(j.space, (segment-1)*j.head.first.segmentBytes())
}

// Do sums one segment.
func (j *reduceJob) Do(segment int) {
	length, longer := len(j.terms.as)/j.segments, len(j.terms.as)%j.segments
	start := func(n int) int { return n*length + min(n, longer) }
	if segment == 0 {
		j.head.run(1, &j.terms, 0, start(1), j.c)
	} else {
		j.tail.run(1, &j.terms, start(segment), start(segment+1), j.sums(segment))
	}
}

// chain sums products into one matrix, a group at a time.
type chain struct {
	first, rest *Schedule // with the problem's beta, and with 1
	group       int
}

// reduceMachines has each level with reduceCaches.
var reduceMachines = sync.OnceValue(func() *[kernel.NumLevels]kernel.Machine {
	all := new([kernel.NumLevels]kernel.Machine)
	for level := range all {
		all[level] = kernel.Machine{Target: isa.Describe(kernel.Level(level)), Caches: reduceCaches()}
	}
	return all
})

// newChain gives each product a group to itself, unless Direct takes the problem.
func newChain(r Request, group int) (c chain, err error) {
	grouped := Request{Problem: r.Problem, Machine: &reduceMachines()[r.Machine.Level]}
	grouped.Batch, grouped.Shared = kernel.Reduce, false // the tier must not change the order
	var trial Schedule
	if trial.plan(&grouped); group > 1 && trial.Strategy == kernel.Direct {
		r = grouped
	}
	c.group = group
	if c.first, err = Prepare(&r); err != nil {
		return c, err
	}
	r.Beta = kernel.One
	c.rest, err = Prepare(&r)
	return c, err
}

// run sums the products from first up to last into c.
func (h *chain) run(threads int, t *terms, first, last int, c unsafe.Pointer) {
	args := kernel.Args{Alpha: t.alpha, Beta: t.beta}
	for i, s := first, h.first; i < last; i, s = i+args.Count, h.rest {
		if s.Kernel.Batch == kernel.Reduce {
			args.Count = min(h.group, last-i)
			s.Run(1, unsafe.Pointer(&t.as[i]), unsafe.Pointer(&t.bs[i]), c, &args)
		} else {
			args.Count = 1
			s.Run(threads, unsafe.Add(t.as[i].Data, t.offsetA), unsafe.Add(t.bs[i].Data, t.offsetB), c, &args)
		}
	}
}
