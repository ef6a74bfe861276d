package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

const (
	// maxGonumFlops leaves gonum out where one call would take it about a second or more.
	maxGonumFlops = 4e9
	// maxShapeBudget keeps a run on a few shapes quick.
	maxShapeBudget = 2 * time.Second
)

// A lineup returns the contestants for one shape, ours first.
type lineup func(f *field, o operands, s shape) ([]contestant, error)

// onList returns the command that races on a list of shapes/.
func onList(list string, contestants lineup) func(*flag.FlagSet, []string) error {
	return func(flags *flag.FlagSet, args []string) error {
		l := newListRace(flags, contestants)
		shapes, err := parseShapeArgs(flags, args, list)
		if err != nil {
			return err
		}
		_, err = l.run(shapes)
		return err
	}
}

// A listRace races every library on each shape of a list.
type listRace struct {
	*field
	contestants lineup
	rounds      int
	budget      time.Duration
}

func newListRace(flags *flag.FlagSet, contestants lineup) *listRace {
	all := slices.Concat(peer.Names, []string{gonumName})
	l := &listRace{field: newField(flags, all, all...), contestants: contestants}
	countVar(flags, &l.threads, "threads", "the `number` of threads for every library")
	countVar(flags, &l.rounds, "rounds", "the `number` of rounds for each shape (default: as many as fit -time)")
	flags.DurationVar(&l.budget, "time", 8*time.Second,
		fmt.Sprintf("the time for the rounds of all shapes together, at most %v each", maxShapeBudget))
	return l
}

// run prints the table, and returns its lines.
func (l *listRace) run(shapes []shape) ([]result, error) {
	if err := l.load(); err != nil {
		return nil, err
	}
	r := race{rounds: l.rounds, budget: min(l.budget/time.Duration(len(shapes)), maxShapeBudget), parallel: l.threads > 1}
	results := make([]result, len(shapes))
	for i, s := range shapes {
		var err error
		if results[i], err = l.runShape(r, s); err != nil {
			return nil, err
		}
	}
	printResults("GFLOP/s", results)
	printSummary(results)
	return results, nil
}

func (l *listRace) runShape(r race, s shape) (result, error) {
	o := newOperands(s)
	all, err := l.contestants(l.field, o, s)
	if err != nil {
		return result{}, err
	}
	var entrants []entrant
	var names []string
	for _, c := range all {
		e, err := admit(c, o, s)
		switch {
		case err == nil:
			entrants, names = append(entrants, e), append(names, c.name)
		case c.name == ourName:
			return result{}, err
		default:
			log.Printf("left out: %v", err)
		}
	}
	runtime.GC() // now, rather than in someone's turn
	measured, err := r.run(entrants...)
	if err != nil {
		return result{}, err
	}
	line := newResult(s.String(), names, measured)
	if slices.Contains(l.names, gonumName) && s.flops() <= maxGonumFlops {
		line.figures[gonumName], err = l.gonumSpeed(o, s)
	}
	return line, err
}

// gonumSpeed times gonum briefly and apart: it has no part in the ratio, and would take most of the time.
func (l *listRace) gonumSpeed(o operands, s shape) (float64, error) {
	e, err := admit(o.gonum(s, l.threads), o, s)
	if err != nil {
		return 0, err
	}
	if e.once > parallelTurn {
		return gflops(e.flops, e.once), nil
	}
	measured, err := race{rounds: minRounds}.run(e)
	if err != nil {
		return 0, err
	}
	return median(measured[0]), nil
}
