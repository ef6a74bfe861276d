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

// Find completes a signature with the options, and returns what was kept for
// it, or nil, and the limit on threads. It checks nothing: a bad option only
// makes a signature that no good call has.
func Find[O AnyOption](s *Signature, options []O) (r *Ready, threads int) {
	const reproducible, shared, bad, levelShift = 1 << 32, 1 << 33, 1 << 34, 40
	state := currentState()
	level, threads := uint64(state.MaxLevel), state.Threads
	for i := range options {
		switch o := Option(options[i]); o.kind {
		case threadsOption:
			if threads = o.n; threads < 0 {
				s.Flags |= bad
			}
		case levelOption:
			if level = uint64(o.n); level >= kernel.NumLevels {
				s.Flags |= bad
			}
		case reproducibleOption:
			s.Flags |= reproducible
		case machineOption:
			s.machine = o.machine
		case sharedOption:
			s.Flags |= shared
		}
	}
	s.Flags |= level << levelShift
	return state.calls.Get(s.hash(), s), threads
}

// Keep lets Find find r under a signature that it completed.
func Keep(s *Signature, r Ready) {
	_, _ = currentState().calls.Load(s.hash(), s, func() (*Ready, int, error) { // which can't fail
		kept := r
		return &kept, int(unsafe.Sizeof(r)) + r.Schedule.bytes(), nil
	})
}
