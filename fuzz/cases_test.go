package fuzz

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/ref"
)

// This file holds inputs of the kinds that other GEMM libraries have got wrong.

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func named(t *testing.T, name string) oracle.Types {
	t.Helper()
	i := slices.IndexFunc(oracle.All, func(types oracle.Types) bool { return types.Name == name })
	if i < 0 {
		t.Fatalf("no types are named %q", name)
	}
	return oracle.All[i]
}

func dot(k int) jitgemm.Shape { return jitgemm.Shape{M: 1, N: 1, K: k} }

// The oracle puts NaN in the padding and in whatever must not be read, and
// exercise puts the operands against guard pages.
func TestKnownPitfalls(t *testing.T) {
	type shape = jitgemm.Shape
	for name, c := range map[string]oracle.Case{
		"C unread in whole tiles": {Shape: shape{M: 24, N: 48, K: 4}, Alpha: 2},
		"C unread in edge tiles":  {Shape: shape{M: 25, N: 51, K: 4}, Alpha: 2},
		"C unread without K":      {Shape: shape{M: 25, N: 51}, Alpha: 2},
		"A and B unread":          {Shape: shape{M: 25, N: 51, K: 4}, Beta: 2},
		"nothing read":            {Shape: shape{M: 25, N: 51, K: 4}},
		"ragged edge":             {Shape: shape{M: 64, N: 239, K: 64, LDB: 240, LDC: 240}, Alpha: 1},
		"three strides":           {Shape: shape{M: 13, N: 13, K: 13, LDA: 14, LDB: 17, LDC: 23}, Alpha: 1, Beta: 1},
		"one row":                 {Shape: shape{M: 1, N: 16, K: 13}, Alpha: 1},
		"one row, B transposed":   {Shape: shape{M: 1, N: 16, K: 13, TransB: jitgemm.Trans}, Alpha: 1},
	} {
		t.Run(name, func(t *testing.T) {
			for _, types := range []string{"f32", "f64"} {
				trial := named(t, types).New(c)
				for _, level := range testlevel.Levels(t) {
					exercise(t, trial, routes(level, 0, 2), [3]int{1, 2, 3})
				}
			}
		})
	}
}

// A K short enough to bake in may still take several steps, if the rows of B are
// long or crowd L1.
func TestShortKInSeveralSteps(t *testing.T) {
	type shape = jitgemm.Shape
	for name, s := range map[string]shape{
		"one row":      {M: 1, N: 1030, K: 27},
		"crowded rows": {M: 5, N: 250, K: 20, LDB: 1024},
	} {
		t.Run(name, func(t *testing.T) {
			trial := named(t, "f32").New(oracle.Case{Shape: s, Alpha: 2, Beta: -1})
			for _, level := range testlevel.Levels(t) {
				exercise(t, trial, routes(level, 0, 2), [3]int{1, 2, 3})
			}
		})
	}
}

func TestEmptySumClearsC(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		c := []float32{7}
		must(t, jitgemm.Gemm(dot(0), 1, nil, nil, 0, c, jitgemm.MaxLevel(level)))
		if c[0] != 0 {
			t.Errorf("got %v, want 0", c[0])
		}
	})
}

// Each product differs from the first in one thing, and all meet in one cache.
func TestNeighbouringSignatures(t *testing.T) {
	first := oracle.Case{Shape: jitgemm.Shape{M: 6, N: 6, K: 6, LDA: 8, LDB: 8, LDC: 8}, Alpha: 2, Beta: 2}
	changes := []func(*oracle.Case){
		func(*oracle.Case) {},
		func(c *oracle.Case) { c.M++ },
		func(c *oracle.Case) { c.N++ },
		func(c *oracle.Case) { c.K++ },
		func(c *oracle.Case) { c.LDA++ },
		func(c *oracle.Case) { c.LDB++ },
		func(c *oracle.Case) { c.LDC++ },
		func(c *oracle.Case) { c.LDC += 1 << 8 },
		func(c *oracle.Case) { c.TransA = jitgemm.Trans },
		func(c *oracle.Case) { c.TransA = jitgemm.ConjTrans },
		func(c *oracle.Case) { c.TransB = jitgemm.Trans },
		func(c *oracle.Case) { c.TransB = jitgemm.ConjTrans },
		func(c *oracle.Case) { c.Order = jitgemm.ColMajor },
		func(c *oracle.Case) { c.Alpha = 0 },
		func(c *oracle.Case) { c.Alpha = 1 },
		func(c *oracle.Case) { c.Alpha = 3 },
		func(c *oracle.Case) { c.Beta = 0 },
		func(c *oracle.Case) { c.Beta = 1 },
		func(c *oracle.Case) { c.Beta = 3 },
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, types := range oracle.All {
			for i, change := range changes {
				if i > 0 && !types.Scaled && testing.Short() {
					break
				}
				c := first
				change(&c)
				trial := types.New(c)
				// The call before the plan looks among the others; the one after finds its own.
				call := func() error { return trial.Call(jitgemm.MaxLevel(level)) }
				before := trial.Check(call)
				plan, err := trial.Plan(jitgemm.MaxLevel(level))
				must(t, err)
				if err := errors.Join(before, trial.Check(plan.Run), trial.Check(call)); err != nil {
					t.Fatalf("%v: %v", trial, err)
				}
			}
		}
	})
}

