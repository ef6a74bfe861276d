package main

import (
	"flag"
	"fmt"
	"time"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

// firstProduct names the measurement of a process's first call.
const firstProduct = "first"

var firstShape = shape{}.square(16)

// runGenerate times NewPlan and LIBXSMM's dispatch on shapes that they have not seen.
func runGenerate(flags *flag.FlagSet, args []string) error {
	f := newField(flags, []string{"LIBXSMM"}, "LIBXSMM")
	rounds := 15
	countVar(flags, &rounds, "rounds", "the `number` of processes for each library")
	child := childFlag(flags)
	shapes, err := parseShapeArgs(flags, args, "small")
	if err != nil {
		return err
	}
	switch *child {
	case "":
	case firstProduct:
		return report(timeFirstProduct())
	default:
		return report(timeGeneration(*child, f.prefix, shapes))
	}

	if err := f.load(); err != nil {
		return err
	}
	names := f.loadedNames()
	times, err := inFreshProcesses(append(names, firstProduct), rounds)
	if err != nil {
		return err
	}
	results := make([]result, len(shapes))
	var costs []float64
	for i, s := range shapes {
		r := result{label: s.String(), figures: map[string]float64{}}
		for j, name := range names {
			r.figures[name] = medianMicros(times[j], i)
			if j > 0 && r.figures[name] > 0 {
				r.ratio, r.rival = r.figures[name]/r.figures[ourName], name
				costs = append(costs, 1/r.ratio)
			}
		}
		results[i] = r
	}
	printResults("µs", results)
	if len(costs) > 0 {
		printSummary(results)
		fmt.Printf("In the median, NewPlan takes %.2f times as long as LIBXSMM's dispatch.\n", median(costs))
	}
	first := times[len(names)]
	fmt.Printf("The first product in a process, %v, takes %.0f µs through Gemm.\n", firstShape, medianMicros(first, 0))
	return nil
}

// medianMicros returns the median over the rounds of the ith time.
func medianMicros(rounds [][]time.Duration, i int) float64 {
	micros := make([]float64, len(rounds))
	for r, times := range rounds {
		micros[r] = float64(times[i]) / float64(time.Microsecond)
	}
	return median(micros)
}

func timeFirstProduct() ([]time.Duration, error) {
	o := newOperands(firstShape)
	elapsed, err := o.gemm(1, firstShape).checked(o, firstShape, 1)
	return []time.Duration{elapsed}, err
}

// timeGeneration returns the time to prepare each shape, or 0 where the library can't.
func timeGeneration(name, prefix string, shapes []shape) ([]time.Duration, error) {
	prepare := func(o operands, s shape) (contestant, error) { return o.plan(s, 1) }
	if name != ourName {
		lib, err := peer.Load(name, prefix, 1)
		if err != nil {
			return nil, err
		}
		prepare = func(o operands, s shape) (c contestant, _ error) {
			if loop := lib.Prepared(o.pointers(), s.forPeer()); loop != nil {
				c = fromPeer(name, s.flops(), loop)
			}
			return c, nil
		}
	}
	// These bear the library's start-up. No list can hold a shape with a stride.
	primer := shape{stride: 7}.square(3)
	widePrimer := primer
	widePrimer.wide = true
	primers := []shape{primer, widePrimer}

	var times []time.Duration
	for _, s := range append(primers, shapes...) {
		o := newOperands(s)
		start := time.Now()
		c, err := prepare(o, s)
		elapsed := time.Since(start)
		if err != nil {
			return nil, err
		}
		if c.run == nil {
			elapsed = 0
		} else if _, err := c.checked(o, s, 1); err != nil {
			return nil, err
		}
		times = append(times, elapsed)
	}
	return times[len(primers):], nil
}
