package engine

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/tiling"
)

// copier holds the Copy kernels for the blocks of one matrix. To a copier that
// packs, rows run along K, so it sees A transposed.
type copier struct {
	kernels    grid
	rows, cols int // of a whole tile
	src, dst   kernel.Matrix
	panel      int
}

// newCopier serves a rows×cols matrix, in blocks that start on whole tiles of rows and on whole panels.
func newCopier(spec kernel.Spec, rows, cols int, get func(kernel.Spec) *Kernel) copier {
	spec.Form, spec.LDA, spec.LDC = kernel.Copy, kernel.Dynamic, kernel.Dynamic
	spec.A.Conj, spec.C.Conj = false, false // the product conjugates
	c := copier{src: spec.A, dst: spec.C, panel: int(spec.Panel)}
	c.rows, c.cols = tiling.Copy(&spec)
	widths := sizes(cols, c.cols)
	if c.dst.Layout != kernel.Panels {
		// A block may have any width. Its last tile overlaps the one before, or if
		// there is none, it goes column by column.
		c.cols = min(c.cols, cols)
		widths = [2]int{c.cols, min(1, c.cols-1)}
	}
	c.kernels = newGrid(spec, sizes(rows, c.rows), widths, get)
	return c
}

func (s *Schedule) copySpec() kernel.Spec {
	return kernel.Spec{Level: s.Kernel.Level, Width: uint8(s.Machine.VectorBytes), Arithmetic: s.Kernel.Arithmetic}
}

func (s *Schedule) copierOfA(get func(kernel.Spec) *Kernel) copier {
	spec := s.copySpec()
	spec.A, spec.C, spec.Flipped = s.A.Transposed(), s.Kernel.A.Transposed(), s.Kernel.Flipped
	return newCopier(spec, s.K, s.M, get)
}

func (s *Schedule) copierOfB(get func(kernel.Spec) *Kernel) copier {
	spec := s.copySpec()
	spec.A, spec.C, spec.Panel = s.B, s.Kernel.B, s.Kernel.Panel
	if s.Kernel.Form == kernel.Dot {
		spec.Arithmetic.Group = 1 // it only transposes
	}
	return newCopier(spec, s.K, s.N, get)
}

// copyElements is the most that one call copies: about 50 µs from main memory.
const copyElements = 32 << 10

// run copies a rows×cols block.
func (c *copier) run(dst, src kernel.Operand, rows, cols int) {
	args := kernel.Args{LDA: src.Stride, LDC: dst.Stride}
	part := func(k *Kernel, i, j, m, n int) {
		args.M, args.N = m, n
		from := unsafe.Add(src.Data, c.src.Offset(i, j, src.Stride, c.panel))
		k.call(from, nil, unsafe.Add(dst.Data, c.dst.Offset(i, j, dst.Stride, c.panel)), &args)
	}
	across := func(kernels *[2]*Kernel, i, m, j, n int) {
		rest := n % c.cols
		if n > rest {
			part(kernels[0], i, j, m, n-rest)
		}
		switch {
		case rest == 0:
		case c.dst.Layout != kernel.Panels && cols > c.cols:
			part(kernels[0], i, cols-c.cols, m, c.cols)
		default:
			part(kernels[1], i, cols-rest, m, rest)
		}
	}

	// Each call takes whole lines of the source, if it can.
	height, width := rows, cols
	if rows*cols > copyElements {
		if c.src.Layout == kernel.ByRow {
			width = min(cols, copyElements/c.rows/c.cols*c.cols)
			height = copyElements / width / c.rows * c.rows
		} else {
			height = min(rows, copyElements/c.cols/c.rows*c.rows)
			width = copyElements / height / c.cols * c.cols
		}
	}
	for j := 0; j < cols; j += width {
		for i := 0; i < rows; i += height {
			m, n := min(height, rows-i), min(width, cols-j)
			rest := m % c.rows
			if m > rest {
				across(&c.kernels[0], i, m-rest, j, n)
			}
			if rest > 0 {
				across(&c.kernels[1], rows-rest, rest, j, n)
			}
		}
	}
}
