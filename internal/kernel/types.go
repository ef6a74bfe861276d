// Package kernel is the vocabulary that the other packages share: element
// types, ISA levels, the description of a kernel and of its arguments, and the
// interface between the generator and an instruction set.
package kernel

import "unsafe"

// Type is an element type, in memory or in the lanes of a register.
type Type uint8

// The element types. I16 and U16 occur only inside the library.
const (
	F32 Type = iota + 1
	F64
	C64
	C128
	F16
	BF16
	I8
	U8
	I16
	U16
	I32
)

var types = [16]struct {
	name string
	size int
	real Type
}{
	F32:  {"float32", 4, F32},
	F64:  {"float64", 8, F64},
	C64:  {"complex64", 8, F32},
	C128: {"complex128", 16, F64},
	F16:  {"F16", 2, F16},
	BF16: {"BF16", 2, BF16},
	I8:   {"int8", 1, I8},
	U8:   {"uint8", 1, U8},
	I16:  {"int16", 2, I16},
	U16:  {"uint16", 2, U16},
	I32:  {"int32", 4, I32},
}

// String returns the type's name in Go.
func (t Type) String() string { return types[t&15].name }

// Size returns the bytes in one element.
func (t Type) Size() int { return types[t&15].size }

// Real returns the type of a complex element's parts, and any other type itself.
func (t Type) Real() Type { return types[t&15].real }

// IsComplex reports whether an element has a real and an imaginary part.
func (t Type) IsComplex() bool { return t == C64 || t == C128 }

// IsInteger reports whether t is an integer type.
func (t Type) IsInteger() bool { return t >= I8 }

// Parts returns the real numbers in one element: 2 if complex, or else 1.
func (t Type) Parts() int {
	if t.IsComplex() {
		return 2
	}
	return 1
}

// Accumulator returns the type in which products of a and b are summed.
func Accumulator(a, b Type) Type {
	switch {
	case a.IsInteger() && b.IsInteger():
		return I32
	case a == F64 || a.IsComplex():
		return a
	}
	return F32
}

// Arithmetic is how a level multiplies one pair of operand types.
type Arithmetic struct {
	A, B Type // what the multiply instruction takes
	Acc  Type // what it adds to
	// Group is how many consecutive steps of K the instruction sums into one lane.
	Group uint8
	// Scratch says that it takes two instructions, and so a spare register.
	Scratch bool
}

// Flips reports whether an A of type a is multiplied with its top bit inverted,
// because the instruction wants the other signedness. That shifts every element
// by 128, which a kernel undoes by subtracting the product of a flipped zero row.
func (r Arithmetic) Flips(a Type) bool { return a.Size() == 1 && r.A.Size() == 1 && a != r.A }

// Class is what a kernel knows of alpha or beta. The value is an argument.
type Class uint8

// The classes of a scalar.
const (
	Zero Class = iota
	One
	Other
)

func (c Class) String() string { return [...]string{"0", "1", "other"}[c] }

// TypeOf returns the Type of T. It costs next to nothing, where a type switch
// in a generic function takes a tenth of a small Gemm.
func TypeOf[T float32 | float64 | complex64 | complex128]() Type {
	switch one := T(1); {
	case unsafe.Sizeof(one) == 4:
		return F32
	case unsafe.Sizeof(one) == 16:
		return C128
	case *(*float64)(unsafe.Pointer(&one)) == 1:
		return F64
	}
	return C64
}
