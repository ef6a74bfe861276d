package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// Bulk returns how many of n contiguous elements Axpby and Dot can take: whole
// turns of their loops, or none on the portable level.
func (r *Routine) Bulk(t kernel.Type, n int) int {
	if r.machine.Level == kernel.Portable {
		return 0
	}
	return n &^ (tiling.VectorBytes/t.Size() - 1)
}

// Axpby computes y = alpha·x + beta·y, where n comes from Bulk and alpha is not 0.
// x may be y itself.
func (r *Routine) Axpby(t kernel.Type, n int, alpha complex128, x unsafe.Pointer, beta complex128, y unsafe.Pointer) {
	var spec kernel.Spec
	tiling.Axpby(r.machine, t, &spec)
	spec.Alpha, spec.Beta = classOf(alpha), classOf(beta)
	args := kernel.Args{M: 1}
	setScalar(&args.Alpha, t, alpha)
	setScalar(&args.Beta, t, beta)
	k, size := r.kernel(spec), t.Size()
	for i := 0; i < n; i += args.N {
		args.N, args.Carry.Data = min(n-i, tiling.VectorPiece/size), unsafe.Add(x, i*size)
		k.call(nil, nil, unsafe.Add(y, i*size), &args)
	}
}

// Dot adds xᵀ·y, or xᴴ·y, to a sum of type t. n comes from Bulk.
func (r *Routine) Dot(t kernel.Type, n int, conj bool, x, y, sum unsafe.Pointer) {
	var spec kernel.Spec
	tiling.Dot(r.machine, t, &spec)
	spec.A.Conj, spec.Alpha, spec.Beta = conj, kernel.One, kernel.One
	args := kernel.Args{M: 1, N: 1}
	k, size := r.kernel(spec), t.Size()
	for i := 0; i < n; i += args.K {
		args.K = min(n-i, tiling.VectorPiece/size)
		k.call(unsafe.Add(x, i*size), unsafe.Add(y, i*size), sum, &args)
	}
}
