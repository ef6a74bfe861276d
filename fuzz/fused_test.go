package fuzz

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

var fusedTypes = oracle.AllFused()

func fusedNamed(t *testing.T, name string) oracle.FusedTypes {
	t.Helper()
	i := slices.IndexFunc(fusedTypes, func(f oracle.FusedTypes) bool { return f.Name == name })
	if i < 0 {
		t.Fatalf("no fused types are named %q", name)
	}
	return fusedTypes[i]
}

// everyStep is the longest epilogue.
var everyStep = oracle.Fusion{
	ZeroA: oracle.Full, ZeroB: oracle.Full, ScaleA: oracle.Full, ScaleB: oracle.Full, Bias: oracle.Full, RowBias: oracle.Full,
	Add: oracle.Shared, Multiply: oracle.Full, Activation: jitgemm.Clamp,
}

func (r recipe) fusedTypes(t *testing.T) oracle.FusedTypes {
	t.Helper()
	types := fusedTypes[int(r.types)%len(fusedTypes)]
	if strings.HasSuffix(types.Name, "-f16") && !testlevel.RoundsF16Ties(t) {
		t.Skip("this processor rounds F16 ties away from zero")
	}
	return types
}

// fusion draws a kind of epilogue.
func (r recipe) fusion() (f oracle.Fusion) {
	random := rand.New(rand.NewPCG(uint64(r.style), 1))
	switch random.IntN(16) {
	case 0:
		return f
	case 1:
		return everyStep
	}
	for _, p := range []*oracle.Presence{&f.ZeroA, &f.ZeroB, &f.Bias, &f.RowBias, &f.Add, &f.Multiply} {
		*p = oneOf(random, oracle.Absent, oracle.Absent, oracle.Absent, oracle.Full, oracle.Full, oracle.Shared)
	}
	// Without scales, most sums lie where an activation is flat or an 8-bit C saturates.
	for _, p := range []*oracle.Presence{&f.ScaleA, &f.ScaleB} {
		*p = oneOf(random, oracle.Absent, oracle.Full, oracle.Full, oracle.Shared)
	}
	f.Activation = jitgemm.Activation(max(0, random.IntN(int(jitgemm.Tanh)+3)-2))
	return f
}

// fusedSeeds deals the landmarks and the edges out among the types. With -short
// each combination has one seed, and otherwise a dozen.
func fusedSeeds() []recipe {
	random := rand.New(rand.NewPCG(2, 2))
	upTo := func(n int) uint16 { return uint16(1 + random.IntN(n)) }
	all := make([]recipe, 12*len(fusedTypes))
	if testing.Short() {
		all = all[:len(fusedTypes)]
	}
	for i := range all {
		// Both lists are passed at a pace that has no factor in common with the number of types.
		r := recipe{m: upTo(30), n: uint16(1 + i%widestEdge), k: upTo(40), flags: uint8(random.IntN(4))}
		if turn := i % (2*len(landmarks) + 1); turn%2 == 1 {
			flags := r.flags
			if r = landmarks[turn/2]; i%3 == 2 {
				r.flags = flags
			}
		}
		r.types, r.style = uint8(i%len(fusedTypes)), uint32(i)
		all[i] = r
	}
	return all
}

// FuzzFused does for MulFused and FusedPlan what FuzzProduct does for Mul and its plans.
func FuzzFused(f *testing.F) {
	levels := testlevel.Levels(f)
	fuzzRecipes(f, fusedSeeds(), func(t *testing.T, r recipe) {
		s := r.setup()
		trial := r.fusedTypes(t).New(s.Case, r.fusion())
		for _, level := range levels {
			exercise(t, trial, s.routes(level), s.offsets)
		}
	})
}

// FuzzPacked checks MulPacked against the reference on each level, and that its
// bits do not depend on the threads or the blocks.
func FuzzPacked(f *testing.F) {
	levels, all := testlevel.Levels(f), fusedSeeds()
	if testing.Short() {
		// A kind of product takes dozens of kernels, which is slow in an emulator.
		all = slices.DeleteFunc(all, func(r recipe) bool { return r.types%4 != 1 })
	}
	fuzzRecipes(f, all, func(t *testing.T, r recipe) {
		s, fusion := r.setup(), r.fusion()
		if s.Order == jitgemm.ColMajor {
			s.M, s.N, s.TransB, s.LDB = s.N, s.M, s.TransA, s.LDA
		}
		s.Order, s.TransA, fusion.Packed = jitgemm.RowMajor, jitgemm.NoTrans, true
		s.LDA = s.K + s.offsets[0]%3
		trial := r.fusedTypes(t).New(s.Case, fusion)
		for _, level := range levels {
			exercisePacked(t, trial, level, s)
		}
	})
}

// exercisePacked packs and multiplies with the operands against a guard page:
// on one side with the host's caches, and on the other with tiny ones and threads.
func exercisePacked(t *testing.T, trial oracle.Trial, level jitgemm.Level, s setup) {
	t.Helper()
	w := witness{trial: trial}
	for i, r := range []route{{level: level, threads: 1}, {level: level, tiny: &tinyMachines[level][s.caches], threads: s.threads}} {
		side := guard.Side((i + s.threads) % 2)
		p := against(t, side)
		trial.Move(p, p, p)
		w.check(t, r, packOn(t, trial, r), "guarded at the "+side.String())
	}
}

func packOn(t *testing.T, trial oracle.Trial, r route) oracle.Plan {
	t.Helper()
	weights, err := trial.Plan(r.options()...)
	if err != nil || !strings.HasSuffix(weights.String(), ": "+r.level.String()) {
		t.Fatalf("%v\nasked for %v\nand got %v, %v", trial, r, weights, err)
	}
	return weights
}

// The epilogue is applied in a different place by each of these.
func TestFusedSeedsReachEverything(t *testing.T) {
	if testing.Short() {
		t.Skip("the short seeds are a sample")
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		reached := make(map[string]bool)
		for _, r := range fusedSeeds() {
			s := r.setup()
			trial := fusedTypes[r.types].New(s.Case, r.fusion())
			for _, route := range slices.DeleteFunc(s.routes(level), func(r route) bool { return r.shared }) {
				for _, feature := range features(s.Shape, choiceOf(t, route.prepare(t, trial))) {
					reached[feature] = true
				}
			}
		}
		for _, feature := range []string{
			"direct", "dot", "dot in chunks", "streamed", "streamed in chunks", "blocked in chunks", "blocked on threads",
			"K split", "several blocks of rows", "several blocks of columns",
		} {
			if strategy, _, _ := strings.Cut(feature, " "); strategyOn(level, strategy) == strategy && !reached[feature] {
				t.Errorf("no seed reaches %q", feature)
			}
		}
	})
}
