package fuzz

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// allocations returns how many a warm call of f makes. Unlike
// testing.AllocsPerRun it leaves GOMAXPROCS alone, so that workers do run.
func allocations(t *testing.T, f func() error) uint64 {
	t.Helper()
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool drop items")
	}
	// A call is warm once every processor that its threads land on has filled its
	// own pools, which in an emulator can take dozens of calls.
	const attempts, calls = 100, 2
	var before, after runtime.MemStats
	for range attempts {
		runtime.ReadMemStats(&before)
		for range calls {
			must(t, f())
		}
		runtime.ReadMemStats(&after)
		if after.Mallocs == before.Mallocs {
			break
		}
	}
	return (after.Mallocs - before.Mallocs + calls - 1) / calls
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	names := []string{"f32", "c128", "u8s8", "bf16-bf16"}
	if testing.Short() {
		names = names[:1]
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, name := range names {
			for _, landmark := range landmarks {
				trial := named(t, name).New(landmark.setup().Case)
				for _, r := range routes(level, 0, 3) {
					if r.shared {
						continue
					}
					plan, options := r.prepare(t, trial), r.options()
					byPlan, byCall := allocations(t, plan.Run), allocations(t, func() error { return trial.Call(options...) })
					if byPlan+byCall > 0 {
						t.Errorf("%v: %d allocations by the plan, and %d by the call", plan, byPlan, byCall)
					}
				}
			}
		}
	})
}

func TestOptionsAndNewShapesDoNotAllocate(t *testing.T) {
	const n = 24
	a, b, c := make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)
	s := jitgemm.Shape{M: n, N: n, K: n}
	must(t, jitgemm.Warmup(2.0, 1.0, s))
	for name, call := range map[string]func() error{
		"after Warmup": func() error { return jitgemm.Gemm(s, 2, a, b, 1, c) },
		"with options": func() error {
			return jitgemm.Mul(s, a, b, c, jitgemm.Threads(2), jitgemm.MaxLevel(0), jitgemm.Reproducible())
		},
		"a new shape each time": func() error {
			other := s
			other.M, other.K, other.LDA = 12, 12, n+int(c[n*n-1])
			c[n*n-1]++
			return jitgemm.Gemm(other, 1, a, b, 0, c)
		},
	} {
		if got := allocations(t, call); got > 0 {
			t.Errorf("%s: %d allocations", name, got)
		}
	}
}

// Workspace that two calls shared would mix up their operands.
func TestConcurrentCallsKeepApart(t *testing.T) {
	callers, rows := 4, 100_000
	if testing.Short() {
		callers, rows = 3, 2000
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, s := range []jitgemm.Shape{
			{M: rows, N: 3, K: 3, TransB: jitgemm.Trans},
			{M: 53, N: 47, K: 37, TransA: jitgemm.Trans},
			{M: 2, N: 3, K: splitDepth},
		} {
			var group sync.WaitGroup
			for caller := range callers {
				group.Go(func() {
					trial := oracle.All[0].New(oracle.Case{Shape: s, Alpha: 1, Seed: uint64(caller)})
					for _, r := range routes(level, 0, 3) {
						if err := trial.Check(func() error { return trial.Call(r.options()...) }); err != nil {
							t.Errorf("%v\non %v\n%v", trial, r, err)
						}
					}
				})
			}
			group.Wait()
		}
	})
}

func TestOnePlanServesManyGoroutines(t *testing.T) {
	s := jitgemm.Shape{M: 53, N: 47, K: 37, TransB: jitgemm.Trans}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		for _, r := range routes(level, 0, 3) {
			if r.shared {
				continue
			}
			plan, err := jitgemm.NewPlan[float32](s, 1, 0, r.options()...)
			must(t, err)
			var group sync.WaitGroup
			for _, v := range []float32{1, 2, 3, 4} {
				group.Go(func() {
					a, b := slices.Repeat([]float32{v}, s.M*s.K), slices.Repeat([]float32{v + 1}, s.K*s.N)
					want := slices.Repeat([]float32{v * (v + 1) * float32(s.K)}, s.M*s.N)
					for range 5 {
						c := make([]float32, len(want))
						if err := plan.Run(a, b, c); err != nil || !slices.Equal(c, want) {
							t.Errorf("%v: the caller with %v got another's result, or the error %v", plan, v, err)
						}
					}
				})
			}
			group.Wait()
		}
	})
}

// Eviction must not unmap code that a plan holds or that a goroutine is running.
func TestCodeOutlivesEviction(t *testing.T) {
	config, err := jitgemm.CurrentConfig()
	must(t, err)
	t.Cleanup(func() { must(t, jitgemm.Configure(config)) })
	tiny := config
	tiny.CacheBytes = 16 << 10
	must(t, jitgemm.Configure(tiny))

	rounds := 20
	if testing.Short() {
		rounds = 4
	}
	eachLevel(t, func(t *testing.T, level jitgemm.Level) {
		var group sync.WaitGroup
		for caller := range 4 {
			group.Go(func() {
				if err := churn(level, caller, rounds); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	})
}

// churn makes plans for new shapes, and runs each after a collection. It runs
// the first of them again in every round.
func churn(level jitgemm.Level, caller, rounds int) error {
	var first func() error
	for round := range rounds {
		s := jitgemm.Shape{M: 5 + caller, N: 3 + round, K: 7, TransB: jitgemm.Transpose(round % 2)}
		trial := oracle.All[0].New(oracle.Case{Shape: s, Alpha: 1})
		plan, err := trial.Plan(jitgemm.MaxLevel(level))
		if err != nil {
			return err
		}
		run := func() error { return trial.Check(plan.Run) }
		if first == nil {
			first = run
		}
		runtime.GC()
		call := func() error { return trial.Call(jitgemm.MaxLevel(level)) }
		if err := errors.Join(run(), first(), trial.Check(call)); err != nil {
			return fmt.Errorf("%v: %w", trial, err)
		}
	}
	return nil
}