// Offsets past 2 GiB overflow a displacement, and past 4 GiB an unsigned one.
func TestHugeStrides(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("the address space is too small")
	}
	const far = 600_000_000 // elements in 4.8 GB
	for name, s := range map[string]jitgemm.Shape{
		"C":            {M: 150, N: 11, K: 9, LDC: 2_400_000},
		"A":            {M: 150, N: 11, K: 9, LDA: 4_000_000},
		"A transposed": {M: 11, N: 9, K: 150, LDA: 4_000_000, TransA: jitgemm.Trans},
		"B":            {M: 9, N: 11, K: 150, LDB: 4_000_000},
		"B transposed": {M: 1, N: 150, K: 70, LDB: 4_000_000, TransB: jitgemm.Trans},
		"one step":     {M: 2, N: 2, K: 2, LDA: far, LDB: far + 1, LDC: far + 2},
	} {
		t.Run(name, func(t *testing.T) {
			stored := storageOf(s)
			var sparse, dense [3][]float64
			for i, x := range stored {
				sparse[i] = guard.Sparse[float64](t, (x.lines-1)*x.stride+x.length)
				for n := range x.lines * x.length {
					dense[i] = append(dense[i], float64((n*n+i)%11-5))
				}
			}
			plain, want := oracle.RefShape(s), slices.Clone(dense[2])
			plain.LDA, plain.LDB, plain.LDC = 0, 0, 0
			ref.Gemm(plain, 1.0, dense[0], dense[1], 1, want)

			for _, level := range testlevel.Levels(t) {
				for _, r := range routes(level, 0, 2) {
					for i, x := range stored {
						for line := range x.lines {
							copy(sparse[i][line*x.stride:][:x.length], dense[i][line*x.length:])
						}
					}
					if !r.shared {
						_, err := jitgemm.NewPlan(s, 1.0, 1.0, r.options()...) // warms Gemm
						must(t, err)
					}
					must(t, jitgemm.Gemm(s, 1, sparse[0], sparse[1], 1, sparse[2], r.options()...))
					for i := range s.M {
						if got, want := sparse[2][i*stored[2].stride:][:s.N], want[i*s.N:][:s.N]; !slices.Equal(got, want) {
							t.Fatalf("%v: row %d is %v, want %v", r, i, got, want)
						}
					}
				}
			}
		})
	}
}

func TestSmallWorkStaysOnOneThread(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		plan, err := jitgemm.NewPlan[float32](jitgemm.Shape{M: 16, N: 16, K: 16}, 1, 0, jitgemm.MaxLevel(level), jitgemm.Threads(64))
		must(t, err)
		if c, want := choiceOf(t, plan), strategyOn(level, "direct"); c.strategy != want || c.threads != 1 {
			t.Errorf("got %v, want %s on one thread", plan, want)
		}
	})
}

func TestVectorProductPacksNoMatrix(t *testing.T) {
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for trans, strategy := range map[jitgemm.Transpose]string{jitgemm.NoTrans: "dot", jitgemm.Trans: "streamed"} {
			s := jitgemm.Shape{M: 4000, N: 1, K: 2000, TransA: trans}
			plan, err := jitgemm.NewPlan[float64](s, 1, 0, jitgemm.MaxLevel(level), jitgemm.Threads(2))
			must(t, err)
			if c, want := choiceOf(t, plan), strategyOn(level, strategy); c.strategy != want || c.threads != 2 {
				t.Errorf("got %v, want %s on two threads", plan, want)
			}
		}
	})
}
