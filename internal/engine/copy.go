package engine

import (
	"errors"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Copier copies rows×cols matrices from one type and layout to another.
type Copier struct {
	copier
	rows, cols int
}

// NewCopier finds the kernels for a copy, and allocates nothing once they
// exist. Floats round to nearest even, and saturate into integers. Neither
// matrix may be in Panels, and a complex one keeps its type.
func NewCopier(m *kernel.Machine, dst, src kernel.Matrix, rows, cols int) (Copier, error) {
	acc := kernel.Accumulator(src.Type, dst.Type)
	narrowsInteger := acc == kernel.I32 && src.Type != dst.Type && dst.Type != kernel.I32
	changesWidth := src.Type != dst.Type && (src.Type == kernel.F64 || dst.Type == kernel.F64)
	roundsTwice := src.Type == kernel.I32 && dst.Type == kernel.BF16 // by way of float32
	if narrowsInteger || changesWidth || roundsTwice || dst.Type == kernel.I32 && acc != kernel.I32 {
		m = machineUpTo(kernel.Portable) // the generator has no such conversion
	}
	spec := kernel.Spec{
		Level: m.Level, Width: uint8(m.VectorBytes), A: src, C: dst,
		Arithmetic: kernel.Arithmetic{A: acc, B: acc, Acc: acc, Group: 1},
	}
	c, err := compileCopier(spec, rows, cols)
	if errors.Is(err, errNoMemory) {
		return NewCopier(machineUpTo(kernel.Portable), dst, src, rows, cols)
	}
	return c, err
}

func compileCopier(spec kernel.Spec, rows, cols int) (c Copier, err error) {
	if rows == 0 || cols == 0 {
		return c, nil
	}
	state := currentState()
	c = Copier{rows: rows, cols: cols}
	c.copier = newCopier(spec, rows, cols, func(spec kernel.Spec) (k *Kernel) {
		if err == nil {
			k, err = state.sharedKernel(&spec)
		}
		return k
	})
	return c, err
}

// Run copies src to dst, which must not overlap it.
func (c *Copier) Run(dst, src kernel.Operand) {
	if c.rows > 0 {
		c.run(dst, src, c.rows, c.cols)
	}
}
