package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Run computes the product on at most the given threads, where 0 follows
// GOMAXPROCS. Of args it reads Alpha, Beta and Operands.
func (s *Schedule) Run(threads int, a, b, c unsafe.Pointer, args *kernel.Args) {
	if s.labels.wear() {
		defer shedLabels()
	}
	switch s.Strategy {
	case kernel.Direct:
		s.direct.call(a, b, c, args)
	case kernel.Scale:
		s.scale(c, &args.Beta)
	default:
		if s.Turns() {
			s.runTurned(threads, a, b, c, args)
		} else {
			s.runTiles(threads, a, b, c, args)
		}
	}
}

func (s *Schedule) runTurned(threads int, a, b, c unsafe.Pointer, args *kernel.Args) {
	turned := *s
	turned.Turn()
	turned.runTiles(threads, b, a, c, args)
}

// operands is what one call brings to a schedule.
type operands struct {
	a, b, c     unsafe.Pointer
	alpha, beta kernel.Scalar
	steps       [kernel.MaxSteps]kernel.Operand
}

// take copies what a call brings besides its matrices.
func (o *operands) take(args *kernel.Args) {
	if o.alpha, o.beta = args.Alpha, args.Beta; args.Operands != nil {
		o.steps = *args.Operands
	}
}

func (s *Schedule) runTiles(threads int, a, b, c unsafe.Pointer, args *kernel.Args) {
	o := operands{a: a, b: b, c: c}
	o.take(args)
	if s.Segment < s.K || s.MaxThreads > 1 {
		s.runTasks(threads, &o)
		return
	}
	s.runTask(&o, box{m: s.M, n: s.N, depth: s.K}, kernel.Operand{})
}

// box is a part of a product: m×n elements of C from (i, j), over depth elements of K from k.
type box struct {
	i, j, k     int
	m, n, depth int
}

// runTask computes a box on the calling thread, block by block. Where K is
// split, the result goes to segment, which has the shape of C.
func (s *Schedule) runTask(o *operands, task box, segment kernel.Operand) {
	var space unsafe.Pointer
	if s.space.bytes > 0 {
		var w *workspace
		w, space = borrow(s.space.bytes)
		defer w.release()
	}
	block := task
	for block.i = task.i; block.i < task.i+task.m; block.i += block.m {
		block.m = min(s.MB, task.i+task.m-block.i)
		for block.j = task.j; block.j < task.j+task.n; block.j += block.n {
			block.n = min(s.NB, task.j+task.n-block.j)
			sums := s.space.sums.in(space)
			if segment.Data != nil {
				sums = s.sumsAt(segment, block.i, block.j)
			}
			s.runBlock(o, block, space, sums)
		}
	}
}

// pass is one step of K over a block of C. Its matrices start at the block's corner.
type pass struct {
	box
	repeat            int // steps taken in one call
	phase             phase
	a, b, out         kernel.Operand
	unpacked          kernel.Operand // B, while the first row of tiles has yet to pack it
	next              nextBlock
	output            kernel.Matrix
	carry, sums       kernel.Operand
	steps             [kernel.MaxSteps]kernel.Operand
	firstColumn, last int // the columns that b covers
}

// runBlock is the loop nest around the kernels.
func (s *Schedule) runBlock(o *operands, block box, space unsafe.Pointer, sums kernel.Operand) {
	panel := int(s.Kernel.Panel)
	p := pass{box: block, carry: s.space.carry.in(space), sums: sums}
	s.Epilogue.Move(&p.steps, &o.steps, block.i, block.j)
	if s.Epilogue.HasZeroPoints() {
		s.zeroPoints(&p.steps, o, block, s.space.zeroPoints.in(space))
	}
	for ; s.K == 0 && p.last < p.n; p.firstColumn = p.last { // only the epilogue has anything to do
		p.last += min(s.NC, p.n-p.last)
		s.enter(&p, o, toC)
		s.runTilesOf(&p, o)
	}
	for end := block.k + block.depth; p.k < end; p.k += p.repeat * s.KC {
		p.depth, p.repeat = min(s.KC, end-p.k), 1
		s.enter(&p, o, s.phaseAt(p.k))
		if s.Repeat > 1 && p.phase == toCarry|partial {
			p.repeat = min(s.Repeat, (min(roundUp(p.k, s.Chunk), end)-p.k-1)/s.KC) // all but the chunk's last
		}

		p.a = kernel.Operand{Data: o.a, Stride: s.LDA}.At(s.A, p.i, p.k, 0)
		if s.PackA {
			packed := s.space.a.in(space)
			s.packA.run(packed, p.a, p.depth, p.m)
			p.a = packed
		}
		for p.firstColumn = 0; p.firstColumn < p.n; p.firstColumn = p.last {
			p.last = p.firstColumn + min(s.NC, p.n-p.firstColumn)
			p.b = kernel.Operand{Data: o.b, Stride: s.LDB}.At(s.B, p.k, p.j+p.firstColumn, panel)
			if s.PackB {
				packed := s.space.b.in(space)
				if s.FillB && p.m >= s.Rows {
					p.unpacked = p.b
				} else {
					s.packB.run(packed, p.b, p.depth, p.last-p.firstColumn)
				}
				p.b = packed
				if s.Kernel.Prefetch&kernel.NextBlock != 0 {
					p.next = s.blockAfter(&p, o, end)
				}
			}
			s.runTilesOf(&p, o)
		}
	}
}

