package main

import (
	"fmt"
	"math/cmplx"
	"slices"
	"strings"
	"time"
	"unsafe"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
	"github.com/jitgemm/jitgemm/jitblas"
	"github.com/jitgemm/jitgemm/ref"
)

// A workload is a job's operands, which all contestants share, and the ways to do it in Go.
type workload struct {
	ours, gonum contestant
	pointers    peer.Operands
	// admit checks that the contestants agree on the result.
	admit func(all ...contestant) ([]entrant, error)
}

// vectors holds the operands that a job reads, a and b, and the one that it writes.
type vectors[T jitgemm.Scalar] struct{ a, b, c []T }

func newWorkload(j job) workload {
	switch j.elem {
	case "s":
		return workloadOf[float32, float32](j)
	case "d":
		return workloadOf[float64, float64](j)
	case "c":
		return workloadOf[complex64, float32](j)
	}
	return workloadOf[complex128, float64](j)
}

func workloadOf[T jitgemm.Scalar, R float](j job) workload {
	size := 2 * j.n * j.inc
	if j.level > 1 {
		size = max(size, j.n*j.n)
	}
	v := &vectors[T]{randomScalars[T, R](size), randomScalars[T, R](size), randomScalars[T, R](size)}
	switch {
	case strings.HasPrefix(j.name, "tr"):
		fillInvolution(v.a, j.n)
	case j.name == "gemv":
		v.c = v.c[:(j.n-1)*j.inc+1] // gonum clears the whole slice
	case j.name == "hemm" || j.name == "hemv":
		// The imaginary parts of the diagonal should be ignored, but not every peer does.
		for i := range j.n {
			v.a[i*j.n+i] = 1
		}
	}
	return workload{
		ours:     repeated(ourName, j.flops(), bindMethod[jitblas.Implementation, T, R](j, v)),
		gonum:    repeated(gonumName, j.flops(), bindMethod[gonum.Implementation, T, R](j, v)),
		pointers: peer.Operands{A: unsafe.Pointer(&v.a[0]), B: unsafe.Pointer(&v.b[0]), C: unsafe.Pointer(&v.c[0])},
		admit:    func(all ...contestant) ([]entrant, error) { return v.admit(j, all) },
	}
}

// repeated makes a contestant of a Go function.
func repeated(name string, flops float64, call func()) contestant {
	return contestant{name, flops, func(reps int) (time.Duration, error) {
		start := time.Now()
		for range reps {
			call()
		}
		return time.Since(start), nil
	}}
}

// randomScalars is random for a type whose parts are of type R.
func randomScalars[T jitgemm.Scalar, R float](n int) []T {
	parts := random[R](n*int(unsafe.Sizeof(T(0))/unsafe.Sizeof(R(0))), 0)
	return unsafe.Slice((*T)(unsafe.Pointer(&parts[0])), n)
}

// fillInvolution makes each triangle of a its own inverse, with no zeros to
// skip. However often trmm or trsm is repeated in place, B then swings exactly
// between two values. The lower one is L·D·L⁻¹, where L is all ones and D is
// diag(1, −1, 1, …), and a complex one is that with element (i, j) turned by i − j right angles.
func fillInvolution[T jitgemm.Scalar](a []T, n int) {
	turns := [4]T{1, 1, 1, 1}
	if i := ref.Convert[T](1i); i != 0 {
		turns = [4]T{1, i, -1, -i}
	}
	for i := range n {
		for j := range n {
			v := turns[(i-j)&3] * [2]T{1, -1}[min(i, j)%2]
			if i != j {
				v *= 2
			}
			a[i*n+j] = v
		}
	}
}

// admit runs each contestant once on the same operands. The sums are exact, so
// the results must be equal, except where a square root is taken.
func (v *vectors[T]) admit(j job, all []contestant) ([]entrant, error) {
	tolerance := 0.0
	if j.name == "nrm2" {
		tolerance = float64(j.n+2) * 0x1p-23
	}
	initial := slices.Clone(v.c)
	var first []T
	entrants := make([]entrant, len(all))
	for i, c := range all {
		copy(v.c, initial)
		once, err := c.run(1)
		if err != nil {
			return nil, err
		}
		entrants[i] = entrant{c, once}
		if i == 0 {
			first = slices.Clone(v.c)
		}
		for at, got := range v.c {
			if want := first[at]; got != want && !(cmplx.Abs(ref.Convert[complex128](got/want)-1) <= tolerance && tolerance > 0) {
				return nil, fmt.Errorf("%v: element %d is %v from %s, and %v from %s", j, at, want, all[0].name, got, c.name)
			}
		}
	}
	return entrants, nil
}
