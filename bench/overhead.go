package main

import (
	"flag"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/jitgemm/jitgemm/jitblas"
)

// allowedLoss is how many nanoseconds longer than gonum's a call may take.
const allowedLoss = 10

// runOverhead looks for calls that installing jitblas makes slower.
func runOverhead(flags *flag.FlagSet, args []string) error {
	choice := jobChoice{routines: routineNames(1, 2, 3), transposes: []string{"N", "T"}, sizes: []int{1, 2, 3, 4, 6, 8, 12, 16, 32, 64}}
	choice.declare(flags, choice.routines)
	countVar(flags, &choice.inc, "inc", "the `increment` of every vector")
	r := lineRace(flags, 10*time.Millisecond)
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if choice.inc > maxOrder {
		return fmt.Errorf("-inc is %d, and may be at most %d", choice.inc, maxOrder)
	}
	jobs, err := choice.jobs()
	if err != nil {
		return err
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !overridden(j.method(j.elem)) })
	if len(jobs) == 0 {
		return fmt.Errorf("jitblas leaves all of %v to gonum", choice.routines)
	}
	if err := useOneThread(); err != nil {
		return err
	}
	runtime.GOMAXPROCS(1) // gonum has no other limit on its goroutines
	printMachine(1)

	rows := [][]string{{"ns a call: jitgemm/gonum"}}
	for _, n := range choice.sizes {
		rows[0] = append(rows[0], "n = "+strconv.Itoa(n))
	}
	var losses []string
	for _, j := range jobs {
		row := []string{j.label()}
		for _, j.n = range choice.sizes {
			ours, theirs, loss, err := timeAgainstGonum(*r, j)
			if err != nil {
				return err
			}
			text := fmt.Sprintf("%.0f/%.0f", ours, theirs)
			if loss > allowedLoss {
				text, losses = "**"+text+"**", append(losses, fmt.Sprintf("- %v: %.0f ns more", j, loss))
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	fmt.Println(markdown(rows))
	fmt.Printf("%d of %d calls take over %d ns longer than gonum's in three rounds out of four.\n",
		len(losses), len(jobs)*len(choice.sizes), allowedLoss)
	for _, loss := range losses {
		fmt.Println(loss)
	}
	return nil
}

// overridden reports whether jitblas has its own code for a method. The source
// of an embedded one is a wrapper that the compiler writes.
func overridden(name string) bool {
	method, _ := reflect.TypeFor[jitblas.Implementation]().MethodByName(name)
	entry := method.Func.Pointer()
	file, _ := runtime.FuncForPC(entry).FileLine(entry)
	return path.Base(path.Dir(file)) == "jitblas"
}

// timeAgainstGonum returns the median nanoseconds a call for each side. The loss
// is the lower quartile of the differences round by round, so that the noise in
// two long and equal times doesn't count as one.
func timeAgainstGonum(r race, j job) (ours, theirs, loss float64, err error) {
	w := newWorkload(j)
	entrants, err := w.admit(w.ours, w.gonum)
	if err != nil {
		return 0, 0, 0, err
	}
	measured, err := r.run(entrants...)
	if err != nil {
		return 0, 0, 0, err
	}
	losses := make([]float64, len(measured[0]))
	for i := range losses {
		losses[i] = j.flops()/measured[0][i] - j.flops()/measured[1][i]
	}
	slices.Sort(losses)
	return j.flops() / median(measured[0]), j.flops() / median(measured[1]), losses[len(losses)/4], nil
}
