package jitgemm

import "github.com/jitgemm/jitgemm/internal/kernel"

// Scalar is the set of types that Gemm multiplies.
type Scalar interface {
	float32 | float64 | complex64 | complex128
}

// Element is the set of types that a matrix can hold. Mul lists which go together.
type Element interface {
	Scalar | int8 | uint8 | int32 | BF16 | F16
}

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
