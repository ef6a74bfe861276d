package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/isa"
)

// foreignLevel returns a level of another architecture than the host's.
func foreignLevel() kernel.Level {
	if runtime.GOARCH == "arm64" {
		return kernel.AVX2
	}
	return kernel.NEON
}

func TestInfoSaysWhy(t *testing.T) {
	best, why := slices.Max(isa.Host().Levels), isa.Host().Reason
	limitLevel(t, best)
	if best != kernel.Portable && execmem.Available() != nil {
		best, why = kernel.Portable, "no executable memory"
	}
	expect(t, succeed(t, "info"), "^Caches +L1 [0-9]+ KiB", fmt.Sprintf("^Level +%v$", best), "^Why +"+why)

	limitLevel(t, foreignLevel())
	expect(t, succeed(t, "info"), fmt.Sprintf("^Level +%v$", best), "limits nothing.*another architecture")

	if len(isa.Host().Levels) > 1 {
		limitLevel(t, kernel.Portable)
		expect(t, succeed(t, "info"), "^Level +portable$", "^Why +JITGEMM_ISA=portable allows no higher")
	}
}

// Explain repeats what the library does at its door, so the two must agree.
func TestExplainMatchesThePlan(t *testing.T) {
	for _, level := range testlevel.Levels(t) {
		for _, combination := range allTypes() {
			for i, p := range products(combination) {
				if p.K > 250 || p.packed() || testing.Short() && i%5 != 0 {
					continue
				}
				p.machine, p.shared = hostAt(level), i%3 == 0
				e, err := p.explain()
				if err != nil {
					t.Fatal(err)
				}
				plan, err := p.plan(p.trial())
				if err != nil {
					t.Fatal(err)
				}
				if got := e.Describe(0); got != strings.Split(plan.String(), ", epilogue {")[0] {
					t.Errorf("%v: explained as %s, but planned as %v", p.Case, got, plan)
				}
			}
		}
	}
}

func TestBench(t *testing.T) {
	for _, level := range testlevel.Levels(t) {
		share := `[0-9]+%`
		if level == kernel.Portable {
			share = "-"
		}
		for _, combination := range oracle.All {
			expect(t, succeed(t, fmt.Sprintf("bench 9x17x5 -time 1ns -isa %v -type %s", level, combination.Name)),
				fmt.Sprintf(`^9×17×5 .* [0-9]+\.[0-9] +%s  .*: %v `, share, level), "agrees with the reference")
		}
	}
	expect(t, succeed(t, "bench -time 1ns -shared -beta 0.5 0x0x0 3 x 4 x 5"), "^0×0×0 .* scale", "^3×4×5 .* streamed")
}

func TestFailures(t *testing.T) {
	for line, want := range map[string]string{
		"bench 8x8x8 2000000x2000000x2000000":         "too large",
		"dump 2000000000x2000000000x2000000000":       "too large for any memory",
		"bench 8x8x8 -isa " + foreignLevel().String(): "cannot run here",
		"verify -isa " + foreignLevel().String():      "cannot run here",
		"dump -isa portable -o unused 8x8x8":          "nothing to write",
	} {
		expect(t, invoke(t, exitFailure, strings.Fields(line)...), want)
	}
}

func TestMemoryLimit(t *testing.T) {
	for s, fits := range map[size]bool{
		{4000, 4000, 4000}: true, {8000, 8000, 8000}: false, {1, 1, 1e7}: false, {0, 2e8, 0}: false,
	} {
		p := product{types: allTypes()[0], machine: hostAt(kernel.Portable)}
		p.M, p.N, p.K = s[0], s[1], s[2]
		if err := checkMemory(&p, 1<<30); (err == nil) != fits {
			t.Errorf("%v in 1 GiB: got %v, want fits = %t", s, err, fits)
		}
	}
}

func TestVerify(t *testing.T) {
	levels := testlevel.Levels(t)
	limitLevel(t, slices.Max(levels))
	out := succeed(t, "verify -type float32")
	for _, level := range levels {
		strategies := "scale direct dot streamed blocked"
		if level == kernel.Portable {
			strategies = "scale streamed blocked"
		}
		expect(t, out, fmt.Sprintf(`^\[.*\] %v +f32 +ok +%s; fused, packed$`, level, strategies))
	}
	expect(t, out, "^All [1-9][0-9]* products agree")
}

// idle is a trial whose plans leave C as it was.
type idle struct{ oracle.Trial }

func (i idle) Plan(options ...jitgemm.Option) (oracle.Plan, error) {
	plan, err := i.Trial.Plan(options...)
	plan.Run = func() error { return nil }
	return plan, err
}

func TestWrongResultsFail(t *testing.T) {
	broken := allTypes()[0]
	broken.New = func(c oracle.Case) oracle.Trial { return idle{oracle.All[0].New(c)} }
	var out strings.Builder
	err := verify(&out, []kernel.Level{kernel.Portable}, []types{broken})
	expect(t, fmt.Sprint(&out, err), "FAILED", "1 of 1 checks failed", "elements are wrong")

	p := product{types: broken, machine: hostAt(kernel.Portable)}
	p.M, p.N, p.K, p.Alpha = 2, 3, 4, 1
	expect(t, fmt.Sprint(bench(&out, []product{p}, 1)), "^2×3×4: wrong result")
}

func TestBenchFused(t *testing.T) {
	for _, level := range testlevel.Levels(t) {
		line := fmt.Sprintf("bench 9x17x5 1x1x1 0x0x0 -time 1ns -isa %v -type u8s8-u8 -epilogue Zeros,SCALES,gelu", level)
		expect(t, succeed(t, line), "^9×17×5 .*{ZeroA, ZeroB, ScaleA, ScaleB, GELU}$", "agrees with the reference")
		expect(t, succeed(t, line+" -packed"), "^9×17×5 .*packed weights$", "agrees with the reference")
	}
	// The unit goes with the multiplications, whatever C holds.
	expect(t, succeed(t, "bench 1x1x1 -time 1ns -type u8s8-f32"), " GOP/s ")
	expect(t, succeed(t, "bench 1x1x1 -time 1ns -type f32-s8"), " GFLOP/s ")
}

func TestVerifyFusesAndPacksEveryType(t *testing.T) {
	for _, combination := range allTypes() {
		all := products(combination)
		fused := slices.ContainsFunc(all, func(p product) bool { return p.fusion != nil && !p.packed() })
		packed := slices.ContainsFunc(all, func(p product) bool { return p.packed() })
		if want := combination.fusable(); fused != want || packed != want {
			t.Errorf("%s: fused %t and packed %t, want %t", combination.Name, fused, packed, want)
		}
	}
}

// The miniature must come to the same steps as the product that it stands in for.
func TestLoweredMatchesFullSize(t *testing.T) {
	for _, combination := range allTypes() {
		for _, p := range products(combination) {
			if p.fusion == nil {
				continue
			}
			plan, err := p.trial().Plan(jitgemm.MaxLevel(kernel.Portable), jitgemm.Option(engine.Intercept()))
			if err == nil {
				err = plan.Run()
			}
			full, ok := errors.AsType[*engine.InterceptError](err)
			if !ok {
				t.Fatalf("%v: intercepting gave %v", p.Case, err)
			}
			if got, err := p.lowered(); err != nil || got != full.Request.Epilogue {
				t.Errorf("%v: got %v, %v; want %v", p.Case, got, err, full.Request.Epilogue)
			}
		}
	}
}
