package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// MaxDiagonal is the size of the largest diagonal tile: see kernel.Triangle.
const MaxDiagonal = 8

// triangle runs a kernel that has a kernel.Triangle.
func triangle[T lane](spec *kernel.Spec, a, b, c unsafe.Pointer, args *kernel.Args) {
	if spec.Triangle.Has(kernel.Symmetric) {
		symmetric[T](spec, a, b, c, args)
		return
	}
	product, size := *spec, spec.A.Type.Size()
	product.Alpha = kernel.One
	var sums [MaxDiagonal][blockLanes]T
	block := kernel.Args{M: args.M, K: args.K, LDA: args.LDA, LDB: args.LDB, LDC: int(unsafe.Sizeof(sums[0]))}
	for j := 0; j < args.N; j += block.N {
		block.N = min(blockLanes/spec.A.Type.Parts(), args.N-j)
		outer[T](&product, a, unsafe.Add(b, j*size), unsafe.Pointer(&sums), &block)
		finishTriangular(spec, &sums, kernel.Operand{Data: unsafe.Add(c, j*size), Stride: args.LDC}, block.N*spec.A.Type.Parts(), args)
	}
}

// finishTriangular finishes some lanes of each row, from the shortest row of the triangle on.
func finishTriangular[T lane](spec *kernel.Spec, sums *[MaxDiagonal][blockLanes]T, c kernel.Operand, lanes int, args *kernel.Args) {
	t, solve, unit := spec.A.Type, spec.Triangle.Has(kernel.Solve), spec.Triangle.Has(kernel.Unit)
	element := func(i, j int) number[T] {
		return numberAt[T](args.Operands[kernel.DiagonalTile].At(spec.A, i, j, 0).Data, spec.A)
	}
	row := func(step int) int {
		if spec.Triangle.Has(kernel.Upper) {
			return args.M - 1 - step
		}
		return step
	}

	for step := range args.M {
		i := row(step)
		sum, x := sums[i][:lanes], accumulated[T](c, i, 0, lanes)
		for earlier := range step {
			addTimes(sum, accumulated[T](c, row(earlier), 0, lanes), element(i, row(earlier)), t)
		}
		switch {
		case solve:
			if spec.Alpha == kernel.Other {
				scale(x, &args.Alpha, t)
			}
			for n := range x {
				x[n] -= sum[n]
			}
			if !unit {
				divide(x, i, spec.A, args.Operands)
			}
		case unit:
			for n := range x {
				sum[n] += x[n]
			}
		default:
			addTimes(sum, x, element(i, i), t)
		}
	}
	for i := 0; !solve && i < args.M; i++ {
		if spec.Alpha == kernel.Other {
			scale(sums[i][:lanes], &args.Alpha, t)
		}
		copy(accumulated[T](c, i, 0, lanes), sums[i][:lanes])
	}
}

// divide divides x by element i of the diagonal.
func divide[T lane](x []T, i int, a kernel.Matrix, operands *[kernel.MaxSteps]kernel.Operand) {
	divisor := operands[kernel.DiagonalTile].At(a, i, i, 0).Data
	if a.Type.IsComplex() {
		row := unsafe.Add(operands[kernel.Divisors].Data, 2*i*a.Type.Size())
		var u kernel.Scalar
		*(*number[T])(unsafe.Pointer(&u)) = *(*number[T])(row)
		scale(x, &u, a.Type)
		divisor = unsafe.Add(row, a.Type.Size())
	}
	d := *(*T)(divisor)
	for n := range x {
		x[n] /= d
	}
}

// number is a complex number, or a real one in re.
type number[T lane] struct {
	re, im T
}

// numberAt returns the element of m at p.
func numberAt[T lane](p unsafe.Pointer, m kernel.Matrix) number[T] {
	if !m.Type.IsComplex() {
		return number[T]{re: *(*T)(p)}
	}
	x := *(*number[T])(p)
	x.im *= imaginarySign[T](m)
	return x
}

// addTimes adds s·x to sum. All have the type t.
func addTimes[T lane](sum, x []T, s number[T], t kernel.Type) {
	if !t.IsComplex() {
		for n := range x {
			sum[n] += T(s.re * x[n])
		}
		return
	}
	for n := 0; n < len(x); n += 2 {
		sum[n] += T(s.re*x[n]) - T(s.im*x[n+1])
		sum[n+1] += T(s.re*x[n+1]) + T(s.im*x[n])
	}
}
