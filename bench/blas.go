package main

import (
	"flag"
	"fmt"
	"runtime"
	"time"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

func runLevel3(flags *flag.FlagSet, args []string) error {
	choice := jobChoice{routines: routineNames(3), transposes: []string{"N"}, sizes: []int{32, 1000}}
	return runRoutines(flags, args, &choice, routineNames(3))
}

func runLevel2(flags *flag.FlagSet, args []string) error {
	choice := jobChoice{routines: []string{"gemv", "symv", "hemv"}, transposes: []string{"N", "T"}, sizes: []int{100, 2000}}
	return runRoutines(flags, args, &choice, []string{"gemv", "symv", "hemv", "ger", "geru", "gerc"})
}

// runRoutines races jitblas.Implementation against CBLAS, and prints a table for each size.
func runRoutines(flags *flag.FlagSet, args []string, choice *jobChoice, valid []string) error {
	f := newField(flags, []string{"OpenBLAS", "BLIS"}, "OpenBLAS", "BLIS")
	choice.declare(flags, valid)
	r := lineRace(flags, 100*time.Millisecond)
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	jobs, err := choice.jobs()
	if err != nil {
		return err
	}
	if err := useOneThread(); err != nil {
		return err
	}
	if err := f.load(); err != nil {
		return err
	}
	for _, n := range choice.sizes {
		results := make([]result, len(jobs))
		for i, j := range jobs {
			j.n = n
			if results[i], err = f.raceJob(*r, j); err != nil {
				return err
			}
		}
		printResults(fmt.Sprintf("GFLOP/s, n = %d", n), results)
		printSummary(results)
		fmt.Println()
	}
	return nil
}

// lineRace declares the flags that say how long one line of a table takes.
func lineRace(flags *flag.FlagSet, budget time.Duration) *race {
	r := new(race)
	countVar(flags, &r.rounds, "rounds", "the `number` of rounds for each line (default: as many as fit -time)")
	flags.DurationVar(&r.budget, "time", budget, "the time for the rounds of each line")
	return r
}

// useOneThread limits jitblas, whose routines take no options.
func useOneThread() error {
	config, err := jitgemm.CurrentConfig()
	if err != nil {
		return err
	}
	config.Threads = 1
	return jitgemm.Configure(config)
}

// raceJob races against the peers, or against gonum if there is none.
func (f *field) raceJob(r race, j job) (result, error) {
	w := newWorkload(j)
	all := []contestant{w.ours}
	for _, lib := range f.peers {
		loop, err := lib.Routine(w.pointers, peer.Routine{Type: j.elem, Name: j.name, Side: j.side, Uplo: j.uplo, Trans: j.trans, N: j.n})
		if err != nil {
			return result{}, err
		}
		all = append(all, fromPeer(lib.Name, j.flops(), loop))
	}
	if len(f.peers) == 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		all = append(all, w.gonum)
	}
	entrants, err := w.admit(all...)
	if err != nil {
		return result{}, err
	}
	runtime.GC() // now, rather than in someone's turn
	measured, err := r.run(entrants...)
	if err != nil {
		return result{}, err
	}
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = c.name
	}
	return newResult(j.label(), names, measured), nil
}
