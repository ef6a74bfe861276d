package main

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

const benchHelp = `Bench plans each product, checks its result against the reference, and times it.
It compares the speed with the peak: a generated loop of bare multiply-adds,
timed on one thread, times the threads that the plan uses. The two take turns in
short rounds, and the best round of each counts.

  jitgemm bench 32x32x32 512x512x512
  jitgemm bench -type u8s8 -trans NT -threads 1 16x4096x1024
  jitgemm bench -type u8s8-u8 -epilogue zeros,scales,gelu -packed 16x4096x1024
`

const (
	// roundTime is long beside a clock's tick, and short beside a busy machine's moods.
	roundTime = 5 * time.Millisecond
	// The oracle keeps each operand twice. It judges a bounded sample of C, which
	// takes so many more bytes for each row or column, and for each step of K.
	operandCopies, lineBytes, stepBytes = 2, 8, 128

	benchRow = "%-18s %7v %11v %11v %9v %8v  %v\n"
)

func declareBench(flags *flag.FlagSet) action {
	products := declareProduct(flags)
	duration := 500 * time.Millisecond
	flags.Func("time", fmt.Sprintf("`duration` for which to time each shape (default %v)", duration), parsed(&duration, parseTime))
	return func(words []string, stdout io.Writer) error {
		all, err := products(words)
		if err != nil {
			return err
		}
		return bench(stdout, all, duration)
	}
}

// bench times products that differ in their sizes alone.
func bench(w io.Writer, products []product, duration time.Duration) error {
	for i := range products {
		if err := checkMemory(&products[i], physicalMemory()); err != nil {
			return err
		}
	}
	t, level := products[0].types, products[0].machine.Level
	if err := checkRunnable(level); err != nil {
		return err
	}
	var peak *workload
	if level != kernel.Portable {
		var err error
		if peak, err = peakLoop(level, t); err != nil {
			return fmt.Errorf("generating the loop that measures the peak: %w", err)
		}
	}

	unit := "GFLOP/s"
	if t.a.IsInteger() {
		unit = "GOP/s"
	}
	fmt.Fprintf(w, benchRow, t.Name, "kernels", "generation", "one call", unit, "of peak", "plan")
	for i := range products {
		p := &products[i]
		if err := benchOne(w, p, peak, duration); err != nil {
			return fmt.Errorf("%v: %w", size{p.M, p.N, p.K}, err)
		}
		debug.FreeOSMemory() // checkMemory counts on one shape at a time
	}
	if peak != nil {
		fmt.Fprintf(w, "\nPeak on %v: %.1f %s for one thread.", level, peak.rate(), unit)
	} else {
		fmt.Fprint(w, "\nThe portable level generates no code, so no peak was measured.")
	}
	_, err := fmt.Fprintln(w, " Every result agrees with the reference.")
	return err
}

// checkMemory refuses a product that can't be timed in the memory that there is.
func checkMemory(p *product, have byteCount) error {
	e, err := p.explain()
	if err != nil {
		return err
	}
	need := byteCount(operandCopies*e.bytes + lineBytes*(float64(p.M)+float64(p.N)) + stepBytes*float64(p.K))
	if need > have {
		return fmt.Errorf("%v is too large: timing and checking it takes about %v of memory, and this machine has %v",
			size{p.M, p.N, p.K}, need, have)
	}
	return nil
}

func benchOne(w io.Writer, p *product, peak *workload, duration time.Duration) error {
	e, err := p.explain()
	if err != nil {
		return err
	}
	trial := p.trial()
	before := jitgemm.CacheStats()
	plan, err := p.plan(trial)
	if err != nil {
		return err
	}
	if err := trial.Check(plan.Run); err != nil {
		return fmt.Errorf("wrong result from %v: %w", plan, err)
	}
	after := jitgemm.CacheStats() // packed weights get their kernels in the first call
	description := plan.String()
	if p.packed() {
		description = e.Describe(p.threads) + ", packed weights"
	}

	work := workload{call: plan.Run}
	if e.Strategy != kernel.Scale {
		parts := float64(p.types.c.Parts())
		work.operations = 2 * parts * parts * float64(p.M) * float64(p.N) * float64(p.K)
	}
	for start := time.Now(); work.best == 0 || time.Since(start) < duration; {
		if err := work.round(); err != nil {
			return err
		}
		if peak != nil {
			if err := peak.round(); err != nil {
				return err
			}
		}
	}

	share := "-"
	if peak != nil {
		threads := min(e.MaxThreads, runtime.GOMAXPROCS(0))
		if p.threads > 0 {
			threads = min(threads, p.threads)
		}
		share = fmt.Sprintf("%.0f%%", 100*work.rate()/(peak.rate()*float64(threads)))
	}
	_, err = fmt.Fprintf(w, benchRow, size{p.M, p.N, p.K}, after.Kernels-before.Kernels,
		nanoseconds(after.Generating-before.Generating), work.best, fmt.Sprintf("%.1f", work.rate()), share, description)
	return err
}

// workload is a function to time.
type workload struct {
	call       func() error
	operations float64     // in one call
	calls      int         // in one round
	best       nanoseconds // for one call
}

// round times a batch of calls, doubling it until it lasts for roundTime.
func (l *workload) round() error {
	for l.calls = max(l.calls, 1); ; l.calls *= 2 {
		start := time.Now()
		for range l.calls {
			if err := l.call(); err != nil {
				return err
			}
		}
		if took := time.Since(start); took >= roundTime {
			if each := nanoseconds(took) / nanoseconds(l.calls); l.best == 0 || each < l.best {
				l.best = each
			}
			return nil
		}
	}
}

// rate returns billions of operations a second.
func (l *workload) rate() float64 { return l.operations / float64(l.best) }

// nanoseconds is a duration with fractions, for calls that take only a few.
type nanoseconds float64

func (t nanoseconds) String() string {
	units := []string{"ns", "µs", "ms", "s"}
	for ; t >= 1000 && len(units) > 1; units = units[1:] {
		t /= 1000
	}
	return fmt.Sprintf("%.1f %s", float64(t), units[0])
}
