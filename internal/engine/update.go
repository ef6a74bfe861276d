package engine

import (
	"math"
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// update is the work of computing one triangle of a product. It is the Blocked
// strategy, but skips the tiles that lie wholly in the other triangle.
type update struct {
	*Schedule
	lower       bool
	n, k        int
	alpha, beta kernel.Scalar
	a, b, c     View
}

var updates sync.Pool

// Update computes one triangle of the n×n matrix C = alpha·A·B + beta·C. Neither
// k nor alpha is 0, and n is at most a few hundred, which bounds the workspace.
func (r *Routine) Update(shape kernel.Triangle, n, k int, alpha complex128, a, b View, beta complex128, c View) {
	if c.Layout == kernel.ByColumn {
		shape, a, b, c = shape.Transposed(), b.T(), a.T(), c.T()
	}
	var signature Signature
	signature.N, signature.K, signature.LDA = n, k, a.Stride
	signature.Flags = jobFlags(kernel.UpdateJob, 0, alpha, beta, a.Matrix, b.Matrix, c.Matrix)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		r.fit(s, kernel.UpdateJob, alpha, beta, kernel.Problem{N: n, K: k, A: a.Matrix, B: b.Matrix, LDA: a.Stride})
		spec := s.Kernel
		s.products[toC] = newGrid(spec, sizes(n, s.Rows), sizes(n, s.Cols), r.kernel)
		if spec.Beta = kernel.One; k > s.KC {
			s.products[addToC] = newGrid(spec, sizes(n, s.Rows), sizes(n, s.Cols), r.kernel)
		}
		s.packB = r.copier(spec.B, b.Matrix, s.Cols, k, n)
		if s.PackA {
			s.packA = r.copier(spec.A.Transposed(), a.Transposed(), 0, k, n)
		}
	}

	var u update
	u.Schedule, u.lower, u.n, u.k, u.a, u.b, u.c = s, shape.Has(kernel.Lower), n, k, a, b, c
	setScalar(&u.alpha, c.Type, alpha)
	setScalar(&u.beta, c.Type, beta)
	if threads := limit(r.threads, s.MaxThreads); threads > 1 {
		divide(threads, &updates, u)
	} else {
		u.do(0, 1)
	}
}

// border returns the column, on a whole tile, before which the triangle has so
// many parts of its area.
func (u *update) border(part, parts int) int {
	if part == 0 || part == parts {
		return min(part, 1) * u.n
	}
	width := math.Sqrt(float64(part) / float64(parts))
	if u.lower {
		width = 1 - math.Sqrt(float64(parts-part)/float64(parts))
	}
	return min(int(math.Round(width*float64(u.n)/float64(u.Cols)))*u.Cols, u.n)
}

// reach returns the rows, in whole tiles, in which some columns meet the triangle.
func (u *update) reach(left, right int) (top, bottom int) {
	if u.lower {
		return left - left%u.Rows, u.n
	}
	return 0, min(ceilDiv(right, u.Rows)*u.Rows, u.n)
}

// do computes the columns that hold an equal share of the triangle.
func (u *update) do(part, parts int) {
	left, right := u.border(part, parts), u.border(part+1, parts)
	if left == right {
		return
	}
	top, bottom := u.reach(left, right)
	size := u.c.Type.Size()
	tiles := region{stride: stagger((u.Rows + 2*u.Cols) * size)}
	panels := region{offset: u.Rows * tiles.stride, stride: u.KC * size}
	rowsOfA := region{offset: panels.offset + roundUp(u.NC*panels.stride, kernel.CacheLine)}
	if u.PackA {
		rowsOfA.stride = stagger(u.KC * size)
	}
	w, space := borrow(rowsOfA.offset + (bottom-top)*rowsOfA.stride)
	defer w.release()

	s := strip{update: u, b: panels.in(space), tiles: tiles.in(space), kernels: &u.products[toC], readsC: u.Kernel.Beta != kernel.Zero}
	s.args.Alpha, s.args.Beta, s.args.LDB = u.alpha, u.beta, s.b.Stride
	for k := 0; k < u.k; k, s.kernels, s.readsC = k+u.KC, &u.products[addToC], true {
		s.args.K = min(u.KC, u.k-k)
		a := u.a.From(top, k)
		if u.PackA {
			u.packA.run(rowsOfA.in(space), a.Operand, s.args.K, bottom-top)
			a.Operand, a.Layout = rowsOfA.in(space), kernel.ByRow
		}
		s.args.LDA = a.Stride
		for s.left = left; s.left < right; s.left = s.right {
			s.right = min(s.left+u.NC, right)
			u.packB.run(s.b, u.b.From(k, s.left).Operand, s.args.K, s.right-s.left)
			for i, end := u.reach(s.left, s.right); i < end; i += u.Rows {
				s.band(a.From(i-top, 0).Data, i)
			}
		}
	}
}

// strip is one chunk of K over the columns of a packed block of B.
type strip struct {
	*update
	left, right int
	b, tiles    kernel.Operand // the latter is workspace
	kernels     *grid
	readsC      bool
	args        kernel.Args
}

// band computes a tile's height of rows from the ith. The tiles that the diagonal
// crosses are computed in workspace, and only their share of the triangle moves.
func (s *strip) band(a unsafe.Pointer, i int) {
	s.args.M = min(s.Rows, s.n-i)
	within := func(j int) int { return min(max(j, s.left), s.right) }
	from, to := within(i-i%s.Cols), within(ceilDiv(i+s.args.M, s.Cols)*s.Cols)
	if s.lower && s.left < from {
		s.multiply(a, s.left, from, s.c.From(i, s.left).Operand)
	} else if !s.lower && to < s.right {
		s.multiply(a, to, s.right, s.c.From(i, to).Operand)
	}
	if from == to {
		return
	}
	if s.readsC {
		s.move(i, from, to, false)
	}
	s.multiply(a, from, to, s.tiles)
	s.move(i, from, to, true)
}

// move copies what a band has of the triangle between two columns, out to C or in from it.
func (s *strip) move(i, from, to int, out bool) {
	size := s.c.Type.Size()
	for r := range s.args.M {
		first, last := max(from, i+r), to
		if s.lower {
			first, last = from, min(to, i+r+1)
		}
		if first >= last {
			continue
		}
		dst := unsafe.Add(s.tiles.Data, r*s.tiles.Stride+(first-from)*size)
		src := unsafe.Add(s.c.Data, (i+r)*s.c.Stride+first*size)
		if out {
			dst, src = src, dst
		}
		copy(unsafe.Slice((*byte)(dst), (last-first)*size), unsafe.Slice((*byte)(src), (last-first)*size))
	}
}

// multiply computes a band between two columns, the first of which goes to c.
func (s *strip) multiply(a unsafe.Pointer, from, to int, c kernel.Operand) {
	kernels, edge := &s.kernels[0], (to-from)%s.Cols
	if s.args.M < s.Rows {
		kernels = &s.kernels[1]
	}
	whole, b := to-from-edge, unsafe.Add(s.b.Data, (from-s.left)*s.b.Stride)
	if s.args.N, s.args.LDC = whole, c.Stride; whole > 0 {
		kernels[0].call(a, b, c.Data, &s.args)
	}
	if s.args.N = edge; edge > 0 {
		kernels[1].call(a, unsafe.Add(b, whole*s.b.Stride), unsafe.Add(c.Data, whole*s.c.Type.Size()), &s.args)
	}
}
