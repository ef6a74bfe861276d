package jitgemm

import (
	"fmt"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Scalar is the set of types that Gemm multiplies.
type Scalar interface {
	float32 | float64 | complex64 | complex128
}

// Element is the set of types that a matrix can hold. Mul lists which go together.
type Element interface {
	Scalar | int8 | uint8 | int32 | BF16 | F16
}

// BF16 holds the bits of a bfloat16.
type BF16 uint16

// F16 holds the bits of an IEEE 754 half-precision number.
type F16 uint16

func typeOf[T Element]() kernel.Type {
	switch any((*T)(nil)).(type) {
	case *float32:
		return kernel.F32
	case *float64:
		return kernel.F64
	case *complex64:
		return kernel.C64
	case *complex128:
		return kernel.C128
	case *int8:
		return kernel.I8
	case *uint8:
		return kernel.U8
	case *int32:
		return kernel.I32
	case *BF16:
		return kernel.BF16
	}
	return kernel.F16
}

// types holds the element types of A, B and C.
type types struct {
	a, b, c kernel.Type
}

func typesOf[A, B, C Element]() types { return types{typeOf[A](), typeOf[B](), typeOf[C]()} }

func (t types) check() error {
	var ok bool
	switch t.a {
	case kernel.I8, kernel.U8:
		ok = t.b.Size() == 1 && t.c == kernel.I32
	case kernel.BF16, kernel.F16:
		ok = t.b == t.a && (t.c == t.a || t.c == kernel.F32)
	case kernel.F32:
		ok = t.c == t.a && (t.b == t.a || t.b == kernel.BF16 || t.b == kernel.F16 || t.b == kernel.I8)
	default:
		ok = t.b == t.a && t.c == t.a && t.a != kernel.I32
	}
	if !ok {
		return fmt.Errorf("jitgemm: cannot multiply %v × %v → %v: the types must be %s", t.a, t.b, t.c, supportedTypes)
	}
	return nil
}

const supportedTypes = "all float32, float64, complex64 or complex128; " +
	"int8 or uint8 × int8 or uint8 → int32; " +
	"BF16 × BF16 → float32 or BF16; F16 × F16 → float32 or F16; " +
	"or float32 × BF16, F16 or int8 → float32"
