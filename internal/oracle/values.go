package oracle

import (
	"math"
	"math/rand/v2"
)

// source draws the elements of one operand. It uses only the generator's raw
// output and exact arithmetic, so that every platform draws the same.
type source struct {
	traits
	data  Data
	scale float64 // of Exact data
	// rarity is how many elements there are to each NaN or infinity.
	rarity uint64
	random *rand.PCG
}

func (s *source) element() complex128 {
	if s.parts == 2 {
		return complex(s.part(), s.part())
	}
	return complex(s.part(), 0)
}

func (s *source) part() float64 {
	r := s.random.Uint64()
	switch {
	case s.data == Random && !s.integer:
		// Unequal exponents make a change in the order of summation show.
		return float64(int64(r)>>10) * 0x1p-53 / float64(int(1)<<(r%4))
	case s.data == Special && s.integer:
		return [...]float64{s.lowest, s.highest}[r%2]
	case s.data == Special && r%s.rarity == 0:
		return [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[r>>32%3]
	}
	return (s.lowest + float64(r>>32%uint64(s.highest-s.lowest+1))) * s.scale
}
