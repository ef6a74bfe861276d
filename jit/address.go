//go:build !jitgemm_nojit

package jit

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// Where the fields of kernel.Args are.
const (
	argAlpha       = unsafe.Offsetof(kernel.Args{}.Alpha)
	argBeta        = unsafe.Offsetof(kernel.Args{}.Beta)
	argM           = unsafe.Offsetof(kernel.Args{}.M)
	argN           = unsafe.Offsetof(kernel.Args{}.N)
	argK           = unsafe.Offsetof(kernel.Args{}.K)
	argLDA         = unsafe.Offsetof(kernel.Args{}.LDA)
	argLDB         = unsafe.Offsetof(kernel.Args{}.LDB)
	argLDC         = unsafe.Offsetof(kernel.Args{}.LDC)
	argAheadA      = unsafe.Offsetof(kernel.Args{}.AheadA)
	argAheadB      = unsafe.Offsetof(kernel.Args{}.AheadB)
	argSpread      = unsafe.Offsetof(kernel.Args{}.Spread)
	argSpreadBytes = unsafe.Offsetof(kernel.Args{}.SpreadBytes)
	argCarry       = unsafe.Offsetof(kernel.Args{}.Carry)
	argPanels      = unsafe.Offsetof(kernel.Args{}.Panels)
	argNext        = unsafe.Offsetof(kernel.Args{}.Next)
	argSums        = unsafe.Offsetof(kernel.Args{}.Sums)
	argOperands    = unsafe.Offsetof(kernel.Args{}.Operands)
	argCount       = unsafe.Offsetof(kernel.Args{}.Count)
	argStepA       = unsafe.Offsetof(kernel.Args{}.StepA)
	argStepB       = unsafe.Offsetof(kernel.Args{}.StepB)
	argStepC       = unsafe.Offsetof(kernel.Args{}.StepC)
)

func arg(offset uintptr) kernel.Mem { return kernel.Mem{Base: kernel.RegArgs, Disp: int(offset)} }

// value is an integer: n, or if it is dynamic, n times the word at an address.
type value struct {
	n       int
	dynamic bool
	at      kernel.Mem
}

func constant(n int) value { return value{n: n} }

func wordAt(at kernel.Mem) value { return value{n: 1, dynamic: true, at: at} }

// bakedOr returns a number from the spec, or the argument that stands for it.
func bakedOr(n int32, offset uintptr) value {
	if n == kernel.Dynamic {
		return wordAt(arg(offset))
	}
	return constant(int(n))
}

func (v value) times(n int) value {
	v.n *= n
	return v
}

// inRegister returns a new register that holds v.
func (g *generator) inRegister(v value) kernel.Reg {
	r := g.reg()
	if !v.dynamic {
		g.Set(r, int64(v.n))
		return r
	}
	g.LoadWord(r, v.at)
	if v.n != 1 {
		g.Scale(r, r, v.n)
	}
	return r
}

// add adds register x to r.
func (g *generator) add(r, x kernel.Reg) { g.Address(r, kernel.Mem{Base: r, Index: x, Scale: 1}) }

// index is a row or column number: n, or a loop's counter.
type index struct {
	n       int
	counter kernel.Reg
	counted bool
}

// matrix is an operand in memory.
type matrix struct {
	kernel.Matrix
	base  kernel.Mem
	ld    value
	panel int
	// disposable says that base is a copy, made for a single visit.
	disposable bool
}

// matrixAt returns the row-major matrix that the kernel.Operand at an address describes.
func (g *generator) matrixAt(operand kernel.Mem, t kernel.Type) *matrix {
	return &matrix{
		Matrix:     kernel.Matrix{Type: t},
		base:       kernel.Mem{Base: g.inRegister(wordAt(operand))},
		ld:         wordAt(operand.Add(int(unsafe.Offsetof(kernel.Operand{}.Stride)))),
		disposable: true,
	}
}

// operandAt returns the matrix that Args.Operands[n] describes.
func (g *generator) operandAt(n int, t kernel.Type) *matrix {
	list := g.inRegister(wordAt(arg(argOperands)))
	return g.matrixAt(kernel.Mem{Base: list, Disp: n * int(unsafe.Sizeof(kernel.Operand{}))}, t)
}

// strides returns the bytes from a row to the next, and from a column to the
// next. For Panels they hold between whole groups and whole panels.
func (m *matrix) strides() (row, col value) {
	size := constant(m.Type.Size())
	switch m.Layout {
	case kernel.ByColumn:
		return size, m.ld
	case kernel.Panels:
		return size.times(m.panel), m.ld
	}
	return m.ld, size
}

// locate returns the address of element (i, j). It takes one register, unless
// the address is a constant distance from the matrix's base.
func (g *generator) locate(m *matrix, i, j index) kernel.Mem {
	row, col := m.strides()
	if m.disposable {
		return g.offset(m.base.Base, g.offset(m.base.Base, m.base, i, row), j, col)
	}
	dst := g.reg()
	at := g.offset(dst, g.offset(dst, m.base, i, row), j, col)
	if at.Base != dst {
		g.free.general |= 1 << dst
	}
	return at
}

// offset returns at + i·stride, computing it in dst if need be.
func (g *generator) offset(dst kernel.Reg, at kernel.Mem, i index, stride value) kernel.Mem {
	defer g.restore(g.free)
	sum := kernel.Mem{Base: at.Base, Index: i.counter, Scale: 1}
	switch {
	case stride.n == 0 || !i.counted && (i.n == 0 || !stride.dynamic):
		return at.Add(i.n * stride.n)
	case !i.counted:
		sum.Index = g.inRegister(stride.times(i.n))
	case stride.dynamic:
		sum.Index = g.inRegister(stride)
		g.Multiply(sum.Index, sum.Index, i.counter)
	case stride.n == 1 || stride.n == 2 || stride.n == 4 || stride.n == 8:
		sum.Scale = uint8(stride.n)
	default:
		sum.Index = g.reg()
		g.Scale(sum.Index, i.counter, stride.n)
	}
	g.Address(dst, sum)
	return kernel.Mem{Base: dst, Disp: at.Disp}
}

// own returns the same address on a base register that the caller may change.
func (g *generator) own(at kernel.Mem, m *matrix) kernel.Mem {
	if at.Base != m.base.Base || m.disposable {
		return at
	}
	r := g.reg()
	g.Address(r, at)
	return kernel.Mem{Base: r}
}

// walker visits the lines of a tile one after another, with a single pointer.
// A line is a row or a column, whichever is contiguous.
type walker struct {
	start  kernel.Mem
	stride value
	step   kernel.Reg // holds a dynamic stride
	line   int        // the one that start is on
}

// walk returns a walker over the lines of m, a stride apart, from element (i, j).
func (g *generator) walk(m *matrix, i, j index, stride value, lines int) walker {
	w := walker{start: g.locate(m, i, j)}
	if lines > 1 {
		w.stride = stride
	}
	if w.stride.dynamic {
		w.start, w.step = g.own(w.start, m), g.inRegister(stride)
	}
	return w
}

// seek returns the address of a line, valid until the next seek.
func (g *generator) seek(w *walker, line int) kernel.Mem {
	if !w.stride.dynamic {
		return w.start.Add(line * w.stride.n)
	}
	if by := line - w.line; by != 0 {
		defer g.restore(g.free)
		step := w.step
		if by != 1 {
			step = g.reg()
			g.Scale(step, w.step, by)
		}
		g.add(w.start.Base, step)
		w.line = line
	}
	return w.start
}
