//go:build (amd64 || arm64) && !jitgemm_nojit

package contract

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/testchild"
	"github.com/jitgemm/jitgemm/isa"
)

// inOwnProcess is testchild.In, for a test that needs a generated level.
func inOwnProcess(t *testing.T, env ...string) bool {
	t.Helper()
	if testing.Short() || len(isa.Host().Levels) == 1 {
		t.Skip("it needs generated code, and a process of its own")
	}
	return testchild.In(t, env...)
}

// takeEveryPath returns the level that a new plan then gets.
func takeEveryPath(t *testing.T, seed uint64) string {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for range 12 {
		must(t, everyPath(random, 50))
	}
	plan, err := jitgemm.NewPlan[float32](jitgemm.Shape{M: 3, N: 51, K: 1 + int(seed)}, 1, 0)
	must(t, err)
	_, choice, _ := strings.Cut(plan.String(), ": ")
	return strings.Fields(choice)[0]
}

// useUpChunk makes the next kernel need a new mapping.
func useUpChunk() {
	execmem.PreferAnonymous(true)
	execmem.PreferAnonymous(false)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name   string
		refuse []func(*testing.T)
		why    string // empty if code still runs
	}{
		{"MDWE", []func(*testing.T){testchild.DenyWriteExecute}, ""},
		{"memfd", []func(*testing.T){testchild.RefuseMemfd}, ""},
		{"descriptors", []func(*testing.T){testchild.ExhaustDescriptors}, ""},
		{"executable", []func(*testing.T){testchild.RefuseExecutable}, "mprotect: operation not permitted"},
		{"MDWE_and_memfd", []func(*testing.T){testchild.DenyWriteExecute, testchild.RefuseMemfd}, "memfd_create: operation not permitted"},
		{"MDWE_and_descriptors", []func(*testing.T){testchild.DenyWriteExecute, testchild.ExhaustDescriptors}, "too many open files"},
	} {
		for _, when := range []string{"from_the_start", "later"} {
			t.Run(c.name+"_"+when, func(t *testing.T) {
				if !inOwnProcess(t) {
					return
				}
				log := listen(t)
				if when == "later" {
					takeEveryPath(t, 1)
					useUpChunk()
				}
				for _, refuse := range c.refuse {
					refuse(t)
				}
				want := slices.Max(isa.Host().Levels)
				if c.why != "" {
					want = jitgemm.Portable
				}
				if got := takeEveryPath(t, 2); got != want.String() {
					t.Errorf("a new plan runs on %s, want %v", got, want)
				}
				if n := log.count("no executable memory"); n != min(len(c.why), 1) || log.count(c.why) == 0 {
					t.Errorf("the log has %d refusals, want one that says %q if any", n, c.why)
				}
			})
		}
	}
}

func TestAddressSpaceRunsOutAndComesBack(t *testing.T) {
	if !inOwnProcess(t, "GOGC=off") { // so that no chunk is unmapped
		return
	}
	log := listen(t)
	best := takeEveryPath(t, 1)
	x, c := filled(16, 3.0), make([]float64, 16)
	multiply := func(k int) (*jitgemm.Plan[float64], error) {
		plan, err := jitgemm.NewPlan[float64](jitgemm.Shape{M: 4, N: 4, K: k}, 5, 0)
		if err != nil {
			return nil, err
		}
		return plan, expect("Run", plan.Run(x, x, c), c, float64(45*k))
	}
	_, err := multiply(2)
	must(t, err)
	useUpChunk()

	// The runtime dies if it can't map for itself, so the limit holds for one product only.
	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_AS, &limit))
	must(t, unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: uint64(status(t, "VmSize")), Max: limit.Max}))
	plan, err := multiply(3)
	must(t, errors.Join(err, unix.Setrlimit(unix.RLIMIT_AS, &limit)))
	if n := log.count("no executable memory: mmap: cannot allocate memory"); !strings.Contains(plan.String(), "portable") || n != 1 {
		t.Errorf("the plan is %v, and the log has %d refusals", plan, n)
	}
	for seed := uint64(20); takeEveryPath(t, seed) != best; seed++ {
		if seed == 100 {
			t.Fatal("new plans still run on the portable level")
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func TestRefusedCodeIsNotTriedOnEveryCall(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	takeEveryPath(t, 1)
	useUpChunk()
	testchild.RefuseExecutable(t)
	const calls = 300
	x, halves := filled[float32](77, 1), make([]jitgemm.BF16, 77)
	before := jitgemm.CacheStats().Misses
	for i := range calls {
		must(t, expect("Convert", jitgemm.Convert(halves, x), halves, jitgemm.ToBF16(1)))
		c := make([]float32, 7*7)
		must(t, expect("Gemm", jitgemm.Gemm(jitgemm.Shape{M: 7, N: 7, K: 1, LDA: 1 + i%10}, 3, x, x, 5, c), c, 3))
	}
	if misses := jitgemm.CacheStats().Misses - before; misses > calls/4 {
		t.Errorf("%d calls of each kind made %d attempts", calls, misses)
	}
}

func TestPortableMapsNothingExecutable(t *testing.T) {
	if !inOwnProcess(t, "JITGEMM_ISA=portable") {
		return
	}
	executable := func() []string {
		return slices.DeleteFunc(slices.Collect(strings.Lines(proc(t, "maps"))), func(line string) bool {
			return !strings.Contains(strings.Fields(line)[1], "x")
		})
	}
	before := executable()
	listen(t)
	takeEveryPath(t, 1)
	if after := executable(); !slices.Equal(before, after) || strings.Contains(proc(t, "maps"), "memfd:") {
		t.Errorf("the executable mappings were %q, and are %q", before, after)
	}
}
