package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"
)

func allJobs(t *testing.T, names ...string) []job {
	t.Helper()
	choice := jobChoice{
		routines: names, types: []string{"s", "d", "c", "z"},
		sides: []string{"L", "R"}, uplos: []string{"L", "U"}, transposes: []string{"N", "T"}, inc: 2,
	}
	jobs, err := choice.jobs()
	if err != nil {
		t.Fatal(err)
	}
	for i := range jobs {
		jobs[i].n = 9
	}
	return jobs
}

func TestEveryJobIsChecked(t *testing.T) {
	for _, j := range allJobs(t, routineNames(1, 2, 3)...) {
		w := newWorkload(j)
		if _, err := w.admit(w.ours, w.gonum); err != nil {
			t.Error(err)
		}
		w = newWorkload(j)
		if _, err := w.admit(w.ours, repeated("idle", 1, func() {})); err == nil && j.level > 1 {
			t.Errorf("%v: doing nothing passed", j)
		}
	}
}

func TestEveryOverriddenMethodIsRaced(t *testing.T) {
	jobs := allJobs(t, routineNames(1, 2, 3)...)
	for method := range reflect.TypeFor[gonum.Implementation]().Methods() {
		if overridden(method.Name) && !slices.ContainsFunc(jobs, func(j job) bool { return j.method(j.elem) == method.Name }) {
			t.Errorf("%s is missing from routines", method.Name)
		}
	}
	if !overridden("Dgemm") || overridden("Drotg") {
		t.Error("overridden does not tell Dgemm from Drotg")
	}
}

func TestRepeatsInPlaceDoNotDrift(t *testing.T) {
	for _, j := range allJobs(t, "trmm", "trsm", "trmv", "trsv") {
		w := newWorkload(j)
		twice := repeated("two calls", 1, func() { _, _ = w.ours.run(2) })
		if _, err := w.admit(twice, repeated("none", 1, func() {})); err != nil {
			t.Error(err)
		}
	}
}

func TestMatResultsAreCompared(t *testing.T) {
	a, spd := wellConditioned(70)
	for _, op := range matOperations {
		if _, err := raceMat(race{rounds: 1}, func() func() mat.Matrix { return op.do(a, spd) }); err != nil {
			t.Errorf("%s: %v", op.name, err)
		}
	}
	calls := 0.0
	_, err := raceMat(race{rounds: 1}, func() func() mat.Matrix {
		calls++
		return func() mat.Matrix { return column([]float64{1 + calls/1e6}) }
	})
	if err == nil || !strings.Contains(err.Error(), "differ") {
		t.Errorf("unequal results gave %v", err)
	}
}
