package engine

import (
	"math"
	"sync"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// update is the work of computing one triangle of a product. It is the Blocked
// strategy, but skips the tiles that lie wholly in the other triangle.
type update struct {
	lower       bool
	n, k        int
	alpha, beta kernel.Scalar
	a, b, c     View

	rows, cols, kc, nc int
	first, later       grid // for the chunks of K
	readsC, packsA     bool
	packA, packB       copier
}

var updates sync.Pool

// Update computes one triangle of the n×n matrix C = alpha·A·B + beta·C. Neither
// k nor alpha is 0, and n is at most a few hundred, which bounds the workspace.
func (r *Routine) Update(shape kernel.Triangle, n, k int, alpha complex128, a, b View, beta complex128, c View) {
	if c.Layout == kernel.ByColumn {
		shape, a, b, c = shape.Transposed(), b.T(), a.T(), c.T()
	}
	var blocks kernel.Blocking
	tiling.Update(r.machine, a.Matrix, n, k, a.Stride, &blocks)
	u := update{
		lower: shape.Has(kernel.Lower), n: n, k: k, a: a, b: b, c: c,
		rows: blocks.Rows, cols: blocks.Cols, kc: blocks.KC, nc: blocks.NC, readsC: beta != 0, packsA: blocks.PackA,
	}
	setScalar(&u.alpha, c.Type, alpha)
	setScalar(&u.beta, c.Type, beta)

	spec := &blocks.Kernel
	spec.B.Conj, spec.Alpha, spec.Beta = b.Conj, classOf(alpha), classOf(beta)
	u.first = newGrid(*spec, sizes(n, u.rows), sizes(n, u.cols), r.kernel)
	if spec.Beta = kernel.One; k > u.kc {
		u.later = newGrid(*spec, sizes(n, u.rows), sizes(n, u.cols), r.kernel)
	}
	u.packB = r.copier(spec.B, b.Matrix, u.cols, k, n)
	if u.packsA {
		u.packA = r.copier(spec.A.Transposed(), a.Transposed(), 0, k, n)
	}

	if threads := r.limit(blocks.MaxThreads); threads > 1 {
		share(&updates, threads, u)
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
	return min(int(math.Round(width*float64(u.n)/float64(u.cols)))*u.cols, u.n)
}

// reach returns the rows, in whole tiles, in which some columns meet the triangle.
func (u *update) reach(left, right int) (top, bottom int) {
	if u.lower {
		return left - left%u.rows, u.n
	}
	return 0, min(ceilDiv(right, u.rows)*u.rows, u.n)
}

// do computes the columns that hold an equal share of the triangle.
func (u *update) do(part, parts int) {
	left, right := u.border(part, parts), u.border(part+1, parts)
	if left == right {
		return
	}
	top, bottom := u.reach(left, right)
	size := u.c.Type.Size()
	tiles := region{stride: spread((u.rows + 2*u.cols) * size)}
	panels := region{offset: u.rows * tiles.stride, stride: u.kc * size}
	rowsOfA := region{offset: panels.offset + roundUp(u.nc*panels.stride, kernel.CacheLine)}
	if u.packsA {
		rowsOfA.stride = spread(u.kc * size)
	}
	w, space := borrow(rowsOfA.offset + (bottom-top)*rowsOfA.stride)
	defer w.release()

	s := strip{update: u, b: panels.in(space), tiles: tiles.in(space), kernels: &u.first, readsC: u.readsC}
	s.args.Alpha, s.args.Beta, s.args.LDB = u.alpha, u.beta, s.b.Stride
	for k := 0; k < u.k; k, s.kernels, s.readsC = k+u.kc, &u.later, true {
		s.args.K = min(u.kc, u.k-k)
		a := u.a.From(top, k)
		if u.packsA {
			u.packA.run(rowsOfA.in(space), a.Operand, s.args.K, bottom-top)
			a.Operand, a.Layout = rowsOfA.in(space), kernel.ByRow
		}
		s.args.LDA = a.Stride
		for s.left = left; s.left < right; s.left = s.right {
			s.right = min(s.left+u.nc, right)
			u.packB.run(s.b, u.b.From(k, s.left).Operand, s.args.K, s.right-s.left)
			for i, end := u.reach(s.left, s.right); i < end; i += u.rows {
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
	s.args.M = min(s.rows, s.n-i)
	within := func(j int) int { return min(max(j, s.left), s.right) }
	from, to := within(i-i%s.cols), within(ceilDiv(i+s.args.M, s.cols)*s.cols)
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
	kernels, edge := &s.kernels[0], (to-from)%s.cols
	if s.args.M < s.rows {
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
