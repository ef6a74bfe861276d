package engine

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Run computes a product, on its exact schedule if that has been made, which it
// then returns. Of args it reads Alpha, Beta and Operands.
func Run(r *Request, threads int, a, b, c unsafe.Pointer, args *kernel.Args) (*Schedule, error) {
	s := exact(r)
	if s == nil {
		return nil, runCold(r, threads, a, b, c, args)
	}
	s.Run(threads, a, b, c, args)
	return s, nil
}

// exact returns r's own schedule if it is in the cache, or else nil.
func exact(r *Request) *Schedule { return currentState().schedules.Get(r.hash(), r) }

// What a shape must have lost, in nanoseconds, before it moves up a step, and
// what it loses on each call (measured on an AMD Zen 3).
const (
	keepCost, planCost     = 3_000, 300
	generateCost, loopCost = 60_000, 40
	// lossPerCycle is how much slower the shared kernels are than exact ones.
	lossPerCycle = 0.02
)

// runCold runs a shape that has no exact schedule. At first it is planned anew
// on each call, which allocates nothing; then that plan is kept; and at last it
// gets its own kernels. Each step is taken once it would have paid for itself.
func runCold(r *Request, threads int, a, b, c unsafe.Pointer, args *kernel.Args) (err error) {
	hash, shared := r.hash(), *r
	shared.Shared = true
	s := currentState().schedules.Get(hash, &shared)
	switch {
	case s == nil && !heat.add(hash, planCost, keepCost):
		var passing Schedule
		shared.Passing = true
		if err := passing.build(&shared); err != nil {
			return err
		}
		passing.Run(threads, a, b, c, args)
		return nil
	case s == nil:
		s, err = Prepare(&shared)
	case heat.add(hash, loopCost+int(min(s.Cycles*lossPerCycle, generateCost)), generateCost):
		s, err = Prepare(r)
	}
	if err == nil {
		s.Run(threads, a, b, c, args)
	}
	return err
}

// Prepare returns the schedule for r, with all its code, and keeps it for Run.
func Prepare(r *Request) (*Schedule, error) {
	if r.intercept {
		return nil, &InterceptError{*r}
	}
	return currentState().schedules.Load(r.hash(), r, func() (*Schedule, int, error) {
		s := new(Schedule)
		err := s.build(r)
		return s, s.bytes(), err
	})
}

// build plans r and finds its kernels. If executable memory has run out, it
// falls back on the portable level.
func (s *Schedule) build(r *Request) error {
	state := currentState()
	s.plan(r)
	err := s.compile(state)
	if errors.Is(err, errNoMemory) {
		portable := *r
		portable.Machine = machineUpTo(kernel.Portable)
		*s = Schedule{}
		return s.build(&portable)
	}
	if state.ProfileLabels {
		s.label()
	}
	if state.Logger != nil && err == nil {
		state.Logger.Info("jitgemm: chose a schedule", "plan", s.Describe(state.Threads), "shared", r.Shared)
	}
	return err
}

// hash mixes the fields in which requests commonly differ.
func (r *Request) hash() uint64 {
	kind := uint64(r.A.Type) | uint64(r.B.Type)<<4 | uint64(r.C)<<8 | uint64(r.A.Layout)<<12 | uint64(r.B.Layout)<<14 |
		uint64(r.Alpha)<<16 | uint64(r.Beta)<<18
	return mix(mix(pair(r.M, r.N), pair(r.K, r.LDA)), mix(pair(r.LDB, r.LDC), kind))
}

func mix(x, y uint64) uint64 {
	high, low := bits.Mul64(x^0x9e3779b97f4a7c15, y^0xd1b54a32d192ed03)
	return high ^ low
}

func pair(x, y int) uint64 { return uint64(x) + bits.RotateLeft64(uint64(y), 32) }
