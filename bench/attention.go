package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	headSize       = 64
	callsPerToken  = 144 // 12 layers of 12 heads
	firstBandLimit = 32
	bandGrowth     = 4
)

func keysShape(n int) shape   { return shape{transB: true, m: 1, n: n, k: headSize} }
func valuesShape(n int) shape { return shape{m: 1, n: headSize, k: n} }

// runAttention decodes token by token. Each token brings two shapes never seen
// before: the query against the keys, and the weights against the values.
func runAttention(flags *flag.FlagSet, args []string) error {
	f := newField(flags, []string{"OpenBLAS", "BLIS", "MKL", "oneDNN"}, "OpenBLAS")
	tokens := 2048
	countVar(flags, &tokens, "tokens", "the final `length` of the cache")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if tokens > maxElements/headSize {
		return fmt.Errorf("-tokens is %d, and may be at most %d", tokens, maxElements/headSize)
	}
	if err := f.load(); err != nil {
		return err
	}
	names := f.loadedNames()
	o := newOperands(keysShape(tokens), valuesShape(tokens))
	total := newTally(names)
	var results []result
	for first, limit := 1, firstBandLimit; first <= tokens; first, limit = limit+1, limit*bandGrowth {
		last := min(limit, tokens)
		keys, values := newTally(names), newTally(names)
		for n := first; n <= last; n++ {
			if err := f.timeToken(o, keysShape(n), keys, total); err != nil {
				return err
			}
			if err := f.timeToken(o, valuesShape(n), values, total); err != nil {
				return err
			}
		}
		results = append(results,
			keys.result(fmt.Sprintf("s:NT:1xnx%d, n = %d…%d", headSize, first, last)),
			values.result(fmt.Sprintf("s:NN:1x%dxn, n = %d…%d", headSize, first, last)))
	}
	whole := total.result("total")
	printResults("GFLOP/s", append(results, whole))
	printTotals(total.flops, names, whole)
	return nil
}

// timeToken gives each library its turn at s, in random order, and adds the times to the tallies.
// The timed calls are the ones checked, so that jitgemm meets the shape cold.
func (f *field) timeToken(o operands, s shape, tallies ...*tally) error {
	all, err := f.oneCall(o, s)
	if err != nil {
		return err
	}
	for _, i := range rand.Perm(len(all)) {
		elapsed, err := all[i].checked(o, s, callsPerToken)
		if err != nil {
			return err
		}
		for _, t := range tallies {
			t.times[i] += elapsed
		}
	}
	for _, t := range tallies {
		t.flops += callsPerToken * s.flops()
	}
	return nil
}

// A tally sums the work done, and each library's time for it.
type tally struct {
	names []string
	times []time.Duration
	flops float64
}

func newTally(names []string) *tally {
	return &tally{names: names, times: make([]time.Duration, len(names))}
}

func (t *tally) result(label string) result {
	measured := make([]speeds, len(t.times))
	for i, elapsed := range t.times {
		measured[i] = speeds{gflops(t.flops, elapsed)}
	}
	return newResult(label, t.names, measured)
}
