// Gonum runs a least-squares fit and a principal component analysis, first on
// gonum's own BLAS and then after jitblas.Use, and compares the times and results.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/jitgemm/jitgemm/jitblas"
)

// tolerance is the relative difference that rounding can explain, with room to spare.
const tolerance = 1e-10

func main() {
	if err := compare(os.Stdout, 2000, 400); err != nil {
		log.Fatal(err)
	}
}

func compare(out io.Writer, samples, features int) error {
	x, y := observations(samples, features)
	analyses := []struct {
		name string
		run  func() ([]float64, error)
	}{
		{"least squares", func() ([]float64, error) { return fit(x, y) }},
		{"PCA", func() ([]float64, error) { return variances(x) }},
	}
	fmt.Fprintf(out, "%d samples of %d features\n", samples, features)

	results := map[string][]float64{}
	for _, library := range []string{"gonum", "jitgemm"} {
		if library == "jitgemm" {
			jitblas.Use() // the only change that a program needs
		}
		for _, a := range analyses {
			start := time.Now()
			result, err := a.run()
			if err != nil {
				return fmt.Errorf("%s on %s: %w", a.name, library, err)
			}
			fmt.Fprintf(out, "%-13s on %-7s %6d ms   %.2f …\n", a.name, library, time.Since(start).Milliseconds(), result[:3])
			if first, ok := results[a.name]; ok && !floats.EqualApprox(result, first, tolerance) {
				return fmt.Errorf("%s: the two results differ", a.name)
			}
			results[a.name] = result
		}
	}
	fmt.Fprintf(out, "The results agree to %g.\n", tolerance)
	return nil
}

// observations returns features whose variances fall from 25 towards 1, and a
// noisy response whose coefficients are 1, 2, 3 and so on.
func observations(samples, features int) (*mat.Dense, *mat.VecDense) {
	random := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(samples, features, nil), mat.NewVecDense(samples, nil)
	for i := range samples {
		response := 0.01 * random.NormFloat64()
		for j := range features {
			v := random.NormFloat64() * (1 + 4/float64(j+1))
			x.Set(i, j, v)
			response += float64(j+1) * v
		}
		y.SetVec(i, response)
	}
	return x, y
}

// fit returns the coefficients that minimise ‖x·β − y‖, by QR.
func fit(x *mat.Dense, y *mat.VecDense) ([]float64, error) {
	var beta mat.VecDense
	err := beta.SolveVec(x, y)
	return beta.RawVector().Data, err
}

// variances returns the variance along each principal component, by SVD.
func variances(x *mat.Dense) ([]float64, error) {
	var pca stat.PC
	if !pca.PrincipalComponents(x, nil) {
		return nil, errors.New("the SVD did not converge")
	}
	return pca.VarsTo(nil), nil
}
