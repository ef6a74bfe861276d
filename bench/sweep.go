package main

import (
	"flag"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
)

const (
	// A cliff is a size, from smallestCliff up, under cliffRatio of its neighbours' mean speed.
	cliffRatio    = 0.8
	smallestCliff = 16
	// suspectRatio is looser, so that noise in the first pass hides no cliff from the second.
	suspectRatio = 0.85
	// minPow2Stride puts the rows of either type a multiple of 4 KiB apart, all in one set of the L1 cache.
	minPow2Stride = 1024
)

// variants each change one thing in a dense, aligned NN square.
var variants = map[string]func(s *shape){
	"NN":         func(*shape) {},
	"NT":         func(s *shape) { s.transB = true },
	"TN":         func(s *shape) { s.transA = true },
	"TT":         func(s *shape) { s.transA, s.transB = true, true },
	"beta1":      func(s *shape) { s.beta = 1 },
	"misaligned": func(s *shape) { s.offset = 1 },
	"pow2":       func(s *shape) { s.stride = max(minPow2Stride, 1<<bits.Len(uint(s.n-1))) },
}

// A sweep looks for cliffs in runs of consecutive sizes.
type sweep struct {
	rounds int
	cliffs [][]string
}

func runSweep(flags *flag.FlagSet, args []string) error {
	w := sweep{rounds: 9}
	types, chosen := []string{"s", "d"}, slices.Sorted(maps.Keys(variants))
	upTo, centres := 300, []string{"512", "1024", "2048"}
	choicesVar(flags, &types, "types", "the element types", types)
	choicesVar(flags, &chosen, "variants", "the variants", chosen)
	choicesVar(flags, &centres, "around", "the large sizes to run with their neighbours", centres)
	countVar(flags, &upTo, "to", "run every square from 1 to this `size`")
	countVar(flags, &w.rounds, "rounds", "the `number` of rounds that confirm a cliff")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if upTo > maxElements/upTo {
		return fmt.Errorf("-to is %d, but a matrix may have at most %d elements", upTo, maxElements)
	}
	spans := [][2]int{{1, upTo}}
	for _, text := range centres {
		n, err := strconv.Atoi(text)
		if err != nil {
			return err
		}
		spans = append(spans, [2]int{n - 1, n + 1})
	}

	printMachine(1)
	means := [][]string{{"GFLOP/s, geometric mean"}}
	for _, span := range spans {
		means[0] = append(means[0], fmt.Sprintf("%d…%d", span[0], span[1]))
	}
	for _, typ := range types {
		for _, variant := range chosen {
			row := []string{typ + " " + variant}
			for _, span := range spans {
				mean, err := w.scan(row[0], squares(typ == "d", variant, span[0], span[1]))
				if err != nil {
					return err
				}
				row = append(row, cell("%.1f", mean))
			}
			means = append(means, row)
		}
	}
	fmt.Println(markdown(means))
	if len(w.cliffs) > 0 {
		fmt.Println(markdown(slices.Insert(w.cliffs, 0, []string{"cliff", "size", "GFLOP/s", "neighbours", "ratio"})))
	}
	fmt.Printf("Sizes from %d up that run under %.2f of their neighbours: %d.\n", smallestCliff, cliffRatio, len(w.cliffs))
	return nil
}

func squares(wide bool, variant string, first, last int) []shape {
	var shapes []shape
	for n := first; n <= last; n++ {
		s := shape{wide: wide}.square(n)
		variants[variant](&s)
		shapes = append(shapes, s)
	}
	return shapes
}

// scan records the cliffs among shapes, and returns their mean speed.
// A quick pass finds suspects, and each then races its neighbours.
func (w *sweep) scan(series string, shapes []shape) (float64, error) {
	o := newOperands(shapes...)
	entrants := make([]entrant, len(shapes))
	quick := make([]speeds, len(shapes))
	for i, s := range shapes {
		c, err := o.plan(s, 1)
		if err != nil {
			return 0, err
		}
		if entrants[i], err = admit(c, o, s); err != nil {
			return 0, fmt.Errorf("%s: %w", series, err)
		}
		measured, err := race{rounds: 1}.run(entrants[i])
		if err != nil {
			return 0, err
		}
		// Noise only ever slows a run, so the better of two is nearer the truth.
		quick[i] = speeds{max(measured[0][0], gflops(c.flops, entrants[i].once))}
	}
	for i, s := range shapes {
		low, high := max(i-1, 0), min(i+2, len(shapes))
		if s.n < smallestCliff || quick[i].over(neighbours(quick[low:high], i-low)) >= suspectRatio {
			continue
		}
		measured, err := race{rounds: w.rounds}.run(entrants[low:high]...)
		if err != nil {
			return 0, err
		}
		own, around := measured[i-low], neighbours(measured, i-low)
		if ratio := own.over(around); ratio < cliffRatio {
			w.cliffs = append(w.cliffs, []string{
				series, strconv.Itoa(s.n), cell("%.1f", median(own)), cell("%.1f", median(around)), cell("%.2f", ratio),
			})
		}
	}
	return stat.GeometricMean(slices.Concat(quick...), nil), nil
}

// neighbours returns the mean, round by round, of all but the ith.
func neighbours(all []speeds, i int) speeds {
	mean := make(speeds, len(all[i]))
	for _, other := range slices.Concat(all[:i], all[i+1:]) {
		for round, speed := range other {
			mean[round] += speed / float64(len(all)-1)
		}
	}
	return mean
}
