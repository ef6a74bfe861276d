package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

const (
	coldCount = 5000
	coldSize  = 64 // the largest M, N and K
)

// runCold times many different shapes, once each, generation included.
func runCold(flags *flag.FlagSet, args []string) error {
	f := newField(flags, []string{"OpenBLAS", "BLIS", "MKL", "LIBXSMM"}, "OpenBLAS")
	rounds := 15
	countVar(flags, &rounds, "rounds", "the `number` of processes for each library")
	child := childFlag(flags)
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	shapes := coldShapes()
	if *child != "" {
		return report(timeCold(*child, f.prefix, shapes))
	}
	if err := f.load(); err != nil {
		return err
	}
	names := f.loadedNames()
	times, err := inFreshProcesses(names, rounds)
	if err != nil {
		return err
	}
	measured := make([]speeds, len(names))
	for i := range names {
		for _, round := range times[i] {
			measured[i] = append(measured[i], gflops(totalFlops(shapes), round[0]))
		}
	}
	line := newResult(fmt.Sprintf("%d float64 shapes up to %d³", coldCount, coldSize), names, measured)
	printResults("GFLOP/s", []result{line})
	printTotals(totalFlops(shapes), names, line)
	return nil
}

// coldShapes returns the same distinct shapes in every process.
func coldShapes() []shape {
	shapes := make([]shape, coldCount)
	for i, v := range rand.New(rand.NewPCG(1, 1)).Perm(coldSize * coldSize * coldSize)[:coldCount] {
		shapes[i] = shape{wide: true, m: 1 + v%coldSize, n: 1 + v/coldSize%coldSize, k: 1 + v/coldSize/coldSize}
	}
	return shapes
}

// timeCold checks the results afterwards, since checking first would warm the library.
func timeCold(name, prefix string, shapes []shape) ([]time.Duration, error) {
	o := newOperands(shape{wide: true}.square(coldSize))
	on := func(shapes ...shape) contestant { return o.gemm(1, shapes...) }
	if name != ourName {
		lib, err := peer.Load(name, prefix, 1)
		if err != nil {
			return nil, err
		}
		on = func(shapes ...shape) contestant {
			products := make([]peer.Product, len(shapes))
			for i, s := range shapes {
				products[i] = s.forPeer()
			}
			return fromPeer(name, totalFlops(shapes), lib.OneCall(o.pointers(), products...))
		}
	}
	all := on(shapes...)
	runtime.GC()
	elapsed, err := all.run(1)
	if err != nil {
		return nil, err
	}
	for _, s := range shapes {
		if _, err := on(s).checked(o, s, 1); err != nil {
			return nil, err
		}
	}
	return []time.Duration{elapsed}, nil
}
