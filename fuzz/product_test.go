package fuzz

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// FuzzProduct checks a product against the reference on each level, and that
// its bits do not depend on the tier, the threads, the blocks or the alignment.
func FuzzProduct(f *testing.F) {
	levels := testlevel.Levels(f)
	fuzzRecipes(f, seeds(), func(t *testing.T, r recipe) {
		s := r.setup()
		trial := s.types.New(s.Case)
		for _, level := range levels {
			exercise(t, trial, s.routes(level), s.offsets)
		}
	})
}
