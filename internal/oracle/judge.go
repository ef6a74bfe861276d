package oracle

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

// precision describes the type that jitgemm keeps its sums in.
type precision struct {
	unit  float64 // the greatest relative error of one rounding
	least float64 // the least positive number
}

var (
	single   = precision{0x1p-24, math.SmallestNonzeroFloat32}
	double   = precision{0x1p-53, math.SmallestNonzeroFloat64}
	wrapping = precision{}
)

// expectation is the right value of one element of C, and the range that
// rounding allows each of its parts.
type expectation struct {
	i, j            int
	want, low, high complex128
}

func (t *trial[A, B, C]) judge() error {
	if t.expected == nil {
		t.expected = t.expect()
	}
	var first error
	wrong := 0
	for n := range t.expected {
		e := &t.expected[n]
		if got := t.result(e.i, e.j); !e.allows(got, t.c.parts) {
			if wrong++; first == nil {
				first = e.complaint(got, t.c.parts)
			}
		}
	}
	if first != nil {
		return fmt.Errorf("%d of %d elements are wrong: %w", wrong, len(t.expected), first)
	}
	return nil
}

func (e *expectation) allows(got complex128, parts int) bool {
	switch {
	case parts == 2 && !finite(e.want):
		// Which parts are NaN and which infinite depends on the order of operations.
		return !finite(got)
	case math.IsNaN(real(e.want)):
		return math.IsNaN(real(got))
	}
	return real(e.low) <= real(got) && real(got) <= real(e.high) && imag(e.low) <= imag(got) && imag(got) <= imag(e.high)
}

func (e *expectation) complaint(got complex128, parts int) error {
	show := func(z complex128) string {
		if parts == 2 {
			return fmt.Sprint(z)
		}
		return fmt.Sprint(real(z))
	}
	want := show(e.want)
	if finite(e.want) && e.low != e.high {
		want = show(e.low) + " to " + show(e.high)
	}
	return fmt.Errorf("C(%d, %d) is %s, want %s", e.i, e.j, show(got), want)
}

// expect asks ref for the product, in double precision or in integers.
func (t *trial[A, B, C]) expect() []expectation {
	rows, cols := t.sample()
	if len(rows) == 0 || len(cols) == 0 {
		return nil
	}
	depth := indices(t.K)
	a, b, c := t.a.initial(rows, depth), t.b.initial(depth, cols), t.c.initial(rows, cols)
	shape := RefShape(t.Shape)
	shape.M, shape.N, shape.LDA, shape.LDB, shape.LDC = len(rows), len(cols), 0, 0, 0

	tolerance := make([]float64, len(c))
	if !t.exact() {
		tolerance = t.tolerance(shape, a, b, c)
	}
	switch {
	case t.c.integer:
		ref.Mul(shape, convert[int32](a), convert[int32](b), c)
	case t.c.parts == 2:
		ref.Gemm(shape, t.Alpha, a, b, t.Beta, c)
	default:
		reals := convert[float64](c) // or else an infinity would meet the imaginary zeros
		ref.Gemm(shape, real(t.Alpha), convert[float64](a), convert[float64](b), real(t.Beta), reals)
		c = convert[complex128](reals)
	}

	expected := make([]expectation, 0, len(c))
	lines, places := orient(t.c.byColumn, rows, cols)
	for _, line := range lines {
		for _, place := range places {
			e := expectation{want: c[len(expected)]}
			e.i, e.j = orient(t.c.byColumn, line, place)
			var slack complex128
			if finite(e.want) {
				slack = complex(tolerance[len(expected)], tolerance[len(expected)])
			}
			// Rounding is monotonic, so this holds for a C narrower than the sums too.
			e.want, e.low, e.high = t.c.round(e.want), t.c.round(e.want-slack), t.c.round(e.want+slack)
			expected = append(expected, e)
		}
	}
	return expected
}

// exact reports whether no order of operations can round: every partial sum is
// a multiple of the scalars' last bit, and small enough for the significand.
func (t *trial[A, B, C]) exact() bool {
	if t.c.integer {
		return true
	}
	largest := func(of traits) float64 { return float64(of.parts) * max(-of.lowest, of.highest) }
	worst := max(norm(t.Alpha), 1)*float64(t.K)*largest(t.a.traits)*largest(t.b.traits) + norm(t.Beta)*largest(t.c.traits)
	return t.Data != Random && slices.ContainsFunc([]float64{1, 0.25}, func(step float64) bool {
		return multiple(t.Alpha, step) && multiple(t.Beta, step) && worst*t.sums.unit <= step
	})
}

// tolerance bounds the error in each element, whatever the order of summation.
//
// A term of a sum is rounded at most once by each of the other terms, and a few
// times more by alpha and beta: n times in all. So the relative error of each is
// within (1+u)ⁿ − 1, and the error of the sum is within that share of
// |alpha|·|A|·|B| + |beta|·|C|. A rounding that underflows may lose the least
// number instead. The reference errs in the same way, with a u of its own.
func (t *trial[A, B, C]) tolerance(shape ref.Shape, a, b, c []complex128) []float64 {
	bounds := norms(c)
	ref.Gemm(shape, norm(t.Alpha), norms(a), norms(b), norm(t.Beta), bounds)
	n := float64(t.c.parts * (t.K + 2))
	relative := math.Expm1(n * (t.sums.unit + double.unit))
	absolute := n * max(norm(t.Alpha), 1) * t.sums.least
	for i := range bounds {
		bounds[i] = relative*bounds[i] + absolute
	}
	return bounds
}

// The limits on one reference product. They keep it under a second or so, and
// its operands under 64 MiB each.
const (
	maxTerms    = 1 << 26
	maxElements = 1 << 22
)

// sample returns the rows and columns to judge: all, if the limits allow.
func (t *trial[A, B, C]) sample() (rows, cols []int) {
	m, n, k := int64(t.M), int64(t.N), int64(t.K)
	for max(m, n) > 2 && (m*n*k > maxTerms || max(m*k, k*n, m*n) > maxElements) {
		if m > n {
			m = (m + 1) / 2
		} else {
			n = (n + 1) / 2
		}
	}
	random := rand.New(rand.NewPCG(t.Seed, 0))
	choose := func(count, of int) []int {
		all := indices(of)
		if count < of {
			// The first and the last stay, since faults gather at the edges.
			all[1], all[of-1] = all[of-1], all[1]
			rest := all[2:]
			random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		}
		return all[:count]
	}
	return choose(int(m), t.M), choose(int(n), t.N)
}

// RefShape returns a valid shape in the reference's terms.
func RefShape(s jitgemm.Shape) ref.Shape {
	return ref.Shape{
		M: s.M, N: s.N, K: s.K,
		TransA: s.TransA != jitgemm.NoTrans, ConjA: s.TransA == jitgemm.ConjTrans,
		TransB: s.TransB != jitgemm.NoTrans, ConjB: s.TransB == jitgemm.ConjTrans,
		LDA: s.LDA, LDB: s.LDB, LDC: s.LDC,
		ColMajor: s.Order == jitgemm.ColMajor,
	}
}

func convert[To, From ref.Element](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = ref.Convert[To](v)
	}
	return to
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// norm is |re| + |im|, which bounds the terms in either part of a product.
func norm(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

func norms(values []complex128) []float64 {
	all := make([]float64, len(values))
	for i, z := range values {
		all[i] = norm(z)
	}
	return all
}

func finite(z complex128) bool { return norm(z) <= math.MaxFloat64 }

func multiple(z complex128, of float64) bool {
	return math.Mod(real(z), of) == 0 && math.Mod(imag(z), of) == 0
}
