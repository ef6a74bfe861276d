package main

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// A turn is short, so that a whole round sees the machine at one speed.
	serialTurn = time.Millisecond
	// A turn on several threads is long beside the time that waking them takes.
	parallelTurn = 8 * time.Millisecond
	// minRounds is the fewest that give a median.
	minRounds = 3
	// settleLimit is far past the longest that any idle worker spins.
	settleLimit = 5 * time.Second
)

// A race times contestants in short rounds, each in a new random order.
type race struct {
	rounds   int           // 0 runs as many as fit the budget
	budget   time.Duration // for all the rounds
	parallel bool          // contestants use threads, which must sleep between turns
}

// speeds holds one contestant's GFLOP/s in each round.
type speeds []float64

// over returns the median of the ratios round by round, in which the machine's drift cancels.
func (s speeds) over(other speeds) float64 {
	ratios := make([]float64, len(s))
	for i := range s {
		ratios[i] = s[i] / other[i]
	}
	return median(ratios)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func gflops(flops float64, elapsed time.Duration) float64 {
	return flops / float64(elapsed.Nanoseconds())
}

// An entrant is a contestant that has passed its check.
type entrant struct {
	contestant
	once time.Duration // what the checked call took
}

// admit checks c's result on s.
func admit(c contestant, o operands, s shape) (entrant, error) {
	once, err := c.checked(o, s, 1)
	return entrant{c, once}, err
}

// run returns the speeds of each entrant.
func (r race) run(entrants ...entrant) ([]speeds, error) {
	reps := make([]int, len(entrants))
	for i, e := range entrants {
		var err error
		if reps[i], err = r.calibrate(e); err != nil {
			return nil, err
		}
	}
	results := make([]speeds, len(entrants))
	start := time.Now()
	for round := 0; r.continues(round, time.Since(start)); round++ {
		for _, i := range rand.Perm(len(entrants)) {
			elapsed, err := r.turn(entrants[i].contestant, reps[i])
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], gflops(entrants[i].flops*float64(reps[i]), elapsed))
		}
	}
	return results, nil
}

func (r race) continues(round int, spent time.Duration) bool {
	if r.rounds > 0 {
		return round < r.rounds
	}
	return round < minRounds || spent < r.budget
}

// calibrate returns the repetitions that fill a turn.
func (r race) calibrate(e entrant) (int, error) {
	// Work this large takes over a turn on any core. Less may only seem to, through start-up costs.
	const surelyLong = 1e9
	turn := serialTurn
	if r.parallel {
		turn = parallelTurn
	}
	if e.flops > surelyLong && e.once > turn {
		return 1, nil
	}
	// It takes two long runs in a row to stop, since one may have been interrupted.
	for reps, previous := 1, time.Duration(0); ; {
		elapsed, err := e.run(reps)
		switch {
		case err != nil:
			return 0, err
		case elapsed < turn/4:
			reps, previous = 2*reps, 0
		case previous == 0:
			previous = elapsed
		default:
			return max(1, int(time.Duration(reps)*turn/min(previous, elapsed))), nil
		}
	}
}

func (r race) turn(c contestant, reps int) (time.Duration, error) {
	if r.parallel {
		if err := settle(); err != nil {
			return 0, err
		}
	}
	// An untimed call wins back the caches, and wakes the contestant's own threads.
	if reps > 1 {
		if _, err := c.run(1); err != nil {
			return 0, err
		}
	}
	return c.run(reps)
}

// settle waits until every other thread of the process is asleep.
func settle() error {
	for start := time.Now(); time.Since(start) < settleLimit; time.Sleep(time.Millisecond) {
		files, err := filepath.Glob("/proc/self/task/*/stat")
		if err != nil {
			return err
		}
		running := 0
		for _, file := range files {
			// A thread that has ended since the listing has no file, and isn't running.
			if stat, err := os.ReadFile(file); err == nil && bytes.Contains(stat, []byte(") R ")) {
				running++
			}
		}
		if running <= 1 {
			return nil
		}
	}
	return errors.New("a library's threads never go to sleep: unset OMP_WAIT_POLICY and the like")
}
