package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// Packing takes a block of B faster than memory can supply it. So the rows of tiles
// that only multiply prefetch the block that comes next, each a share of its depth.

// nextBlock is a block of B as it lies. It has no depth if there is none.
type nextBlock struct {
	kernel.Operand
	depth int
}

// blockAfter returns the block that follows a pass's, in a task whose K stops at end.
func (s *Schedule) blockAfter(p *pass, o *operands, end int) nextBlock {
	k, j := p.k, p.last
	if j == p.n {
		k, j = k+p.depth, 0
	}
	if k == end {
		return nextBlock{}
	}
	return nextBlock{kernel.Operand{Data: o.b, Stride: s.LDB}.At(s.B, k, p.j+j, 0), min(s.KC, end-k)}
}

// prefetchShare sets what the call for the tiles from row i on prefetches. A row of
// tiles that has a share is a call of its own. The others ask for what is at hand.
func (s *Schedule) prefetchShare(p *pass, i int, args *kernel.Args) {
	args.Next = kernel.Operand{Data: p.b.Data}
	// In a transposed B, a row of tiles asks for as much of each column as it is wide.
	k := i / s.Rows * (p.last - p.firstColumn)
	if s.FillB {
		k = (i/s.Rows - 1) * ceilDiv(p.depth, int(s.Kernel.Unroll))
	}
	if k >= 0 && k < p.next.depth {
		args.M, args.Next = min(args.M, s.Rows), p.next.At(s.B, k, 0, 0)
	}
}
