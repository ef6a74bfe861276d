package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Symmetric computes y = alpha·A·x + beta·y in one pass over the stored triangle
// of A. The vectors are contiguous, and n is at most a few thousand.
//
// It starts from the shortest rows, so that each element of y is finished with
// beta before the mirror image adds to it.
func (r *Routine) Symmetric(shape kernel.Triangle, n int, alpha complex128, a, x View, beta complex128, y View) {
	if a.Layout == kernel.ByColumn {
		a, shape = a.T().ConjIf(shape.Has(kernel.Hermitian)), shape.Transposed()
	}
	var signature Signature
	signature.N, signature.Flags = n, jobFlags(kernel.SymmetricJob, shape, alpha, beta, a.Matrix, x.Matrix, y.Matrix)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		// The kernels compute xᵀ·Aᵀ.
		r.fit(s, kernel.SymmetricJob, alpha, beta, kernel.Problem{A: kernel.Matrix{Type: a.Type}, B: a.Transposed()})
		s.Kernel.Triangle = shape.Transposed()
	}

	var operands [kernel.MaxSteps]kernel.Operand
	var args kernel.Args
	args.M, args.LDB, args.Operands = 1, a.Stride, &operands
	setScalar(&args.Alpha, a.Type, alpha)
	setScalar(&args.Beta, a.Type, beta)
	// K is a whole number of vectors at every other step, if not at all.
	for odd, size := 0, a.Type.Size(); args.K < n; odd, args.K = odd^1, args.K+s.Cols {
		code := &s.products[toC][odd][0]
		if args.N = min(s.Cols, n-args.K); args.N < s.Cols {
			code = &s.products[toC][odd][1]
		}
		if *code == nil { // only in a blank schedule
			spec := s.Kernel
			spec.Tail = uint8(args.K % max(1, int(spec.Width)/size))
			spec.Tiles[0] = kernel.Strip{Cols: kernel.Run{Count: 1, Size: int16(args.N)}, Rows: [2]kernel.Run{{Count: 1, Size: 1}}}
			*code = r.kernel(spec)
		}
		i, k := band(shape, n, args.N, args.K)
		row := unsafe.Add(a.Data, i*a.Stride)
		operands[kernel.DiagonalTile] = kernel.Operand{Data: unsafe.Add(row, i*size), Stride: a.Stride}
		operands[kernel.TileOfX].Data = unsafe.Add(x.Data, i*size)
		operands[kernel.MirroredY].Data = unsafe.Add(y.Data, k*size)
		(*code).call(unsafe.Add(x.Data, k*size), unsafe.Add(row, k*size), unsafe.Add(y.Data, i*size), &args)
	}
}