// enter points a pass at the output of a phase.
func (s *Schedule) enter(p *pass, o *operands, ph phase) {
	p.phase, p.output = ph, kernel.Matrix{Type: s.Kernel.Arithmetic.Acc}
	switch ph &^ partial {
	case toCarry:
		p.out = p.carry
	case toSums, addToSums:
		p.out = p.sums
	default:
		p.out, p.output = kernel.Operand{Data: o.c, Stride: s.LDC}.At(s.Kernel.C, p.i, p.j, 0), s.Kernel.C
	}
}

// runTilesOf calls the kernels for all the rows of a pass, over its current columns.
func (s *Schedule) runTilesOf(p *pass, o *operands) {
	var steps [kernel.MaxSteps]kernel.Operand
	args := kernel.Args{
		Alpha: o.alpha, Beta: o.beta, Operands: &steps,
		K: s.padded(p.depth), LDA: p.a.Stride, LDC: p.out.Stride,
		AheadA: s.AheadA, AheadB: s.AheadB,
		Count: p.repeat, StepA: s.A.Offset(0, s.KC, s.LDA, 0), StepB: s.KC * s.LDB,
	}
	call := func(k *Kernel, i, j int) {
		a, b := p.a.Data, p.b
		if p.depth > 0 {
			a, b = p.a.At(s.Kernel.A, i, 0, 0).Data, b.At(s.Kernel.B, 0, j-p.firstColumn, int(s.Kernel.Panel))
		}
		if p.unpacked.Data != nil {
			args.Panels, b = b, p.unpacked.At(s.B, 0, j-p.firstColumn, 0)
		}
		args.LDB = b.Stride
		if k.spec.Spreads() {
			args.SpreadFor(&k.spec)
		}
		if k.spec.Carry {
			args.Carry = s.sumsAt(p.carry, i, j)
		}
		if k.spec.Sums {
			args.Sums = s.sumsAt(p.sums, i, j)
		}
		k.spec.Epilogue.Move(&steps, &p.steps, i, j)
		k.call(a, b.Data, p.out.At(p.output, i, j, 0).Data, &args)
	}

	edgeRows, edgeCols := p.m%s.Rows, (p.last-p.firstColumn)%s.Cols
	for i := 0; i < p.m; i += args.M {
		kernels := &s.products[p.phase][0]
		switch args.M = min(s.MC, p.m-edgeRows-i); {
		case p.unpacked.Data != nil:
			kernels, args.M = &s.fillers[p.phase], s.Rows
		case args.M == 0:
			kernels, args.M = &s.products[p.phase][1], edgeRows
		}
		if s.Kernel.Prefetch&kernel.NextBlock != 0 {
			s.prefetchShare(p, i, &args)
		}
		if args.N = p.last - p.firstColumn - edgeCols; args.N > 0 {
			call(kernels[0], i, p.firstColumn)
		}
		if args.N = edgeCols; args.N > 0 {
			call(kernels[1], i, p.last-edgeCols)
		}
		p.unpacked.Data = nil
	}
}

// sumsAt returns the matrix that starts at element (i, j) of a matrix of sums.
func (s *Schedule) sumsAt(sums kernel.Operand, i, j int) kernel.Operand {
	return sums.At(kernel.Matrix{Type: s.Kernel.Arithmetic.Acc}, i, j, 0)
}
