package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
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
	var b kernel.Blocking
	tiling.Symmetric(r.machine, a.Type, &b)
	spec, size := &b.Kernel, a.Type.Size()
	spec.Triangle, spec.B.Conj = shape.Transposed(), a.Conj // the kernels compute xᵀ·Aᵀ
	spec.Alpha, spec.Beta = classOf(alpha), classOf(beta)
	lanes := max(1, int(spec.Width)/size)

	var operands [kernel.MaxSteps]kernel.Operand
	args := kernel.Args{M: 1, LDB: a.Stride, Operands: &operands}
	setScalar(&args.Alpha, a.Type, alpha)
	setScalar(&args.Beta, a.Type, beta)
	var kernels [2]*Kernel // K is a whole number of vectors at every other step, if not at all
	for step := 0; args.K < n; step, args.K = step^1, args.K+b.Cols {
		if args.N = min(b.Cols, n-args.K); kernels[step] == nil || args.N < b.Cols {
			spec.Tail = uint8(args.K % lanes)
			spec.Tiles[0] = kernel.Strip{Cols: kernel.Run{Count: 1, Size: int16(args.N)}, Rows: [2]kernel.Run{{Count: 1, Size: 1}}}
			kernels[step] = r.kernel(*spec)
		}
		i, k := band(shape, n, args.N, args.K)
		row := unsafe.Add(a.Data, i*a.Stride)
		operands[kernel.DiagonalTile] = kernel.Operand{Data: unsafe.Add(row, i*size), Stride: a.Stride}
		operands[kernel.TileOfX].Data = unsafe.Add(x.Data, i*size)
		operands[kernel.MirroredY].Data = unsafe.Add(y.Data, k*size)
		kernels[step].call(unsafe.Add(x.Data, k*size), unsafe.Add(row, k*size), unsafe.Add(y.Data, i*size), &args)
	}
}
