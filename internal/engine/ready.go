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
	Flags         uint64 // whatever else tells two calls apart
	Machine       *kernel.Machine
}

func (s *Signature) hash() uint64 {
	return mix(mix(pair(s.M, s.N), pair(s.K, s.LDA)), mix(pair(s.LDB, s.LDC), s.Flags))
}

// Ready is an exact schedule, and what it needs of the caller's slices.
type Ready struct {
	Entry uintptr // the schedule's
	extent.Bounds
	Swapped  bool // the schedule takes B and A, in that order
	Schedule *Schedule
}

// Find returns what was kept for a signature, or nil.
func Find(s *Signature) *Ready { return currentState().calls.Get(s.hash(), s) }

// Keep lets Find find r.
func Keep(s *Signature, r Ready) {
	_, _ = currentState().calls.Load(s.hash(), s, func() (*Ready, int, error) { // which can't fail
		kept := r
		return &kept, int(unsafe.Sizeof(r)) + r.Schedule.bytes(), nil
	})
}
