package fuzz

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/isa"
)

func TestMain(m *testing.M) {
	// The pool hands out no more threads than GOMAXPROCS, which is 1 in some emulators.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 4))
	// With a small heap and short-lived operands, the default spends a third of the time collecting.
	debug.SetGCPercent(800)
	m.Run()
}

// tinyCaches make blocks, and the work that is worth a thread, so small that
// matrices of a few dozen rows reach every loop.
var tinyCaches = [...]kernel.Caches{
	{L1: 1 << 10, L2: 4 << 10, L3: 16 << 10},
	{L1: 4 << 10, L2: 16 << 10, L3: 32 << 10},
}

// tinyMachines has each level with each of tinyCaches. The engine knows a
// machine by its address, so they are made once.
var tinyMachines = func() (all [kernel.NumLevels][len(tinyCaches)]kernel.Machine) {
	for level := range kernel.Level(kernel.NumLevels) {
		for i, caches := range tinyCaches {
			all[level][i] = kernel.Machine{Target: isa.Describe(level), Caches: caches}
		}
	}
	return all
}()

// A route is one way to have a product computed.
type route struct {
	level   jitgemm.Level
	tiny    *kernel.Machine // nil for the host's caches
	threads int
	shared  bool // on the kernels of a shape not seen before, and not by a plan
	extra   []jitgemm.Option
}

// routes returns both tiers on one thread and the host's caches, and both on
// several threads and tiny caches.
func routes(level jitgemm.Level, caches, threads int, extra ...jitgemm.Option) []route {
	tiny := &tinyMachines[level][caches]
	return []route{
		{level, nil, 1, false, extra},
		{level, nil, 1, true, extra},
		{level, tiny, threads, false, extra},
		{level, tiny, threads + 1, true, extra},
	}
}

func (r route) String() string {
	caches := "the host's caches"
	if r.tiny != nil {
		caches = fmt.Sprintf("caches %+v", r.tiny.Caches)
	}
	return fmt.Sprintf("%v, %s, at most %d threads, shared tier %t", r.level, caches, r.threads, r.shared)
}

func (r route) options() []jitgemm.Option {
	options := append([]jitgemm.Option{jitgemm.MaxLevel(r.level), jitgemm.Threads(r.threads)}, r.extra...)
	if r.tiny != nil {
		options = append(options, jitgemm.Option(engine.OnMachine(r.tiny)))
	}
	if r.shared {
		options = append(options, jitgemm.Option(engine.SharedTier()))
	}
	return options
}

// prepare returns the function that multiplies trial's operands by this route.
func (r route) prepare(t *testing.T, trial oracle.Trial) oracle.Plan {
	t.Helper()
	options := r.options()
	if r.shared {
		return oracle.Plan{Stringer: r, Run: func() error { return trial.Call(options...) }}
	}
	plan, err := trial.Plan(options...)
	if err != nil {
		t.Fatalf("%v\non %v\n%v", trial, r, err)
	}
	if c := choiceOf(t, plan); c.level != r.level.String() || c.threads > r.threads {
		t.Fatalf("%v\nasked for %v\nand got %v", trial, r, plan)
	}
	return plan
}

// choice is what a plan says of itself.
type choice struct {
	level, strategy, prefetch string
	blockRows, blockCols      int
	segments, threads         int
}

var planPattern = regexp.MustCompile(`: (\w+) (\w+)(?:, tile \d+×\d+, blocks (\d+)×(\d+)×\d+(?: of Cᵀ)?)?(?:, (spread|looking ahead|a block ahead))?(?:, K in (\d+) segments)?, threads (\d+)`)

func choiceOf(t *testing.T, plan fmt.Stringer) choice {
	t.Helper()
	words := planPattern.FindStringSubmatch(plan.String())
	if words == nil {
		t.Fatalf("the plan %q does not match %s", plan, planPattern)
	}
	number := func(word string) int {
		n, err := strconv.Atoi(cmp.Or(word, "1"))
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	return choice{words[1], words[2], words[5], number(words[3]), number(words[4]), number(words[6]), number(words[7])}
}

// strategyOn returns what a level does in place of a strategy. The portable
// level has no baked kernels and no vectors along K, and streams instead.
func strategyOn(level jitgemm.Level, strategy string) string {
	if level == kernel.Portable && (strategy == "direct" || strategy == "dot") {
		return "streamed"
	}
	return strategy
}

// against puts an operand next to a guard page, with poison on its other side.
func against(t *testing.T, side guard.Side) oracle.Placement {
	p := oracle.Placement{Allocate: func(n int) []byte { return guard.Slice[byte](t, n, side) }}
	if side == guard.End {
		p.Before = oracle.Margin
	} else {
		p.After = oracle.Margin
	}
	return p
}

// witness checks runs of one trial: each must be right, and have the first one's bits.
type witness struct {
	trial oracle.Trial
	first string
	bits  []byte
}

func (w *witness) check(t *testing.T, r route, plan oracle.Plan, where string) {
	t.Helper()
	describe := func() string { return fmt.Sprintf("%v, operands %s\n\t(%v)", r, where, plan) }
	if err := w.trial.Check(plan.Run); err != nil {
		t.Fatalf("%v\non %s\n%v", w.trial, describe(), err)
	}
	switch bits := w.trial.Bits(); {
	case w.first == "":
		w.first, w.bits = describe(), bits
	case !bytes.Equal(bits, w.bits):
		t.Fatalf("%v\nhas some bits on %s\nand others on %s", w.trial, w.first, describe())
	}
}

// exercise runs a trial by each route, against guard pages on either side, and
// by the first at other alignments too. All must be right, with equal bits.
func exercise(t *testing.T, trial oracle.Trial, routes []route, offsets [3]int) {
	t.Helper()
	plans := make([]oracle.Plan, len(routes))
	for i, r := range routes {
		plans[i] = r.prepare(t, trial)
	}
	w := witness{trial: trial}
	for _, side := range []guard.Side{guard.End, guard.Start} {
		p := against(t, side)
		trial.Move(p, p, p)
		for i, r := range routes {
			w.check(t, r, plans[i], "guarded at the "+side.String())
		}
	}
	shifted := func(n int) oracle.Placement { return oracle.Placement{Before: n, After: oracle.Margin} }
	trial.Move(shifted(offsets[0]), shifted(offsets[1]), shifted(offsets[2]))
	w.check(t, routes[0], plans[0], fmt.Sprint("at offsets ", offsets))
}

// eachLevel runs a subtest for each level under test.
func eachLevel(t *testing.T, test func(*testing.T, jitgemm.Level)) {
	t.Helper()
	for _, level := range testlevel.Levels(t) {
		t.Run(level.String(), func(t *testing.T) { test(t, level) })
	}
}

// A test that names its level would not notice if ordinary calls ran on a lower one.
func TestDefaultIsTheHighestLevel(t *testing.T) {
	plan, err := jitgemm.NewPlan[float32](jitgemm.Shape{M: 8, N: 8, K: 8}, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	levels := testlevel.Levels(t)
	got, err := kernel.ParseLevel(choiceOf(t, plan).level)
	if want := levels[len(levels)-1]; err != nil || got < want {
		t.Errorf("got %v, want %v or higher", plan, want)
	}
}
