package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/extent"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Signature is a call's arguments as they came, unchecked. Checking and
// normalising them takes longer than a small product, so a call that has been
// seen to be good is found again by its Signature alone.
type Signature struct {
	M, N, K       int
	LDA, LDB, LDC int
	Flags         uint64 // the caller's in the low half, and the options' in the high
	machine       *kernel.Machine
}

func (s *Signature) hash() uint64 {
	const odd = 0xbf58476d1ce4e5b9 // these products run side by side, where nested mixes would wait
	return mix(pair(s.M, s.N)+pair(s.LDB, s.LDC)*odd, pair(s.K, s.LDA)+s.Flags*odd)
}

// Ready is an exact schedule, and what it needs of the caller's slices.
type Ready struct {
	Entry uintptr // the schedule's
	extent.Bounds
	Swapped  bool // the schedule takes B and A, in that order
	Schedule *Schedule
}

// under completes a public call's signature with what its options come to.
func (s *Signature) under(machine *kernel.Machine, reproducible, shared bool) {
	s.machine, s.Flags = machine, uint64(uint32(s.Flags))
	if reproducible {
		s.Flags |= 1 << 32
	}
	if shared {
		s.Flags |= 1 << 33
	}
}

// Find returns what was kept for a signature under the options, or nil, and the limit on threads.
func Find[O AnyOption](s *Signature, options []O) (r *Ready, threads int) {
	var settings Settings
	state := currentState()
	if resolve(&settings, state, options) != nil {
		return nil, 0
	}
	s.under(settings.Machine, settings.Reproducible, settings.Shared)
	return state.calls.Get(s.hash(), s), settings.Threads
}

// Keep lets Find find ready, which serves a request, under the signature of its
// call. It goes by the request, because the settings may have changed since.
func Keep(s *Signature, r *Request, ready Ready) {
	s.under(r.Machine, r.Reproducible, r.Shared)
	keep(s, ready)
}

func keep(s *Signature, r Ready) {
	_, _ = currentState().calls.Load(s.hash(), s, func() (*Ready, int, error) { // which can't fail
		kept := r
		return &kept, int(unsafe.Sizeof(r)) + r.Schedule.bytes(), nil
	})
}
