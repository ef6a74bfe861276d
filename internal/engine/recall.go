package engine

import (
	"sync"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// A routine's own loops keep their decisions and kernels in a Schedule too, of
// which they fill in the Blocking, the products and the copiers. Finding a dozen
// shared kernels takes longer than a small call, so a hot call's schedule is kept.

// jobFlags packs the traits that decide a job's kernels. The job goes in the top
// byte, where the public calls have nothing.
func jobFlags(job kernel.Job, shape kernel.Triangle, alpha, beta complex128, a, b, c kernel.Matrix) uint64 {
	return uint64(job)<<56 | uint64(c.Type) | uint64(classOf(alpha))<<4 | uint64(classOf(beta))<<6 |
		matrixFlags(a)<<8 | matrixFlags(b)<<10 | matrixFlags(c)<<12 | uint64(shape)<<16
}

func matrixFlags(m kernel.Matrix) uint64 {
	if m.Conj {
		return uint64(m.Layout) | 2
	}
	return uint64(m.Layout)
}

// find completes a signature, and returns what was kept for it, or nil.
func (r *Routine) find(signature *Signature) *Ready {
	signature.machine = r.machine
	return currentState().calls.Get(signature.hash(), signature)
}

var blanks = sync.Pool{New: func() any { return new(Schedule) }}

// recall returns the schedule that was kept for a signature. Failing that, it
// returns a blank one, for the caller to fill in, use, and hand to retire.
func (r *Routine) recall(signature *Signature) (s *Schedule, blank bool) {
	if ready := r.find(signature); ready != nil {
		return ready.Schedule, false
	}
	return blanks.Get().(*Schedule), true
}

// fit has the tiling model fill in a blank schedule for a job on matrices of p.A's type.
func (r *Routine) fit(s *Schedule, job kernel.Job, alpha, beta complex128, p kernel.Problem) {
	p.C, p.Alpha, p.Beta = p.A.Type, classOf(alpha), classOf(beta)
	tiling.Routine(job, &p, r.machine, &s.Blocking)
}

// retire keeps a schedule once that would have paid for itself.
func (r *Routine) retire(signature *Signature, s *Schedule) {
	if r.Err != nil || !heat.add(signature.hash(), planCost, keepCost) {
		*s = Schedule{}
		blanks.Put(s)
		return
	}
	for _, g := range [...]*grid{&s.products[toC], &s.products[addToC], &s.packA.kernels, &s.packB.kernels} {
		for _, k := range [...]*Kernel{g[0][0], g[0][1], g[1][0], g[1][1]} {
			if k != nil {
				s.codeBytes += k.bytes()
			}
		}
	}
	keep(signature, Ready{Schedule: s})
}
