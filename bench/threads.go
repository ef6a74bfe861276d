package main

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// runThreads shows what allowing threads gains on an idle machine, and costs on a busy one.
func runThreads(flags *flag.FlagSet, args []string) error {
	cores := runtime.GOMAXPROCS(0)
	threads, r := cores, race{rounds: 15, parallel: true}
	countVar(flags, &threads, "threads", "the `number` of threads to compare with one")
	countVar(flags, &r.rounds, "rounds", "the `number` of rounds for each shape")
	shapes, err := parseShapeArgs(flags, args, "threads")
	if err != nil {
		return err
	}
	if threads == 1 {
		return errors.New("nothing to compare with one thread: set -threads to 2 or more")
	}
	printMachine(threads)
	for _, load := range []struct {
		name    string
		callers int
	}{{"one caller", 1}, {"a caller on every core", cores}} {
		results := make([]result, len(shapes))
		for i, s := range shapes {
			buffers := make([]operands, load.callers)
			for j := range buffers {
				buffers[j] = newOperands(s)
			}
			several, errSeveral := crowd(buffers, s, threads)
			one, errOne := crowd(buffers, s, 1)
			if err := errors.Join(errSeveral, errOne); err != nil {
				return err
			}
			measured, err := r.run(several, one)
			if err != nil {
				return err
			}
			results[i] = newResult(s.String(), []string{fmt.Sprint(threads, " threads"), "1 thread"}, measured)
		}
		printResults("GFLOP/s, "+load.name, results)
		printSummary(results)
		fmt.Println()
	}
	return nil
}

// crowd is a caller for each set of buffers, all running at once. Its time is that of the last to finish.
func crowd(buffers []operands, s shape, threads int) (entrant, error) {
	callers := make([]entrant, len(buffers))
	for i, o := range buffers {
		c, err := o.plan(s, threads)
		if err != nil {
			return entrant{}, err
		}
		if callers[i], err = admit(c, o, s); err != nil {
			return entrant{}, err
		}
	}
	all := callers[0]
	all.flops *= float64(len(callers))
	all.run = func(reps int) (time.Duration, error) {
		errs := make([]error, len(callers))
		var group sync.WaitGroup
		start := time.Now()
		for i, c := range callers {
			group.Go(func() { _, errs[i] = c.run(reps) })
		}
		group.Wait()
		return time.Since(start), errors.Join(errs...)
	}
	return all, nil
}
