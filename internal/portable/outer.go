package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// A block is a few rows of A and a few columns of B, as pointers to their first
// elements. At a ragged edge the last row or column is repeated, and the extra
// sums are dropped, so one tile serves every place and every layout.
type block struct {
	rows         [Rows]unsafe.Pointer
	columns      [blockLanes]unsafe.Pointer
	width, depth int // columns, without the repeat; steps of K
	stepA, stepB int // bytes in a step of K
}

// outer computes C block by block. It moves down the rows first, so that the
// columns of B stay in cache.
func outer[T lane](spec *kernel.Spec, a, b, c unsafe.Pointer, args *kernel.Args) {
	parts, panel := spec.A.Type.Parts(), int(spec.Panel)
	blk := block{depth: args.K}
	if spec.Alpha == kernel.Zero {
		blk.depth = 0
	}
	var downA int
	downA, blk.stepA = steps(spec.A, args.LDA, panel)
	blk.stepB, _ = steps(spec.B, args.LDB, panel)

	for j := 0; j < args.N; j += blk.width {
		blk.width = min(blockLanes/parts, args.N-j)
		for x := 0; blk.depth > 0 && x < blk.width+blk.width%2; x++ {
			blk.columns[x] = unsafe.Add(b, columnOffset(spec.B, args.LDB, panel, min(j+x, args.N-1)))
		}
		for i := 0; i < args.M; i += Rows {
			height, lanes := min(Rows, args.M-i), blk.width*parts
			var sums [Rows][blockLanes]T
			for r := 0; spec.Carry && r < height; r++ {
				copy(sums[r][:], accumulated[T](args.Carry, i+r, j*parts, lanes))
			}
			if blk.depth > 0 {
				for r := range Rows {
					blk.rows[r] = unsafe.Add(a, min(i+r, args.M-1)*downA)
				}
				multiply(spec, &sums, &blk)
			}
			for r := range height {
				finish(spec, sums[r][:lanes], c, args, i+r, j)
			}
		}
	}
}

// accumulated returns n lanes of row i of Carry or Sums.
func accumulated[T lane](m kernel.Operand, i, firstLane, n int) []T {
	return unsafe.Slice(at[T](m.Data, i*m.Stride+firstLane*int(unsafe.Sizeof(T(0)))), n)
}

// multiply adds a block's products to sums.
func multiply[T lane](spec *kernel.Spec, sums *[Rows][blockLanes]T, blk *block) {
	switch {
	case spec.A.Type.IsComplex():
		for j := range blk.width {
			complexTile(sums, blk, j, imaginarySign[T](spec.A), imaginarySign[T](spec.B))
		}
	case spec.Fused && !isInteger[T]():
		fusedBlock(sums, blk)
	default:
		for j := 0; j < blk.width; j += 2 {
			realTile(sums, blk, j)
		}
	}
}

// realTile adds the products of both rows and columns j and j+1.
func realTile[T lane](sums *[Rows][blockLanes]T, blk *block, j int) {
	a0, a1, b0, b1 := blk.rows[0], blk.rows[1], blk.columns[j], blk.columns[j+1]
	stepA, stepB := blk.stepA, blk.stepB
	s00, s01, s10, s11 := sums[0][j], sums[0][j+1], sums[1][j], sums[1][j+1]
	for k, p, q := blk.depth, 0, 0; k > 0; k, p, q = k-1, p+stepA, q+stepB {
		x0, x1, y0, y1 := *at[T](a0, p), *at[T](a1, p), *at[T](b0, q), *at[T](b1, q)
		s00 += T(x0 * y0)
		s01 += T(x0 * y1)
		s10 += T(x1 * y0)
		s11 += T(x1 * y1)
	}
	sums[0][j], sums[0][j+1], sums[1][j], sums[1][j+1] = s00, s01, s10, s11
}

// complexTile adds the products of both rows and column j. It takes A's real
// part first and then its imaginary part, as a generated kernel does.
func complexTile[T lane](sums *[Rows][blockLanes]T, blk *block, j int, signA, signB T) {
	a0, a1, b := blk.rows[0], blk.rows[1], blk.columns[j]
	stepA, stepB := blk.stepA, blk.stepB
	re0, im0, re1, im1 := sums[0][2*j], sums[0][2*j+1], sums[1][2*j], sums[1][2*j+1]
	for k, p, q := blk.depth, 0, 0; k > 0; k, p, q = k-1, p+stepA, q+stepB {
		x0, x1, y := at[[2]T](a0, p), at[[2]T](a1, p), at[[2]T](b, q)
		yr, yi := y[0], y[1]*signB
		// Signs are exact, so A's can go on the other factor, once for both rows.
		zr, zi := yr*signA, yi*signA
		re0 = re0 + T(x0[0]*yr) - T(x0[1]*zi)
		im0 = im0 + T(x0[0]*yi) + T(x0[1]*zr)
		re1 = re1 + T(x1[0]*yr) - T(x1[1]*zi)
		im1 = im1 + T(x1[0]*yi) + T(x1[1]*zr)
	}
	sums[0][2*j], sums[0][2*j+1], sums[1][2*j], sums[1][2*j+1] = re0, im0, re1, im1
}

func imaginarySign[T lane](m kernel.Matrix) T {
	if m.Conj {
		return -1
	}
	return 1
}

// fusedBlock adds a block's products with one rounding each. That may take a
// call, which no register survives, so the sums stay in memory.
func fusedBlock[T lane](sums *[Rows][blockLanes]T, blk *block) {
	for k := range blk.depth {
		x0, x1 := *at[T](blk.rows[0], k*blk.stepA), *at[T](blk.rows[1], k*blk.stepA)
		for j, column := range blk.columns[:blk.width] {
			y := *at[T](column, k*blk.stepB)
			sums[0][j] = fma(x0, y, sums[0][j])
			sums[1][j] = fma(x1, y, sums[1][j])
		}
	}
}
