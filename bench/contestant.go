package main

import (
	"fmt"
	"runtime"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

const (
	ourName   = "jitgemm"
	gonumName = "gonum"
)

// A contestant is one way to do a piece of work.
type contestant struct {
	name  string
	flops float64 // in one repetition
	// run does the work reps times, and returns how long that took.
	run func(reps int) (time.Duration, error)
}

func fromPeer(name string, flops float64, loop peer.Loop) contestant {
	return contestant{name, flops, func(reps int) (time.Duration, error) { return loop(reps), nil }}
}

// checked runs c reps times on s, checks the result, and returns the time.
func (c contestant) checked(o operands, s shape, reps int) (elapsed time.Duration, err error) {
	err = o.verify(s, func() (err error) {
		elapsed, err = c.run(reps)
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("%s on %v: %w", c.name, s, err)
	}
	return elapsed, nil
}

func totalFlops(shapes []shape) (flops float64) {
	for _, s := range shapes {
		flops += s.flops()
	}
	return flops
}

// plan is Plan.Run, on a plan made now.
func (m *matrices[T]) plan(s shape, threads int) (contestant, error) {
	plan, err := jitgemm.NewPlan[T](s.forJitgemm(), 1, T(s.beta), jitgemm.Threads(threads))
	if err != nil {
		return contestant{}, fmt.Errorf("planning %v: %w", s, err)
	}
	return contestant{ourName, s.flops(), func(reps int) (time.Duration, error) {
		a, b, c := m.a, m.b, m.c
		start := time.Now()
		for range reps {
			if err := plan.Run(a, b, c); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}}, nil
}

// gemm is Gemm with beta = 0 on each shape in turn, with nothing prepared.
func (m *matrices[T]) gemm(threads int, shapes ...shape) contestant {
	list := make([]jitgemm.Shape, len(shapes))
	for i, s := range shapes {
		list[i] = s.forJitgemm()
	}
	return contestant{ourName, totalFlops(shapes), func(reps int) (time.Duration, error) {
		a, b, c, option := m.a, m.b, m.c, jitgemm.Threads(threads)
		start := time.Now()
		for _, s := range list {
			for range reps {
				if err := jitgemm.Gemm(s, 1, a, b, 0, c, option); err != nil {
					return 0, err
				}
			}
		}
		return time.Since(start), nil
	}}
}

func (m *matrices[T]) gonum(s shape, threads int) contestant {
	type gemmFunc = func(ta, tb blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)
	gemm, ok := any(gonum.Implementation{}.Sgemm).(gemmFunc)
	if !ok {
		gemm = any(gonum.Implementation{}.Dgemm).(gemmFunc)
	}
	transpose := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	ta, tb := transpose[s.transA], transpose[s.transB]
	a, b, c := s.layouts()
	return contestant{gonumName, s.flops(), func(reps int) (time.Duration, error) {
		// gonum has no other limit on its goroutines.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		start := time.Now()
		for range reps {
			gemm(ta, tb, s.m, s.n, s.k, 1, m.a, a.stride, m.b, b.stride, 0, m.c, c.stride)
		}
		return time.Since(start), nil
	}}
}
