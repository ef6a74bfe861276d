package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// phase is what the kernels do with their sums at one step of K.
type phase uint8

const (
	toC       phase = iota << 1 // the first chunk: C = alpha·s + beta·C
	addToC                      // a later chunk: C += alpha·s
	toCarry                     // part of a chunk, whose chain the next step takes up
	toSums                      // the first chunk, where C cannot hold the sums
	addToSums                   // a later one
	sumsToC                     // the last, which brings the others with it
	numPhases

	// partial is added for a step that takes up a chain (in the Outer form), or
	// that ends with part of a vector (in the Dot form).
	partial phase = 1
)

// phaseAt returns the phase of the step of K that starts at k.
func (s *Schedule) phaseAt(k int) phase {
	if s.K <= s.KC && !s.Indirect { // the only step; most products have just one
		return toC | s.tail()
	}
	next, within := k+min(s.KC, s.K-k), s.Chunk-1 // a chunk is a power of two
	p, first := toC, k < s.Chunk || s.Segment < s.K && k%s.Segment < s.Chunk
	switch {
	case next < s.K && next&within != 0:
		p = toCarry
	case !s.Indirect && !first:
		p = addToC
	case !s.Indirect:
	case next >= s.K && s.Segment >= s.K:
		p = sumsToC
	case first:
		p = toSums
	default:
		p = addToSums
	}
	if k&within != 0 {
		p |= partial
	}
	if next >= s.K {
		p |= s.tail()
	}
	return p
}

func (s *Schedule) tail() phase {
	if s.Kernel.Form == kernel.Dot && s.Kernel.Tail > 0 {
		return partial
	}
	return 0
}

// phases returns the phases that occur. The first and last two chunks have them all.
func (s *Schedule) phases() (used [numPhases]bool) {
	for k := 0; k == 0 || k < s.K; k += min(s.KC, max(s.K-k, 1)) { // K may be near the largest int
		if k == 2*s.Chunk {
			k = max(k, (s.K/s.Chunk-2)*s.Chunk)
		}
		used[s.phaseAt(k)] = true
	}
	if s.Segment < s.K {
		used[sumsToC] = true
	}
	return used
}
