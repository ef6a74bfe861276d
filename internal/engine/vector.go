package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Portable reports whether the routine runs on plain Go, without generated code.
func (r *Routine) Portable() bool { return r.machine.Level == kernel.Portable }

// Bulk returns how many of n contiguous elements Axpby and Dot can take: whole
// turns of their loops, or none on the portable level.
func (r *Routine) Bulk(t kernel.Type, n int) int {
	if r.Portable() {
		return 0
	}
	return n &^ (kernel.VectorTurn/t.Size() - 1)
}

// Axpby computes y = alpha·x + beta·y, where n comes from Bulk and alpha is not 0.
// x may be y itself.
func (r *Routine) Axpby(t kernel.Type, n int, alpha complex128, x unsafe.Pointer, beta complex128, y unsafe.Pointer) {
	var signature Signature
	m := kernel.Matrix{Type: t}
	signature.Flags = jobFlags(kernel.AxpbyJob, 0, alpha, beta, m, m, m)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		r.fit(s, kernel.AxpbyJob, alpha, beta, kernel.Problem{A: m, B: m})
		s.products[toC][0][0] = r.kernel(s.Kernel)
	}
	var args kernel.Args
	setScalar(&args.Alpha, t, alpha)
	setScalar(&args.Beta, t, beta)
	args.M = 1
	k, size := s.products[toC][0][0], t.Size()
	for i := 0; i < n; i += args.N {
		args.N, args.Carry.Data = min(n-i, kernel.VectorPiece/size), unsafe.Add(x, i*size)
		k.call(nil, nil, unsafe.Add(y, i*size), &args)
	}
}

// Dot adds xᵀ·y, or xᴴ·y, to a sum of type t. n comes from Bulk.
func (r *Routine) Dot(t kernel.Type, n int, conj bool, x, y, sum unsafe.Pointer) {
	var signature Signature
	m := kernel.Matrix{Type: t, Conj: conj}
	signature.Flags = jobFlags(kernel.DotJob, 0, 1, 1, m, m, m)
	s, blank := r.recall(&signature)
	if blank {
		defer r.retire(&signature, s)
		r.fit(s, kernel.DotJob, 1, 1, kernel.Problem{A: m, B: kernel.Matrix{Type: t}})
		s.products[toC][0][0] = r.kernel(s.Kernel)
	}
	var args kernel.Args
	args.M, args.N = 1, 1
	k, size := s.products[toC][0][0], t.Size()
	for i := 0; i < n; i += args.K {
		args.K = min(n-i, kernel.VectorPiece/size)
		k.call(unsafe.Add(x, i*size), unsafe.Add(y, i*size), sum, &args)
	}
}
