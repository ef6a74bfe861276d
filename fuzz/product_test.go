package fuzz

import (
	"testing"

	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// FuzzProduct checks a product against the reference on each level, and that
// its bits do not depend on the tier, the threads, the blocks or the alignment.
func FuzzProduct(f *testing.F) {
	levels := testlevel.Levels(f)
	addSeeds(f, seeds())
	f.Fuzz(func(t *testing.T, input []byte) {
		r := decode[recipe](t, input)
		trial := r.types().New(r.product())
		for _, level := range levels {
			exercise(t, trial, r.routes(level), r.offsets())
		}
	})
}
