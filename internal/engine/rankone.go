package engine

import (
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// rankOne is the work of adding an outer product to a matrix.
type rankOne struct {
	*Schedule
	m, n    int
	alpha   kernel.Scalar
	x, y, c View
}

var rankOnes sync.Pool

// RankOne computes C += alpha·x·yᵀ for an m×n C that is ByRow. The vectors are
// ByRow matrices of one column: x with any stride, and y contiguous.
func (r *Routine) RankOne(m, n int, alpha complex128, x, y, c View) {
	var signature Signature
	signature.M, signature.N, signature.Flags = m, n, jobFlags(kernel.RankOneJob, 0, alpha, 1, x.Matrix, y.Matrix, c.Matrix)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		r.fit(s, kernel.RankOneJob, alpha, 1, kernel.Problem{M: m, N: n, A: x.Matrix, B: y.Matrix})
		s.products[toC] = newGrid(s.Kernel, sizes(m, s.Rows), sizes(n, s.Cols), r.kernel)
	}

	var o rankOne
	o.Schedule, o.m, o.n, o.x, o.y, o.c = s, m, n, x, y, c
	setScalar(&o.alpha, c.Type, alpha)
	if threads := limit(r.threads, s.MaxThreads); threads > 1 {
		divide(threads, &rankOnes, o)
	} else {
		o.do(0, 1)
	}
}

// do takes an equal share of the rows.
func (o *rankOne) do(part, parts int) {
	var args kernel.Args
	args.Alpha, args.K, args.LDA, args.LDC = o.alpha, 1, o.x.Stride, o.c.Stride
	each, size := ceilDiv(o.m, parts), o.c.Type.Size()
	for i, last := part*each, min((part+1)*each, o.m); i < last; i += args.M {
		args.M = min(o.MC, last-i)
		x, row := unsafe.Add(o.x.Data, i*o.x.Stride), unsafe.Add(o.c.Data, i*o.c.Stride)
		for j := 0; j < o.n; j += args.N {
			k := o.products[toC][0][0]
			if args.N = min(o.NC, o.n-j) &^ (o.Cols - 1); args.N == 0 {
				k, args.N = o.products[toC][0][1], o.n-j
			}
			k.call(x, unsafe.Add(o.y.Data, j*size), unsafe.Add(row, j*size), &args)
		}
	}
}
