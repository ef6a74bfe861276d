package fuzz

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// fuzzScenes runs a target for each of some kinds of test, on each level, with the same views on all.
func fuzzScenes(f *testing.F, kinds, seeds int, target func(t *testing.T, kind int, s oracle.Scene, r route)) {
	f.Helper()
	levels := testlevel.Levels(f)
	if testing.Short() {
		seeds = max(seeds/20, kinds)
	}
	for seed := range seeds {
		f.Add(uint8(seed%kinds), uint64(seed))
	}
	f.Fuzz(func(t *testing.T, kind uint8, seed uint64) {
		for _, level := range levels {
			random := rand.New(rand.NewPCG(seed, 0))
			scene := oracle.Scene{
				Random: random, Wildness: oneOf(random, 0, 0.05, 0.15, 0.15, 0.4),
				Placement: against(t, oneOf(random, guard.End, guard.Start)),
			}
			target(t, int(kind)%kinds, scene, oneOf(random, routes(level, 0, 3)...))
		}
	})
}

// drawShape returns so many sizes, whose product is at most limit.
func drawShape(random *rand.Rand, rank, limit int) []int {
	shape := make([]int, rank)
	for _, i := range random.Perm(rank) {
		size := 1 + random.IntN(min(limit, oneOf(random, 3, 5, 20, 70, 300)))
		if shape[i], limit = size, limit/size; random.IntN(60) == 0 {
			shape[i] = 0
		}
	}
	return shape
}

// shrink makes a limit small enough for an emulator, with -short.
func shrink(limit int) int {
	if testing.Short() {
		return limit / 6
	}
	return limit
}

// FuzzReorder checks views and Reorder against the reference, for every pair of types.
func FuzzReorder(f *testing.F) {
	all, evenTies := oracle.Reorderings(), testlevel.RoundsF16Ties(f)
	fuzzScenes(f, len(all), 30*len(all), func(t *testing.T, kind int, s oracle.Scene, r route) {
		if all[kind].RoundsToF16 && !evenTies {
			t.Skip("this processor rounds F16 ties away from zero")
		}
		shape := drawShape(s.Random, oneOf(s.Random, 0, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6), shrink(1200))
		if err := all[kind].Check(s, shape, oneOf(s.Random, 1, 1, 1, 1, 0.5, -1/3.0), r.options()...); err != nil {
			t.Fatalf("on %v\n%v", r, err)
		}
	})
}

// FuzzMatMul checks MatMul and MatMulFused against the reference.
func FuzzMatMul(f *testing.F) {
	all := oracle.Multiplications()
	fuzzScenes(f, len(all), 100*len(all), func(t *testing.T, kind int, s oracle.Scene, r route) {
		random := s.Random
		batch, sides := drawShape(random, oneOf(random, 0, 1, 1, 2, 2, 3, 4), 12), drawShape(random, 3, shrink(6000))
		if random.IntN(8) == 0 && !testing.Short() {
			sides = []int{33 + random.IntN(9), 1 + random.IntN(70), 1 + random.IntN(40)} // enough rows to pack B
		}
		operand := func(rows, cols, k int) []int {
			shape := slices.Clone(batch[oneOf(random, 0, 0, len(batch), random.IntN(len(batch)+1)):])
			for i := range shape {
				shape[i] = oneOf(random, shape[i], shape[i], shape[i], 1)
			}
			return oneOf(random, append(slices.Repeat([][]int{append(shape, rows, cols)}, 7), []int{k})...)
		}
		m, n, k := sides[0], sides[1], sides[2]
		if err := all[kind](s, operand(m, k, k), operand(k, n, k), r.options()...); err != nil {
			t.Fatalf("on %v\n%v", r, err)
		}
	})
}
