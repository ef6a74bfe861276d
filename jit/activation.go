//go:build !jitgemm_nojit

package jit

import (
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Minimax fits, lowest power first.
var (
	// expTerms fits (eʳ − 1 − r)/r² for |r| ≤ ln 2/2, giving eʳ − 1 to a relative 1.4e-8.
	expTerms = []float32{0.499999981, 0.16666541, 0.0416672107, 0.00836687452, 0.00138825067}
	// geluTerms fits logit(Φ(x))/x in powers of x² for |x| ≤ 6, giving x·Φ(x) to 2e-7.
	geluTerms = []float32{1.59576568, 0.07267985, -7.65802898e-05, -0.000106870842, 7.37718898e-06, -2.28268834e-07, 2.662176e-09}
)

const (
	// eˣ is 0 below the first of these, and infinite above the second.
	expMin, expMax = -88, 89
	// tanh is ±1 in float32 beyond this.
	tanhLimit = 10
	// Beyond this the GELU polynomial is held constant: Φ is 0 or 1 by then.
	geluLimit = 6
	// ln 2 in two parts, the first so short that its product with an exponent is exact.
	ln2High = 0.693359375
	ln2Low  = math.Ln2 - ln2High
)

// activate applies a function to the float32 lanes of x, with at most four other registers.
func (g *generator) activate(action kernel.Action, x kernel.Vec) {
	defer g.restore(g.free)
	t := g.vec()
	switch action {
	case kernel.ReLU:
		g.withConstant(kernel.Max, x, x, 0)
	case kernel.Sigmoid:
		g.withConstant(kernel.Mul, t, x, -1)
		g.float(x, 1)
		g.overOnePlusExp(x, t)
	case kernel.SiLU:
		g.withConstant(kernel.Max, x, x, -expMax) // so that −Inf gives 0
		g.withConstant(kernel.Mul, t, x, -1)
		g.overOnePlusExp(x, t)
	case kernel.GELU:
		g.withConstant(kernel.Max, x, x, -expMax)
		g.Binary(kernel.Mul, kernel.F32, t, x, x)
		g.withConstant(kernel.Min, t, t, geluLimit*geluLimit)
		p := g.polynomial(t, geluTerms)
		g.Binary(kernel.Mul, kernel.F32, t, p, x)
		g.release(p)
		g.withConstant(kernel.Mul, t, t, -1)
		g.overOnePlusExp(x, t)
	case kernel.Tanh:
		// With e = e²ˣ − 1, tanh is e/(e + 2), which keeps its precision near 0.
		g.clamp(x, -tanhLimit, tanhLimit)
		g.Binary(kernel.Add, kernel.F32, t, x, x)
		scale := g.splitExp(t)
		g.withConstant(kernel.Sub, x, scale, 1)
		g.fma(x, scale, t)
		g.withConstant(kernel.Add, t, x, 2)
		g.Binary(kernel.Div, kernel.F32, x, x, t)
	default:
		g.fail(errAction)
	}
}

// withConstant sets dst to x op y.
func (g *generator) withConstant(op kernel.Op, dst, x kernel.Vec, y float32) {
	defer g.restore(g.free)
	g.Binary(op, kernel.F32, dst, x, g.float(g.vec(), y))
}

func (g *generator) clamp(x kernel.Vec, low, high float32) {
	g.withConstant(kernel.Max, x, x, low)
	g.withConstant(kernel.Min, x, x, high)
}

// overOnePlusExp divides x by 1 + eᵗ, and destroys t.
func (g *generator) overOnePlusExp(x, t kernel.Vec) {
	g.clamp(t, expMin, expMax)
	scale := g.splitExp(t)
	g.withConstant(kernel.Add, t, t, 1)
	sum := g.float(g.vec(), 1)
	g.fma(sum, scale, t)
	g.Binary(kernel.Div, kernel.F32, x, x, sum)
}

// splitExp writes eᵗ as scale·(1 + t′), where scale is a power of two. It
// replaces t by t′, and returns scale in a new register.
func (g *generator) splitExp(t kernel.Vec) (scale kernel.Vec) {
	const exponentBias, fractionBits = 127, 23
	scale = g.vec()
	defer g.restore(g.free)
	g.withConstant(kernel.Mul, scale, t, math.Log2E)
	g.Unary(kernel.FloatToInt, scale, scale, 0)

	n, k := g.vec(), g.vec()
	g.Unary(kernel.IntToFloat, n, scale, 0)
	g.fma(t, n, g.float(k, -ln2High))
	g.fma(t, n, g.float(k, -ln2Low))
	g.Binary(kernel.Add, kernel.I32, scale, scale, g.fill(k, exponentBias))
	g.Unary(kernel.ShiftLeft, scale, scale, fractionBits)
	g.release(n)
	g.release(k)

	p := g.polynomial(t, expTerms)
	g.Binary(kernel.Mul, kernel.F32, p, p, t)
	g.fma(t, p, t)
	return scale
}

// polynomial returns a new register that holds a polynomial of x, by Horner's rule.
func (g *generator) polynomial(x kernel.Vec, terms []float32) kernel.Vec {
	p, next := g.float(g.vec(), terms[len(terms)-1]), g.vec()
	for i := len(terms) - 2; i >= 0; i-- {
		g.fma(g.float(next, terms[i]), p, x)
		p, next = next, p
	}
	g.release(next)
	return p
}
