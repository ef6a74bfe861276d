package fuzz

import (
	"math/rand/v2"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// A recipe is the input of a fuzz target, and every value of it is a valid
// product. It is made of numbers because the fuzzer would spend most of its time
// trying to shorten a string of bytes.
type recipe struct {
	types   uint8  // in oracle.All
	m, n, k uint16 // of the row-major product
	flags   uint8
	style   uint32 // seeds all that has no bearing on the strategy
}

// The flags.
const (
	transA = 1 << iota
	transB
	noAlpha // alpha has no real part
)

// fuzzRecipes runs a target on the seeds, and on what the fuzzer makes of them.
func fuzzRecipes(f *testing.F, seeds []recipe, target func(*testing.T, recipe)) {
	f.Helper()
	for _, r := range seeds {
		f.Add(r.types, r.m, r.n, r.k, r.flags, r.style)
	}
	f.Fuzz(func(t *testing.T, types uint8, m, n, k uint16, flags uint8, style uint32) {
		target(t, recipe{types, m, n, k, flags, style})
	})
}

// setup is a recipe in full.
type setup struct {
	oracle.Case
	types           oracle.Types
	offsets         [3]int
	caches, threads int
}

func (s setup) routes(level jitgemm.Level, extra ...jitgemm.Option) []route {
	return routes(level, s.caches, s.threads, extra...)
}

func (r recipe) setup() setup {
	random := rand.New(rand.NewPCG(uint64(r.style), 0))
	s := setup{
		types:   oracle.All[int(r.types)%len(oracle.All)],
		caches:  oneOf(random, 0, 0, 0, 1),
		threads: 2 + random.IntN(6),
	}
	s.M, s.N, s.K = r.sizes()
	if r.flags&transA != 0 {
		s.TransA = oneOf(random, jitgemm.Trans, jitgemm.ConjTrans)
	}
	if r.flags&transB != 0 {
		s.TransB = oneOf(random, jitgemm.Trans, jitgemm.ConjTrans)
	}
	if s.Order = oneOf(random, jitgemm.RowMajor, jitgemm.ColMajor); s.Order == jitgemm.ColMajor {
		s.M, s.N, s.TransA, s.TransB = s.N, s.M, s.TransB, s.TransA
	}
	for i, ld := range []*int{&s.LDA, &s.LDB, &s.LDC} {
		length := max(storageOf(s.Shape)[i].length, 1)
		// The last choice makes lines fall on the same few sets of a cache, or all on one.
		round := 63
		if storageOf(s.Shape)[i].lines <= 128 && r.style>>i&1 == 0 && !testing.Short() {
			round = 1023
		}
		*ld = oneOf(random, 0, length, length+1, length+random.IntN(20), length+random.IntN(20), (length+round)&^round)
		s.offsets[i] = random.IntN(oracle.Margin)
	}

	s.Alpha = oneOf[complex128](random, 1, 1, -1, 1+2i, -0.5-0.25i, 0.3-1.7i)
	if r.flags&noAlpha != 0 {
		s.Alpha = oneOf[complex128](random, 0, 0, 1i)
	}
	s.Beta = oneOf[complex128](random, 0, 0, 1, 1, -1, 1+2i, -0.5-0.25i, 1i, 0.3-1.7i)
	// Only random data shows a change in the order of summation, so it gets half.
	s.Data = oneOf(random, oracle.Exact, oracle.Special, oracle.Subnormal, oracle.Random, oracle.Random, oracle.Random)
	s.Seed = uint64(r.style)
	return s
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// The limits on a recipe's size, which keep one run to a fraction of a second.
const (
	maxTerms    = 1 << 21
	maxElements = 1 << 16
)

func (r recipe) sizes() (m, n, k int) {
	x, y, z := int64(r.m), int64(r.n), int64(r.k)
	for x*y*z > maxTerms || max(x*y, x*z, y*z) > maxElements {
		switch max(x, y, z) {
		case x:
			x /= 2
		case y:
			y /= 2
		default:
			z /= 2
		}
	}
	return int(x), int(y), int(z)
}

// storage is how an operand lies in memory.
type storage struct {
	lines, length, stride int
}

// storageOf returns the storage of A, B and C.
func storageOf(s jitgemm.Shape) [3]storage {
	of := func(rows, cols, ld int, trans jitgemm.Transpose) storage {
		if (trans != jitgemm.NoTrans) != (s.Order == jitgemm.ColMajor) {
			rows, cols = cols, rows
		}
		if ld == 0 {
			ld = cols
		}
		return storage{rows, cols, ld}
	}
	return [3]storage{of(s.M, s.K, s.LDA, s.TransA), of(s.K, s.N, s.LDB, s.TransB), of(s.M, s.N, s.LDC, jitgemm.NoTrans)}
}
