package engine_test

import "github.com/jitgemm/jitgemm/internal/kernel"

// This file times a kernel's call on paper. It shares nothing with package
// tiling, whose estimates it is there to check.

const (
	// A modest core starts two vector operations in a cycle, at 2.5 GHz.
	operationNanos = 0.2
	// A line that is not in cache comes at 12 GB/s, or a quarter of that if it is
	// alone in its page, where the hardware does not prefetch.
	lineNanos, lonelyLineNanos, pageBytes = 5.3, 21, 4096
	// A transcendental activation takes this many operations on each vector.
	activationOperations = 40
)

// call is one call of a kernel, with every size resolved.
type call struct {
	spec           kernel.Spec
	m, n, k, count int
	lda, ldb, ldc  int
}

func newCall(spec *kernel.Spec, m, n, k, count, lda, ldb, ldc int) call {
	baked := func(value int32, argument int) int {
		if value == kernel.Dynamic || spec.Level == kernel.Portable {
			return argument
		}
		return int(value)
	}
	c := call{*spec, m, n, baked(spec.K, k), 1, baked(spec.LDA, lda), baked(spec.LDB, ldb), baked(spec.LDC, ldc)}
	if spec.Batch != kernel.Single {
		c.count = count
	}
	if spec.Level == kernel.Portable {
		return c
	}
	var rows, cols int
	for _, strip := range spec.Tiles {
		rows = max(rows, int(strip.Rows[0].Count)*int(strip.Rows[0].Size)+int(strip.Rows[1].Count)*int(strip.Rows[1].Size))
		cols += int(strip.Cols.Count) * int(strip.Cols.Size)
	}
	if spec.Tiles[0].Rows[0].Count != kernel.Dynamic {
		c.m = rows
	}
	if spec.Tiles[0].Cols.Count != kernel.Dynamic {
		c.n = cols
	}
	return c
}

// nanos returns the longer of the arithmetic, and of fetching every operand from memory.
func (c *call) nanos() float64 {
	s := &c.spec
	if s.Form == kernel.Copy {
		return fetch(s.A, c.m, c.n, c.lda) + fetch(s.C, c.m, c.n, c.ldc)
	}
	lanes, group := max(1, int(s.Width)/s.Arithmetic.Acc.Size()), int(s.Arithmetic.Group)
	vectors, steps := c.m*up(c.n, lanes), up(c.k, group)
	if s.Form == kernel.Dot {
		vectors, steps = c.m*c.n, up(c.k, group*lanes)
	}
	steps *= s.Arithmetic.Acc.Parts()
	if s.Arithmetic.Scratch {
		steps += steps / 2 // the second instruction has other ports too
	}
	memory := fetch(s.A, c.m, c.k, c.lda) + fetch(s.B, c.k, c.n, c.ldb)
	for _, step := range s.Epilogue[:s.Epilogue.Len()] {
		if steps++; step.Action > kernel.ReLU {
			steps += activationOperations
		}
		if step.Axis == kernel.PerElement {
			memory += fetch(kernel.Matrix{Type: step.Type}, c.m, c.n, c.ldc/s.C.Type.Size()*step.Type.Size())
		}
	}
	if s.Batch != kernel.Reduce {
		memory += fetch(s.C, c.m, c.n, c.ldc)
	}
	return float64(c.count) * max(float64(vectors)*float64(steps+2)*operationNanos, memory)
}

func fetch(m kernel.Matrix, rows, cols, stride int) float64 {
	if m.Layout != kernel.ByRow {
		rows, cols = cols, rows
	}
	width := cols * m.Type.Size()
	if m.Layout == kernel.Panels || stride < width+kernel.CacheLine {
		return float64(rows) * float64(width) / kernel.CacheLine * lineNanos
	}
	nanos := float64(up(width, kernel.CacheLine)) * lineNanos
	if stride >= pageBytes && width > 0 {
		nanos = max(nanos, lonelyLineNanos)
	}
	return float64(rows) * nanos
}

func up(n, unit int) int { return (n + unit - 1) / unit }
