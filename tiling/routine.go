package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// Routine fills in a zero Blocking for one of the BLAS routines' own loops, whose
// matrices all have the type p.C. Of the sizes and strides, p needs only those
// that the job's kernels cannot take as arguments.
func Routine(job kernel.Job, p *kernel.Problem, machine *kernel.Machine, b *kernel.Blocking) {
	m := model{Problem: p, machine: machine, arith: machine.Arithmetic(p.C, p.C), lanes: max(1, machine.VectorBytes/p.C.Size())}
	k := &b.Kernel
	k.Level, k.Width, k.Arithmetic = machine.Level, uint8(machine.VectorBytes), m.arith
	k.A, k.B, k.C, k.Alpha, k.Beta = p.A, p.B, p.Output(), p.Alpha, p.Beta
	switch job {
	case kernel.TriangularJob:
		m.triangular(b)
	case kernel.UpdateJob:
		m.update(b)
	case kernel.SymmetricJob:
		m.symmetric(b)
	case kernel.RankOneJob:
		m.rankOne(b)
	case kernel.AxpbyJob:
		m.axpby(b)
	case kernel.DotJob:
		m.innerProduct(b)
	case kernel.ProductJob: // see Product
	}
}
