package fuzz

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/ref"
)

// blasData is a way to choose the elements. All but roundedData need no rounding, and get no tolerance.
type blasData uint8

const (
	exactData    blasData = iota // small integers
	roundedData                  // every bit in use
	infiniteData                 // exactData, with a few infinities in B or x
	extremeData                  // exactData, with some of trsm's equations scaled to be subnormal or huge
	numBLASData
)

// A blasType is an element type, and the way to make its trials.
type blasType struct {
	name       string
	complex    bool
	size       int // in bytes
	epsilon    float64
	tiny, huge float64 // the reciprocal of tiny overflows, as does the square of huge
	newTrial   func(blasType, blasCall, blasData, uint64) blasTrial
}

var blasTypes = []blasType{
	{"float32", false, 4, 0x1p-23, 0x1p-140, 0x1p100, newBLASTrial[float32]},
	{"float64", false, 8, 0x1p-52, 0x1p-1065, 0x1p990, newBLASTrial[float64]},
	{"complex64", true, 8, 0x1p-23, 0x1p-140, 0x1p100, newBLASTrial[complex64]},
	{"complex128", true, 16, 0x1p-52, 0x1p-1065, 0x1p990, newBLASTrial[complex128]},
}

// A blasTrial is a call with its operands.
type blasTrial interface {
	fmt.Stringer
	// place copies the operands to memory that allocate gives, with poison on either side.
	place(allocate func(operand, bytes int) []byte, before, after int)
	// run makes a call, which needn't be the trial's own, with each operand shortened by some elements.
	run(c blasCall, shorten [3]int) error
	// check judges the operands after the trial's call, and returns the output's bits.
	check() ([]byte, error)
	// untouched reports a write to any operand.
	untouched() error
}

type typedTrial[T jitgemm.Scalar] struct {
	blasType
	call    blasCall
	data    blasData
	initial [3][]T
	want    []T

	image, memory [3][]T // initial with its margins: as it was, and as it is
	given         [3][]T // the part of memory that jitblas gets
	before        int
}

// poison is a NaN that no arithmetic makes, so it also shows a write of another NaN.
var poison = func() complex128 {
	nan := math.Float64frombits(0x7ffd_ead0_0000_0000)
	return complex(nan, nan)
}()

func newBLASTrial[T jitgemm.Scalar](of blasType, c blasCall, data blasData, seed uint64) blasTrial {
	t := &typedTrial[T]{blasType: of, call: c, data: data}
	random := rand.New(rand.NewPCG(seed, 0))
	for operand := range t.initial {
		t.initial[operand] = slices.Repeat([]T{ref.Convert[T](poison)}, c.span(operand))
		if operand == output && !c.triangular() && c.beta != 0 || (operand != output || c.triangular()) && c.alpha != 0 {
			t.fill(operand, random)
		}
	}
	if c.routine == "Trsm" && c.alpha != 0 && data != roundedData {
		t.makeSolvable(random)
	}
	if data == infiniteData && c.alpha != 0 {
		t.addInfinities(random)
	}
	t.want = slices.Clone(t.initial[output])
	callRef(c, [3][]T{t.initial[0], t.initial[1], t.want})
	return t
}

func (t *typedTrial[T]) String() string {
	return fmt.Sprintf("%s %v, %s data", t.name, t.call, [...]string{"exact", "rounded", "infinite", "extreme"}[t.data])
}

// exactDivisors have exact reciprocals. Their real parts do too.
var exactDivisors = [...]complex128{1, -1, 2, -0.5, 1 + 1i, -2 + 2i}

// diagonals adds some whose imaginary part is the larger, which complex division
// treats apart. They have no exact reciprocal, but divide their multiples exactly.
var diagonals = append(exactDivisors[:], -1+2i, 0.5-1i)

func (t *typedTrial[T]) fill(operand int, random *rand.Rand) {
	f := t.call.forms()[operand]
	divisor := t.call.routine == "Trsm" && operand == 0
	t.call.each(operand, func(i, j, at int) {
		v := complex(float64(random.IntN(7)-3), float64(random.IntN(7)-3))
		switch {
		case t.data == roundedData:
			v = complex(random.Float64()-0.5, random.Float64()-0.5)
			// A dominant diagonal keeps the solution, and its error, small.
			if divisor && i == j {
				v += 2
			} else if divisor {
				v /= complex(float64(2*f.rows), 0)
			}
		case divisor && i == j:
			v = oneOf(random, diagonals...)
		}
		if f.hermitian && i == j {
			v = complex(real(v), imag(poison))
		}
		t.initial[operand][at] = ref.Convert[T](v)
	})
}

