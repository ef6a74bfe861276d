package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// symmetric computes args.N elements of y = x·B: see kernel.Triangle.
func symmetric[T lane](spec *kernel.Spec, x, b, y unsafe.Pointer, args *kernel.Args) {
	t, parts := spec.A.Type, spec.A.Type.Parts()
	mirrored := spec.B
	mirrored.Conj = mirrored.Conj != spec.Triangle.Has(kernel.Hermitian)
	tile, tileOfX := args.Operands[kernel.DiagonalTile], accumulated[T](args.Operands[kernel.TileOfX], 0, 0, args.N*parts)
	xs, ys := unsafe.Slice((*T)(x), args.K*parts), accumulated[T](args.Operands[kernel.MirroredY], 0, 0, args.K*parts)

	var sums, weights [2 * MaxDiagonal]T
	if copy(weights[:], tileOfX); spec.Alpha == kernel.Other {
		scale(weights[:len(tileOfX)], &args.Alpha, t)
	}
	for c := range args.N {
		column := unsafe.Slice(at[T](b, c*args.LDB), len(xs))
		if t.IsComplex() {
			weight := number[T]{weights[2*c], weights[2*c+1]}
			sums[2*c], sums[2*c+1] = mirrorComplex(column, xs, ys, weight, imaginarySign[T](spec.B), imaginarySign[T](mirrored))
		} else {
			sums[c] = mirrorReal(column, xs, ys, weights[c])
		}

		for k := range args.N {
			i, j, m := k, c, spec.B
			if spec.Triangle.Has(kernel.Lower) != (k > c) {
				i, j, m = c, k, mirrored
			}
			e := numberAt[T](tile.At(m, i, j, 0).Data, m)
			if k == c && spec.Triangle.Has(kernel.Hermitian) {
				e.im = 0
			}
			addTimes(sums[c*parts:], tileOfX[k*parts:][:parts], e, t)
		}
	}
	finish(spec, sums[:len(tileOfX)], y, args, 0, 0)
}

// mirrorReal returns column·x, and adds weight·column to y.
func mirrorReal[T lane](column, x, y []T, weight T) (sum T) {
	x, y = x[:len(column)], y[:len(column)]
	for k, b := range column {
		sum += T(b * x[k])
		y[k] += T(b * weight)
	}
	return sum
}

// mirrorComplex is mirrorReal with a sign for the column's imaginary parts in each use.
func mirrorComplex[T lane](column, x, y []T, weight number[T], sign, mirroredSign T) (re, im T) {
	for k := 0; k < len(column); k += 2 {
		br, bi, mi := column[k], column[k+1]*sign, column[k+1]*mirroredSign
		re += T(br*x[k]) - T(bi*x[k+1])
		im += T(br*x[k+1]) + T(bi*x[k])
		y[k] += T(br*weight.re) - T(mi*weight.im)
		y[k+1] += T(br*weight.im) + T(mi*weight.re)
	}
	return re, im
}
