// Package oracle builds the operands of a product, has jitgemm multiply them,
// and judges the outcome against package ref. The tests and the tool share it.
package oracle

import (
	"fmt"

	"github.com/jitgemm/jitgemm"
)

// Case describes a product, apart from its element types. Equal cases have
// equal operands on every platform, and layout does not change their values.
type Case struct {
	jitgemm.Shape
	// Alpha and Beta are rounded to the element type. Mixed types have no
	// scalars, and ignore them.
	Alpha, Beta complex128
	Data        Data
	Seed        uint64
}

func (c Case) String() string {
	return fmt.Sprintf("%+v, alpha %v, beta %v, %v data, seed %d", c.Shape, c.Alpha, c.Beta, c.Data, c.Seed)
}

// Data is a way to choose the elements. Whatever the BLAS rules say is not read
// holds poison instead.
type Data uint8

// The kinds of data. All but Random make sums that need no rounding, so with
// scalars that are multiples of ¼ the result is judged with no tolerance.
// Integer operands span their whole range.
const (
	Exact     Data = iota // small integers
	Random                // every bit of the significand in use
	Special               // Exact, with a few NaNs and infinities; integer types hold only their extremes
	Subnormal             // Exact, with C and one of A and B scaled to below the least normal number

	// NumData counts the kinds.
	NumData = iota
)

func (d Data) String() string { return [NumData]string{"exact", "random", "special", "subnormal"}[d] }

// Placement says where in memory an operand lies.
type Placement struct {
	// Before and After count the elements of poison around the operand.
	Before, After int
	// Allocate returns the memory for it all. If nil, the heap does.
	Allocate func(bytes int) []byte
}

// Trial is a case with its operands in memory.
type Trial interface {
	fmt.Stringer

	// Call multiplies the operands with Gemm, or with Mul if the types are mixed.
	Call(options ...jitgemm.Option) error
	// Plan makes a plan for the product.
	Plan(options ...jitgemm.Option) (Plan, error)

	// Check restores the operands, calls multiply, and judges what it did. A
	// memory fault on this goroutine is an error too. Of a product that would
	// take ref too long, only a sample of the rows and columns is judged.
	Check(multiply func() error) error
	// Bits returns the elements of C, by rows whatever the order, in a form that
	// is equal just when they are. All NaNs count as equal; +0 and −0 do not.
	Bits() []byte
	// Move puts A, B and C elsewhere in memory, restored.
	Move(a, b, c Placement)
}

// Plan is a jitgemm plan, bound to the operands of a trial.
type Plan struct {
	fmt.Stringer
	Run func() error
}
