package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// Turns reports whether the Outer form is better spent on Cᵀ = Bᵀ·Aᵀ, with each
// tile transposed as it is stored. That can spare packing the larger operand,
// or fill the vectors of a narrow C. Real sums come out the same either way.
func Turns(p *kernel.Problem, machine *kernel.Machine) bool {
	if p.A.Layout == kernel.ByRow && p.B.Layout == kernel.ByRow && p.N*p.C.Size() > machine.VectorBytes/2 {
		return false // the common case, and as good as can be
	}
	m := newModel(p, machine)
	return !m.portable() && m.turnable() && m.segment(m.chunk()) == m.K && m.turnedCost() < m.outerCost()
}