// makeSolvable replaces B by A times it, so that substitution meets only small numbers.
func (t *typedTrial[T]) makeSolvable(random *rand.Rand) {
	c := t.call
	if t.data == extremeData && c.diag == blas.NonUnit {
		// Few subnormals leave most blocks without one, and are slow.
		scales := slices.Repeat([]float64{1}, c.forms()[0].rows)
		for i := range min(len(scales), 4) {
			scales[random.IntN(len(scales))] = [...]float64{t.tiny, t.huge}[i%2]
		}
		c.each(0, func(i, j, at int) {
			if (c.side == blas.Left) != (c.trans == blas.NoTrans) {
				i = j
			}
			t.initial[0][at] *= ref.Convert[T](scales[i])
		})
	}
	c.routine, c.alpha = "Trmm", 1
	callRef(c, t.initial)
}

func (t *typedTrial[T]) addInfinities(random *rand.Rand) {
	operand := 1
	if t.call.triangular() {
		operand = output
	} else if t.call.forms()[1].name == "" {
		operand = 0
	}
	f := t.call.forms()[operand]
	for range min(f.rows*f.cols, 1+random.IntN(3)) {
		at := t.call.index(operand, f, random.IntN(f.rows), random.IntN(f.cols))
		t.initial[operand][at] = ref.Convert[T](math.Inf(-random.IntN(2)))
	}
}

func (t *typedTrial[T]) run(c blasCall, shorten [3]int) (err error) {
	x := t.given
	for i, n := range shorten {
		x[i] = x[i][:len(x[i])-n]
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicError{cause, string(debug.Stack())}
		}
	}()
	return callJitblas(c, x)
}

type panicError struct {
	cause any
	stack string
}

func (e *panicError) Error() string { return fmt.Sprintf("panic: %v\n%s", e.cause, e.stack) }

// check also restores the output.
func (t *typedTrial[T]) check() (bits []byte, err error) {
	results := make([]float64, 0, 2*len(t.want))
	tolerance := t.tolerance()
	t.call.each(output, func(i, j, at int) {
		got, want := ref.Convert[complex128](t.given[output][at]), ref.Convert[complex128](t.want[at])
		if err == nil && !t.acceptable(got, want, tolerance) {
			err = fmt.Errorf("element (%d, %d) is %v, want %v ± %g", i, j, t.given[output][at], t.want[at], tolerance)
		}
		if cmplx.IsNaN(got) || cmplx.IsInf(got) {
			got = poison
		}
		results = append(results, real(got), imag(got))
		t.given[output][at] = t.initial[output][at]
	})
	if err != nil {
		return nil, err
	}
	return bytesOf(results), t.untouched()
}

// tolerance bounds the rounding errors of ref and jitblas together. Operands
// are below 1 in magnitude, so a sum of n terms is below n, and is off by at most n²·ε.
func (t *typedTrial[T]) tolerance() float64 {
	if t.data != roundedData {
		return 0
	}
	c, a := t.call, t.call.forms()[0]
	terms := float64(max(a.rows, a.cols))
	switch {
	case c.routine == "Gemm" || c.rankK():
		terms = float64(c.k)
	case c.rankOne():
		terms = 1
	}
	size := terms
	if c.routine == "Trsm" {
		size = 2 // its terms are divided by their number
	}
	return 4 * (terms + 4) * t.epsilon * (cmplx.Abs(c.alpha)*size + cmplx.Abs(c.beta))
}

// acceptable allows a complex result that isn't finite to differ in how: that
// depends on how the products are grouped.
func (t *typedTrial[T]) acceptable(got, want complex128, tolerance float64) bool {
	finite := func(z complex128) bool { return !cmplx.IsInf(z) && !cmplx.IsNaN(z) }
	switch {
	case finite(want):
		return cmplx.Abs(got-want) <= tolerance
	case t.complex:
		return !finite(got)
	}
	return got == want || cmplx.IsNaN(got) && cmplx.IsNaN(want)
}
