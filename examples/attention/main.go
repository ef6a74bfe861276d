// Attention runs multi-head self-attention written with tensor views, and checks
// it against plain loops.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
)

// tolerance is some hundred roundings of float32, for outputs of about 1.
const tolerance = 2e-5

func main() {
	const batch, tokens, heads, headSize = 2, 96, 4, 64
	worst, err := compare(batch, tokens, heads, headSize)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d sequences of %d tokens, %d heads of %d: within %.1e of plain loops\n", batch, tokens, heads, headSize, worst)
}

// compare runs a random layer both ways, and returns the greatest difference.
func compare(batch, tokens, heads, headSize int) (worst float64, err error) {
	random, width := rand.New(rand.NewPCG(1, 2)), heads*headSize
	normal := func(n int, deviation float64) []float32 {
		s := make([]float32, n)
		for i := range s {
			s[i] = float32(random.NormFloat64() * deviation)
		}
		return s
	}
	unit := 1 / math.Sqrt(float64(width)) // keeps the size of what it multiplies
	l := layer{
		heads: heads, headSize: headSize,
		in: normal(width*3*width, unit), inBias: normal(3*width, 0.1),
		out: normal(width*width, unit), outBias: normal(width, 0.1),
	}
	x := normal(batch*tokens*width, 1)

	got, err := l.forward(x, batch, tokens)
	if err != nil {
		return 0, err
	}
	for i, want := range l.naive(x, tokens) {
		worst = max(worst, math.Abs(float64(got[i])-want))
	}
	if !(worst <= tolerance) {
		return worst, fmt.Errorf("the results differ by %g, but must by no more than %g", worst, tolerance)
	}
	return worst, nil
}
