package contract

import (
	"bytes"
	"errors"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/testchild"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// transcript is a log, to be read when no call is under way.
type transcript struct{ bytes.Buffer }

func (l *transcript) logger() *slog.Logger  { return slog.New(slog.NewTextHandler(l, nil)) }
func (l *transcript) count(text string) int { return strings.Count(l.String(), text) }

func listen(t *testing.T) *transcript {
	t.Helper()
	log := new(transcript)
	configure(t, func(c *jitgemm.Config) { c.Logger = log.logger() })
	return log
}

func cube(n int) jitgemm.Shape { return jitgemm.Shape{M: n, N: n, K: n} }

func TestVerboseFollowsTheDefaultLogger(t *testing.T) {
	if !testchild.In(t, "JITGEMM_VERBOSE= True ") {
		return
	}
	var early, late transcript
	slog.SetDefault(early.logger())
	must(t, jitgemm.Warmup[float32](1, 0, cube(5)))
	slog.SetDefault(late.logger())
	for range 3 {
		must(t, jitgemm.Warmup[float32](1, 0, cube(6)))
	}
	kernels := early.count("generated a kernel") + late.count("generated a kernel")
	if early.count("chose a level") != 1 || early.count("chose a schedule") != 1 || int64(kernels) != jitgemm.CacheStats().Kernels ||
		late.count(`plan="float32 6×6×6 NN`) != 1 {
		t.Errorf("the first logger got\n%s\nand the second\n%s", &early, &late)
	}
	if log := listen(t); log.count("chose a level") != 1 {
		t.Errorf("a logger that came late got %q", log)
	}
}

func TestBadVariableFailsEveryPathUntilConfigure(t *testing.T) {
	if !testchild.In(t, "JITGEMM_THREADS=many", "JITGEMM_ISA= Portable") {
		return
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, p := range paths[:len(paths)-1] { // gonum's methods can only panic
		if err := p.run(random, 40, 40, 40); err == nil || !strings.Contains(err.Error(), `JITGEMM_THREADS is "many"`) {
			t.Errorf("%s: got %v", p.name, err)
		}
	}
	config, err := jitgemm.CurrentConfig()
	if err == nil || config.MaxLevel != jitgemm.Portable || config.Threads != 0 || config.CacheBytes != 32<<20 ||
		config.Logger != nil || config.PerfMap || config.ProfileLabels {
		t.Errorf("got %+v, %v", config, err)
	}
	must(t, jitgemm.Configure(config))
	must(t, everyPath(random, 40))
}

func TestConfigure(t *testing.T) {
	before, err := jitgemm.CurrentConfig()
	must(t, err)
	for name, spoil := range map[string]func(*jitgemm.Config){
		"CacheBytes":    func(c *jitgemm.Config) { c.CacheBytes = -1 },
		"Threads":       func(c *jitgemm.Config) { c.Threads = -1 },
		"MaxLevel":      func(c *jitgemm.Config) { c.MaxLevel = 99 },
		"CurrentConfig": func(c *jitgemm.Config) { *c = jitgemm.Config{Threads: 2} },
	} {
		bad := before
		spoil(&bad)
		err := jitgemm.Configure(bad)
		if now, _ := jitgemm.CurrentConfig(); err == nil || !strings.Contains(err.Error(), name) || now != before {
			t.Errorf("%+v gives %v, and leaves %+v", bad, err, now)
		}
	}

	best := slices.Max(testlevel.Levels(t))
	configure(t, func(c *jitgemm.Config) { c.MaxLevel, c.Threads = jitgemm.Portable, 3 })
	plain, err := jitgemm.NewPlan[float32](cube(900), 1, 0)
	must(t, err)
	own, err := jitgemm.NewPlan[float32](cube(900), 1, 0, jitgemm.MaxLevel(best), jitgemm.Threads(5))
	must(t, err)
	must(t, jitgemm.Configure(before))
	if text := plain.String(); !strings.Contains(text, "portable") || !strings.HasSuffix(text, "threads 3") {
		t.Errorf("a plan lost its settings: %v", plain)
	}
	if text := own.String(); !strings.Contains(text, best.String()) || !strings.HasSuffix(text, "threads 5") {
		t.Errorf("the options did not win: %v", own)
	}
}

func TestCacheStats(t *testing.T) {
	level := slices.Max(testlevel.Levels(t))
	configure(t, func(c *jitgemm.Config) { c.MaxLevel, c.CacheBytes = level, 0 })
	empty := jitgemm.CacheStats()
	const bound = 64 << 10
	configure(t, func(c *jitgemm.Config) { c.CacheBytes = bound })
	must(t, jitgemm.Warmup[float32](1, 0, cube(4)))
	warm := jitgemm.CacheStats()
	generates := warm.Kernels > empty.Kernels && warm.Generating >= empty.Generating
	if empty.Bytes != 0 || warm.Bytes == 0 || warm.Misses == empty.Misses || generates != (level != jitgemm.Portable) {
		t.Errorf("Warmup took %+v to %+v", empty, warm)
	}
	for range 10 {
		must(t, jitgemm.Gemm(cube(4), 1, make([]float32, 16), make([]float32, 16), 0, make([]float32, 16)))
	}
	want := warm
	if want.Hits += 10; jitgemm.CacheStats() != want {
		t.Errorf("ten warm calls took %+v to %+v", warm, jitgemm.CacheStats())
	}
	for n := range 60 {
		must(t, jitgemm.Warmup[float32](1, 0, cube(5+n)))
	}
	if full := jitgemm.CacheStats(); full.Bytes > bound || full.Evictions == warm.Evictions {
		t.Errorf("a cache of %d bytes has %+v", bound, full)
	}
}

// labelsOf returns the labels of the goroutines that have a function on their stacks.
func labelsOf(t *testing.T, function string) (labels []string) {
	t.Helper()
	var text strings.Builder
	must(t, pprof.Lookup("goroutine").WriteTo(&text, 1))
	for stack := range strings.SplitSeq(text.String(), "\n\n") {
		if _, rest, ok := strings.Cut(stack, "# labels: "); ok && strings.Contains(stack, function) {
			line, _, _ := strings.Cut(rest, "\n")
			labels = append(labels, line)
		}
	}
	return labels
}

func TestProfileLabels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	const n = 300
	a, c := make([]float32, n*n), make([]float32, n*n)
	must(t, jitgemm.Warmup[float32](1, 0, cube(n), cube(8))) // which the switch must not find in the cache
	configure(t, func(c *jitgemm.Config) { c.ProfileLabels, c.Threads = true, 2 })
	small, err := jitgemm.NewPlan[float32](cube(8), 1, 0)
	must(t, err)
	must(t, jitgemm.Warmup[float32](1, 0, cube(n)))
	weights, err := jitgemm.PackWeights[float32](cube(n), a)
	must(t, err)

	large := func() error { return jitgemm.Gemm(cube(n), 1, a, a, 0, c) }
	for _, load := range []struct {
		run             func() error
		function, label string
	}{
		{func() error { return small.Run(a, a, c) }, "TestProfileLabels", "float32 8×8×8 NN"},
		{large, "TestProfileLabels", "float32 300×300×300 NN"},
		{large, "workers.worker", "float32 300×300×300 NN"},
		{func() error { return small.RunStrided(n*n/64, a, 64, a, 64, c, 64) }, "TestProfileLabels", "float32 8×8×8 NN"},
		{func() error { return jitgemm.MulPacked(cube(n), a, weights, c, nil) }, "workers.worker", "float32 weights 300×300"},
	} {
		var running sync.WaitGroup
		stop, seen := make(chan struct{}, 1), false
		running.Go(func() {
			for len(stop) == 0 && err == nil {
				err = load.run()
			}
		})
		for tries := 0; !seen && tries < 100_000; tries++ {
			seen = strings.Contains(strings.Join(labelsOf(t, load.function), ""), `{"jitgemm":"`+load.label)
		}
		stop <- struct{}{}
		running.Wait()
		if err = errors.Join(err, load.run()); err != nil || !seen || labelsOf(t, "TestProfileLabels") != nil {
			t.Errorf("%s in %s: error %v, seen %t, and %q left afterwards", load.label, load.function, err, seen, labelsOf(t, "TestProfileLabels"))
		}
	}
	if n := testing.AllocsPerRun(100, func() { err = small.Run(a, a, c) }); n > 0 || err != nil {
		t.Errorf("a labelled call makes %v allocations, and returns %v", n, err)
	}
}
