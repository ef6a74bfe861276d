package fuzz

import (
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testchild"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// exhaust leaves the process unable to install code, for good.
func exhaust(t *testing.T) {
	t.Helper()
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Skipf("no PR_SET_MDWE: %v", err)
	}
	must(t, unix.Setrlimit(unix.RLIMIT_NOFILE, new(unix.Rlimit)))
	if _, err := execmem.Install(make([]byte, 16<<20)); err == nil {
		t.Fatal("there is still executable memory")
	}
}

func TestWeightsOutliveExecutableMemory(t *testing.T) {
	level := slices.Max(testlevel.Levels(t))
	if testing.Short() || level == jitgemm.Portable {
		t.Skip("it needs generated code, and a process of its own")
	}
	if !testchild.In(t) {
		return
	}

	fusion := everyStep
	fusion.Packed = true
	var trials []oracle.Trial
	var packed []oracle.Plan
	for _, name := range []string{"u8s8-f32", "s8u8-s32", "f32s8-f32", "f16-bf16"} {
		trial := fusedNamed(t, name).New(oracle.Case{Shape: jitgemm.Shape{M: 29, N: 37, K: 13}}, fusion)
		trials, packed = append(trials, trial), append(packed, packOn(t, trial, route{level: level}))
	}
	exhaust(t)
	generated := jitgemm.CacheStats().Kernels
	for i, trial := range trials {
		must(t, trial.Check(packed[i].Run))
	}
	late := fusedNamed(t, "f32bf16-f32").New(oracle.Case{Shape: jitgemm.Shape{M: 3, N: 5, K: 7}}, fusion)
	must(t, late.Check(func() error { return late.Call() }))
	checkConvert(t, level, normals(100, 1), jitgemm.ToBF16)
	if now := jitgemm.CacheStats().Kernels; now != generated {
		t.Errorf("%d kernels were generated after memory had run out", now-generated)
	}
}
