package jitblas

import (
	"runtime"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm/internal/engine"
)

// This file says which calls have too few multiply-adds to repay finding and
// entering our kernels, which takes 50 to 200 ns. The borders were measured
// against gonum on an AMD Zen 3, over thin shapes as well as square ones. They
// need not hold for bad or overflowing sizes, which end with gonum either way.

// The borders that are a single number.
const (
	fewRealSymv, fewComplexSymv = 20, 14 // rows
	fewRealSyr2, fewComplexSyr2 = 160, 96
	fewTrsv                     = 36
	fewAxpyBytes, fewDotBytes   = 4608, 3072
)

// portable reports whether no code is generated. Our loops then lose to gonum's
// vector routines at any size, on all that is bound by memory.
func portable() bool {
	var r engine.Routine
	r.Begin()
	return r.Err == nil && r.Portable()
}

func fewGemm(m, n, k int) bool { return m*n*k < 24 || m*n*k < 128 && min(m, n) == 1 }

func fewSymm(s blas.Side, m, n int) bool { return m*n*sizeOn(s, m, n) < 400 }

// fewSyrk takes the products in the update: 1, or 2 for rank 2k. With a
// transpose, gonum pays dearly for short rows, but is as quick as memory allows
// for the first two steps of k.
func fewSyrk(t blas.Transpose, n, k, products int, isComplex bool) bool {
	if t != blas.NoTrans {
		if min(n, k) >= 6 && n <= foldedSize {
			return false
		}
		k -= 2
	}
	if isComplex {
		products *= 2
	}
	return n*n*k*products < 2400
}

// fewTrmm serves trsm too. gonum pays for each element of a triangle on the left,
// and for each element of B with one on the right.
func fewTrmm(s blas.Side, m, n int) bool {
	if s == blas.Left {
		return m <= 6 || m*m*(n+40) < 2400
	}
	return m*n < 96 || m <= 2 && fewTrmv(n, 1)
}

// fewTrmv reflects that gonum is bound by the caches on a contiguous vector.
func fewTrmv(n, inc int) bool { return n < 32 || inc == 1 && n < 384 }

// fewRealGemv and fewComplexGemv discount the lines that cost as much as
// gathering a strided vector, or that are too few to fill a tile.
func fewRealGemv(m, n, incX, incY int) bool {
	if incX == 1 && incY == 1 {
		return beyond(6, m, n) < 900
	}
	return beyond(24, m, n) < 600
}

func fewComplexGemv(m, n, incX, incY int) bool {
	if incX == 1 && incY == 1 {
		return beyond(2, m, n) < 200
	}
	return beyond(6, m, n) < 200
}

func beyond(lines, m, n int) int { return max(m-lines, 0) * (n - lines) }

func fewComplexGer(m, n int) bool { return beyond(7, m, n) < 200 }

// fewRealGer is generous on amd64, where gonum's assembly is as quick as the
// caches are: only threads gain on it.
func fewRealGer(m, n int) bool { return m*n < 1024 || runtime.GOARCH == "amd64" && m*n < 1<<20 }
