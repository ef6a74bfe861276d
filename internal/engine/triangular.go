package engine

import (
	"math"
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// triangular is the work of applying a triangular matrix. Its schedule's packB
// takes a panel of x to workspace, and its packA back.
type triangular struct {
	*Schedule
	m, n     int
	alpha    kernel.Scalar
	a, x     View
	divisors kernel.Operand
}

var triangulars sync.Pool

// Triangular computes X = alpha·A·X, or with Solve X = alpha·A⁻¹·X, for an m×n X.
// It is for an A that stays in cache: m is at most a few hundred.
func (r *Routine) Triangular(shape kernel.Triangle, m, n int, alpha complex128, a, x View) {
	var signature Signature
	signature.M, signature.N, signature.LDC = m, n, x.Stride
	signature.Flags = jobFlags(kernel.TriangularJob, shape, alpha, 0, a.Matrix, x.Matrix, x.Matrix)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		r.fit(s, kernel.TriangularJob, alpha, 0, kernel.Problem{M: m, N: n, A: a.Matrix, B: x.Matrix, LDB: x.Stride})
		s.Kernel.Triangle = shape
		s.products[toC] = newGrid(s.Kernel, sizes(m, s.Rows), sizes(n, s.Cols), r.kernel)
		if s.PackB {
			s.packB, s.packA = r.copier(s.Kernel.C, x.Matrix, 0, m, s.NC), r.copier(x.Matrix, s.Kernel.C, 0, m, s.NC)
		}
	}

	var t triangular
	t.Schedule, t.m, t.n, t.a, t.x = s, m, n, a, x
	setScalar(&t.alpha, a.Type, alpha)
	if a.Type.IsComplex() && shape.Has(kernel.Solve) && !shape.Has(kernel.Unit) {
		table := Borrow(a.Type, 1, 2*m)
		defer table.Release()
		t.divisors = kernel.Operand{Data: table.Data, Stride: 2 * a.Type.Size()}
		if a.Type == kernel.C64 {
			invertDiagonal[float32](table.Data, m, a)
		} else {
			invertDiagonal[float64](table.Data, m, a)
		}
	}

	if threads := limit(r.threads, s.MaxThreads); threads > 1 {
		divide(threads, &triangulars, t)
	} else {
		t.do(0, 1)
	}
}

// do takes an equal share of the columns, panel by panel.
func (t *triangular) do(part, parts int) {
	first, last := 0, t.n
	if parts > 1 {
		each := ceilDiv(ceilDiv(t.n, t.Cols), parts) * t.Cols
		first, last = part*each, min((part+1)*each, t.n)
	}
	var space Scratch
	if t.PackB {
		space = Borrow(t.x.Type, t.m, t.NC)
		defer space.Release()
	}
	for j := first; j < last; j += t.NC {
		x, n := t.x.From(0, j), min(t.NC, last-j)
		if !t.PackB {
			t.apply(x.Operand, n)
			continue
		}
		t.packB.run(space.Operand, x.Operand, t.m, n)
		t.apply(space.Operand, n)
		t.packA.run(x.Operand, space.Operand, t.m, n)
	}
}

// apply calls the kernels for n columns of a ByRow x. A solution starts from the
// shortest rows of A, and a product from the longest.
func (t *triangular) apply(x kernel.Operand, n int) {
	var operands [kernel.MaxSteps]kernel.Operand
	args := kernel.Args{Alpha: t.alpha, LDA: t.a.Stride, LDB: x.Stride, LDC: x.Stride, Operands: &operands}
	edge, step := n%t.Cols, t.Rows
	if !t.Kernel.Triangle.Has(kernel.Solve) {
		args.K, step = (t.m-1)/t.Rows*t.Rows, -step
	}
	for ; 0 <= args.K && args.K < t.m; args.K += step {
		kernels := &t.products[toC][0]
		if args.M = min(t.Rows, t.m-args.K); args.M < t.Rows {
			kernels = &t.products[toC][1]
		}
		i, k := band(t.Kernel.Triangle, t.m, args.M, args.K)
		operands[kernel.DiagonalTile] = t.a.From(i, i).Operand
		if t.divisors.Data != nil {
			operands[kernel.Divisors].Data = unsafe.Add(t.divisors.Data, i*t.divisors.Stride)
		}
		a, b, c := t.a.From(i, k).Data, unsafe.Add(x.Data, k*x.Stride), unsafe.Add(x.Data, i*x.Stride)
		if args.N = n - edge; args.N > 0 {
			kernels[0].call(a, b, c, &args)
		}
		if offset := args.N * t.a.Type.Size(); edge > 0 {
			args.N = edge
			kernels[1].call(a, unsafe.Add(b, offset), unsafe.Add(c, offset), &args)
		}
	}
}

// band finds the rows of a triangle of size n that have depth columns beside
// their diagonal tile. It returns the first of the rows, and of those columns.
func band(shape kernel.Triangle, n, rows, depth int) (i, k int) {
	if shape.Has(kernel.Lower) {
		return depth, 0
	}
	return n - depth - rows, min(n-depth, n-1)
}

// invertDiagonal fills in kernel.Divisors by Smith's method, which squares
// nothing. A power of two in u and v keeps a large v or x·u from overflowing,
// and a subnormal v from losing its digits.
func invertDiagonal[T float32 | float64](table unsafe.Pointer, m int, a View) {
	const tiny, boost = 0x1p-100, 0x1p60
	for i := range m {
		d := (*[2]T)(a.From(i, i).Data)
		re, im := float64(d[0]), float64(d[1])
		if a.Conj {
			im = -im
		}
		large, small, scale := re, im, 1.0
		steep := math.Abs(im) > math.Abs(re)
		if steep {
			large, small = im, re
		}
		if size := math.Abs(large); size >= 0.5 {
			scale = 0.5
		} else if size < tiny {
			scale = boost
		}
		var ratio float64
		if small != 0 {
			ratio = small / large
		}
		u, v := [2]float64{scale, -scale * ratio}, large*scale+small*scale*ratio
		if steep {
			u = [2]float64{scale * ratio, -scale}
		}
		unsafe.Slice((*[4]T)(table), m)[i] = [4]T{T(u[0]), T(u[1]), T(v)}
	}
}
