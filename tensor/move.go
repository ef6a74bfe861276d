package tensor

import (
	"slices"
	"unsafe"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
)

// mover copies boxes from one slice to another.
type mover struct {
	dst, src memory
	scale    float64
	machine  *kernel.Machine
}

// memory is a slice of any element type.
type memory struct {
	data unsafe.Pointer
	typ  kernel.Type
}

func (m memory) operand(offset, stride int) kernel.Operand {
	return kernel.Operand{Data: unsafe.Add(m.data, offset*m.typ.Size()), Stride: stride * m.typ.Size()}
}

// move gives the innermost loop, and one other, to a kernel that copies a matrix.
func (m *mover) move(b *box) error {
	cols, rows := b.take(0), loop{count: 1}
	if m.scale != 1 {
		b.each(func(at offsets) { m.scaleLine(at, cols) })
		return nil
	}

	// Unless both sides have a contiguous loop, the matrix is one row of spaced elements.
	to, from := kernel.Matrix{Type: m.dst.typ, Layout: kernel.ByColumn}, kernel.Matrix{Type: m.src.typ, Layout: kernel.ByColumn}
	ld := cols.strides
	switch across := slices.IndexFunc(b.loops[:b.depth], func(l loop) bool { return l.strides[1] == 1 }); {
	case cols.strides[0] != 1:
	case cols.strides[1] == 1:
		rows = b.take(0)
		to.Layout, from.Layout, ld = kernel.ByRow, kernel.ByRow, rows.strides
	case across >= 0: // a transpose
		rows = b.take(across)
		to.Layout, ld[0] = kernel.ByRow, rows.strides[0]
	}
	c, err := engine.NewCopier(m.machine, to, from, rows.count, cols.count)
	if err == nil {
		b.each(func(at offsets) { c.Run(m.dst.operand(at[0], ld[0]), m.src.operand(at[1], ld[1])) })
	}
	return err
}

// scaleLine goes by way of float64, which holds every real element exactly.
func (m *mover) scaleLine(at offsets, line loop) {
	var buffer [128]float64
	wide := memory{unsafe.Pointer(&buffer), kernel.F64}
	for done := 0; done < line.count; done += len(buffer) {
		n, here := min(len(buffer), line.count-done), at.plus(line.strides, done)
		convert(wide.operand(0, 1), kernel.F64, m.src.operand(here[1], line.strides[1]), m.src.typ, n)
		for i := range buffer[:n] {
			buffer[i] *= m.scale
		}
		convert(m.dst.operand(here[0], line.strides[0]), m.dst.typ, wide.operand(0, 1), kernel.F64, n)
	}
}

// convert copies n spaced elements in plain Go.
func convert(dst kernel.Operand, to kernel.Type, src kernel.Operand, from kernel.Type, n int) {
	spec := kernel.Spec{
		Form: kernel.Copy,
		A:    kernel.Matrix{Type: from, Layout: kernel.ByColumn},
		C:    kernel.Matrix{Type: to, Layout: kernel.ByColumn},
	}
	portable.Run(&spec, src.Data, nil, dst.Data, &kernel.Args{M: 1, N: n, LDA: src.Stride, LDC: dst.Stride})
}

func typeOf[T jitgemm.Element]() kernel.Type {
	pointers := [...]any{
		kernel.F32: (*float32)(nil), kernel.F64: (*float64)(nil), kernel.C64: (*complex64)(nil), kernel.C128: (*complex128)(nil),
		kernel.F16: (*jitgemm.F16)(nil), kernel.BF16: (*jitgemm.BF16)(nil),
		kernel.I8: (*int8)(nil), kernel.U8: (*uint8)(nil), kernel.I32: (*int32)(nil),
	}
	return kernel.Type(slices.Index(pointers[:], any((*T)(nil))))
}
