package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jitgemm/jitgemm"
)

// A load is a strided batch of float32 products, or with a count of 1 a product.
type load struct {
	name  string
	shape jitgemm.Shape
	count int
}

var loads = []load{
	{"2000×2000×2000", jitgemm.Shape{M: 2000, N: 2000, K: 2000}, 1},
	{"1×1×30,000,000", jitgemm.Shape{M: 1, N: 1, K: 30_000_000}, 1},
	{"10,000,000×3×3", jitgemm.Shape{M: 10_000_000, N: 3, K: 3}, 1},
	{"a batch of a million 4×4×4", jitgemm.Shape{M: 4, N: 4, K: 4}, 1_000_000},
	{"a loop of 8×8×8", jitgemm.Shape{M: 8, N: 8, K: 8}, 1},
}

// runPause measures how long the runtime waits for products to let it stop the world.
func runPause(flags *flag.FlagSet, args []string) error {
	samples, threads := 200, runtime.GOMAXPROCS(0)
	countVar(flags, &samples, "samples", "how many `times` to stop the world under each load")
	countVar(flags, &threads, "threads", "the most `threads` for a product")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	printMachine(threads)
	rows := [][]string{{"µs to stop the world", "median", "90th percentile", "longest"}, pauseRow("idle", samples)}
	for _, l := range loads {
		run, err := l.prepare(threads)
		if err != nil {
			return err
		}
		var stop atomic.Bool
		var running sync.WaitGroup
		running.Go(func() {
			for err == nil && !stop.Load() {
				err = run()
			}
		})
		rows = append(rows, pauseRow(l.name, samples))
		stop.Store(true)
		if running.Wait(); err != nil {
			return err
		}
	}
	fmt.Println(markdown(rows))
	return nil
}

// prepare runs the load once, so that its pages are in place.
func (l load) prepare(threads int) (run func() error, err error) {
	s := l.shape
	plan, err := jitgemm.NewPlan[float32](s, 1, 0, jitgemm.Threads(threads))
	if err != nil {
		return nil, err
	}
	ones := func(n int) []float32 { return slices.Repeat([]float32{1}, l.count*n) }
	a, b, c := ones(s.M*s.K), ones(s.K*s.N), ones(s.M*s.N)
	run = func() error { return plan.Run(a, b, c) }
	if l.count > 1 {
		run = func() error { return plan.RunStrided(l.count, a, s.M*s.K, b, s.K*s.N, c, s.M*s.N) }
	}
	runtime.GC()
	return run, run()
}

// pauseRow stops the world with ReadMemStats, and has the runtime say how long
// that took. Its histogram's buckets are up to a quarter wide; this gives their tops.
func pauseRow(name string, samples int) []string {
	var stats runtime.MemStats
	before := stoppingTimes()
	for range samples {
		time.Sleep(time.Millisecond)
		runtime.ReadMemStats(&stats)
	}
	after := stoppingTimes()
	var waits []float64
	for i, count := range after.Counts {
		waits = append(waits, slices.Repeat(after.Buckets[i+1:][:1], int(count-before.Counts[i]))...)
	}
	row := []string{name}
	for _, i := range []int{len(waits) / 2, len(waits) * 9 / 10, len(waits) - 1} {
		row = append(row, fmt.Sprintf("%.0f", waits[i]*1e6))
	}
	return row
}

func stoppingTimes() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/stopping/other:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}
