package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// finish takes the sums for row i, from column j on, through steps 3 to 6 of
// kernel.Spec. It reads all its operands before it writes, as one may be C.
func finish[T lane](spec *kernel.Spec, sums []T, c unsafe.Pointer, args *kernel.Args, i, j int) {
	if spec.Sums {
		for x, y := range accumulated[T](args.Sums, i, j*spec.A.Type.Parts(), len(sums)) {
			sums[x] += y
		}
	}
	if spec.Alpha == kernel.Other {
		scale(sums, &args.Alpha, spec.A.Type)
	}
	out := dense(unsafe.Add(c, i*args.LDC+j*spec.C.Type.Size()), spec.C.Type.Real())
	if spec.Beta != kernel.Zero {
		addBetaC(spec, sums, out, &args.Beta)
	}
	switch steps := spec.Epilogue[:spec.Epilogue.Len()]; {
	case isInteger[T]() && (len(steps) > 0 || out.typ != kernel.I32):
		finishIntegers(out, sums, steps, args.Operands, i, j)
	case len(steps) == 0:
		store(out, sums)
	default:
		apply(sums, steps, 0, args.Operands, i, j)
		store(out, sums)
	}
}

// scale multiplies values by a scalar. Both have the accumulator's type, acc.
func scale[T lane](values []T, by *kernel.Scalar, acc kernel.Type) {
	s := (*[2]T)(unsafe.Pointer(by))
	if !acc.IsComplex() {
		for x := range values {
			values[x] *= s[0]
		}
		return
	}
	for x := 0; x < len(values); x += 2 {
		re, im := values[x], values[x+1]
		values[x], values[x+1] = T(s[0]*re)-T(s[1]*im), T(s[0]*im)+T(s[1]*re)
	}
}

func addBetaC[T lane](spec *kernel.Spec, sums []T, c vector, beta *kernel.Scalar) {
	var buffer [blockLanes]T
	old := buffer[:len(sums)]
	load(old, c)
	if spec.Beta == kernel.Other {
		if acc := spec.A.Type; spec.Fused && (acc == kernel.F32 || acc == kernel.F64) {
			for x, y := range old {
				sums[x] = fma(*(*T)(unsafe.Pointer(beta)), y, sums[x])
			}
			return
		}
		scale(old, beta, spec.A.Type)
	}
	for x, y := range old {
		sums[x] += y
	}
}
