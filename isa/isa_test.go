package isa

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestDetect(t *testing.T) {
	const (
		avx2   = "avx avx2 fma f16c"
		avx512 = " avx512f avx512bw avx512dq avx512vl"
	)
	for _, c := range []struct{ arch, flags, levels, reason string }{
		{"amd64", "", "portable", "avx2 needs avx, avx2, fma, f16c,"},
		{"amd64", "avx avx2 fma", "portable", "avx2 needs f16c,"},
		{"amd64", "avx avx2 f16c", "portable", "avx2 needs fma,"},
		{"amd64", "avx2 fma f16c", "portable", "avx2 needs avx,"},
		{"amd64", "avx fma f16c avx512vnni" + avx512, "portable", "avx2 needs avx2,"},
		{"amd64", avx2, "portable avx2", "avx512 needs avx512f, avx512bw, avx512dq, avx512vl,"},
		{"amd64", avx2 + " avx512f", "portable avx2", "avx512 needs avx512bw, avx512dq, avx512vl,"},
		{"amd64", avx2 + " avx512bw avx512dq avx512vl avx512vnni", "portable avx2", "avx512 needs avx512f,"},
		{"amd64", avx2 + avx512, "portable avx2 avx512", "avx512vnni needs avx512vnni,"},
		{"amd64", avx2 + avx512 + " avx512vnni", "portable avx2 avx512 avx512vnni", "avx512vnni is the highest"},
		{"386", avx2, "portable", "portable is the highest level for 386"},
		{"arm64", avx2, "portable", "neon needs fp, asimd,"},
		{"arm64", "fp asimddp", "portable", "neon needs asimd,"},
		{"arm64", "fp asimd", "portable neon", "neondot needs asimddp,"},
		{"arm64", "fp asimd asimddp", "portable neon neondot", "neondot is the highest"},
	} {
		flags := map[string]bool{}
		for name := range strings.FieldsSeq(c.flags) {
			flags[name] = true
		}
		got := detect(c.arch, flags)
		var levels []string
		for _, l := range got.Levels {
			levels = append(levels, l.String())
		}
		if strings.Join(levels, " ") != c.levels || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s with %q: got %v (%s), want %s (%s)", c.arch, c.flags, levels, got.Reason, c.levels, c.reason)
		}
	}
}

func TestFeaturesListsThosePresent(t *testing.T) {
	got := detect("amd64", map[string]bool{"avx": true, "avx2": false, "avx512vl": true, "asimd": true}).Features
	if want := []string{"avx", "avx512vl"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A misspelt name would turn a level off on every machine.
func TestEveryNeededFlagIsRead(t *testing.T) {
	flags := hostFlags()
	for _, r := range slices.Concat(ladder("amd64"), ladder("arm64")) {
		for _, name := range r.needs {
			if _, ok := flags[name]; !ok {
				t.Errorf("%v needs %s, which is never read", r.level, name)
			}
		}
	}
}

func TestHost(t *testing.T) {
	h := Host()
	t.Logf("%+v", *h)
	if h.Name == "" || h.Reason == "" || h.Levels[0] != kernel.Portable || !slices.IsSorted(h.Levels) {
		t.Errorf("incomplete description: %+v", *h)
	}
	if h.Caches.L1 < 4<<10 || h.Caches.L1 > 1<<20 {
		t.Errorf("an L1 of %d bytes is not credible", h.Caches.L1)
	}
	if runtime.GOARCH == "arm64" && !slices.Contains(h.Levels, kernel.NEON) {
		t.Errorf("no NEON on arm64: %s", h.Reason)
	}
}

func TestWithDefaults(t *testing.T) {
	for read, want := range map[kernel.Caches]kernel.Caches{
		{}:                                       {L1: defaultL1, L2: defaultL2, L3: defaultL3},
		{L1: 64 << 10, L2: 16 << 20}:             {L1: 64 << 10, L2: 16 << 20, L3: 16 << 20},
		{L1: 48 << 10, L2: 1 << 20, L3: 2 << 20}: {L1: 48 << 10, L2: 1 << 20, L3: 2 << 20},
	} {
		if got := withDefaults(read); got != want {
			t.Errorf("withDefaults(%v) = %v, want %v", read, got, want)
		}
	}
}

// Each level's integer instruction must take B as it is or widened, and fill a 32-bit lane.
func TestDescribe(t *testing.T) {
	for level := range kernel.Level(kernel.NumLevels) {
		target := Describe(level)
		if target.Level != level || (target.VectorBytes == 0) != (level == kernel.Portable) {
			t.Errorf("%v: %+v", level, target)
		}
		for _, b := range []kernel.Type{kernel.I8, kernel.U8} {
			r := target.Arithmetic(kernel.U8, b)
			fills := r.B.Size()*int(r.Group) == 4 || level == kernel.NEON
			if r.Acc != kernel.I32 || !fills || r.A.Size() != r.B.Size() || (r.B.Size() == 1 && r.B != b) {
				t.Errorf("%v multiplies a B of %v by %+v", level, b, r)
			}
		}
	}
}
