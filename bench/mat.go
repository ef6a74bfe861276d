package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/jitblas"
)

// matTolerance is how far apart the two results may be, as a share of their
// norm. Rounding stays far below it, since the input is well conditioned.
const matTolerance = 1e-10

// A matOperation is something that gonum's mat does with a matrix.
type matOperation struct {
	name string
	// do is timed. The function that it returns gives the result, or nil on failure, and is not.
	do func(a *mat.Dense, spd *mat.SymDense) func() mat.Matrix
}

var matOperations = []matOperation{
	{"Mul", func(a *mat.Dense, _ *mat.SymDense) func() mat.Matrix {
		var c mat.Dense
		c.Mul(a, a)
		return func() mat.Matrix { return &c }
	}},
	{"Cholesky", func(_ *mat.Dense, spd *mat.SymDense) func() mat.Matrix {
		var chol mat.Cholesky
		return ifDone(chol.Factorize(spd), func() mat.Matrix { return chol.RawU() })
	}},
	{"LU", func(a *mat.Dense, _ *mat.SymDense) func() mat.Matrix {
		var lu mat.LU
		lu.Factorize(a)
		return func() mat.Matrix {
			var u mat.TriDense
			lu.UTo(&u)
			return &u
		}
	}},
	{"QR", func(a *mat.Dense, _ *mat.SymDense) func() mat.Matrix {
		var qr mat.QR
		qr.Factorize(a)
		return func() mat.Matrix {
			var r mat.Dense
			qr.RTo(&r)
			return &r
		}
	}},
	{"SVD", func(a *mat.Dense, _ *mat.SymDense) func() mat.Matrix {
		var svd mat.SVD
		return ifDone(svd.Factorize(a, mat.SVDNone), func() mat.Matrix { return column(svd.Values(nil)) })
	}},
	{"EigenSym", func(_ *mat.Dense, spd *mat.SymDense) func() mat.Matrix {
		var eigen mat.EigenSym
		return ifDone(eigen.Factorize(spd, false), func() mat.Matrix { return column(eigen.Values(nil)) })
	}},
}

func ifDone(ok bool, outcome func() mat.Matrix) func() mat.Matrix {
	if !ok {
		return func() mat.Matrix { return nil }
	}
	return outcome
}

func column(values []float64) mat.Matrix { return mat.NewVecDense(len(values), values) }

// runMat times gonum's mat on jitblas and on gonum's own BLAS.
func runMat(flags *flag.FlagSet, args []string) error {
	var valid []string
	for _, op := range matOperations {
		valid = append(valid, op.name)
	}
	chosen, sizes := valid, []int{1000}
	choicesVar(flags, &chosen, "routines", "the operations; SVD and EigenSym find the values only", valid)
	sizesVar(flags, &sizes)
	r := lineRace(flags, time.Second)
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if err := useOneThread(); err != nil {
		return err
	}
	runtime.GOMAXPROCS(1) // gonum has no other limit on its goroutines
	printMachine(1)

	rows := [][]string{{"ms", ourName, gonumName, "ratio", "first call", "of which generating", "kernels"}}
	for _, n := range sizes {
		a, spd := wellConditioned(n)
		for _, op := range matOperations {
			if !slices.Contains(chosen, op.name) {
				continue
			}
			cells, err := raceMat(*r, func() func() mat.Matrix { return op.do(a, spd) })
			if err != nil {
				return fmt.Errorf("%s, n = %d: %w", op.name, n, err)
			}
			rows = append(rows, append([]string{fmt.Sprintf("%s, n = %d", op.name, n)}, cells...))
		}
	}
	fmt.Print(markdown(rows))
	return nil
}

// wellConditioned returns a random matrix whose LU has to swap rows, and a positive definite one.
func wellConditioned(n int) (*mat.Dense, *mat.SymDense) {
	random := rand.New(rand.NewPCG(1, 1))
	a, spd := mat.NewDense(n, n, nil), mat.NewSymDense(n, nil)
	// The norm of the noise is about 2√n.
	heavy := 8 * math.Sqrt(float64(n))
	for i, pivot := range random.Perm(n) {
		for j := range n {
			a.Set(i, j, random.NormFloat64())
			spd.SetSym(i, j, random.NormFloat64())
		}
		a.Set(i, pivot, heavy)
		spd.SetSym(i, i, heavy)
	}
	return a, spd
}

// raceMat returns the cells of one line. The first calls are the ones checked.
func raceMat(r race, do func() func() mat.Matrix) ([]string, error) {
	// Any figure gives the same times. A large one has race take a long first call at its word.
	const work = 1e12
	var results []mat.Matrix
	var entrants []entrant
	before := jitgemm.CacheStats()
	for _, impl := range []blas.Float64{jitblas.Implementation{}, gonum.Implementation{}} {
		blas64.Use(impl)
		start := time.Now()
		outcome := do()
		once := time.Since(start)
		results = append(results, outcome())
		entrants = append(entrants, entrant{repeated("", work, func() { blas64.Use(impl); do() }), once})
	}
	after := jitgemm.CacheStats()
	if slices.Contains(results, nil) {
		return nil, errors.New("the factorisation failed")
	}
	var difference mat.Dense
	difference.Sub(results[0], results[1])
	if share := mat.Norm(&difference, 2) / mat.Norm(results[1], 2); !(share <= matTolerance) {
		return nil, fmt.Errorf("the results differ by %.2g of their norm", share)
	}
	measured, err := r.run(entrants...)
	if err != nil {
		return nil, err
	}
	ms := func(nanoseconds float64) string { return fmt.Sprintf("%.3f", nanoseconds/1e6) }
	return []string{
		ms(work / median(measured[0])), ms(work / median(measured[1])), cell("%.2f", measured[0].over(measured[1])),
		ms(float64(entrants[0].once)), ms(float64(after.Generating - before.Generating)), fmt.Sprint(after.Kernels - before.Kernels),
	}, nil
}
