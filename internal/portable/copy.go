package portable

import (
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// copyMatrix copies A to C in strips of columns, narrow enough that a side
// which lies ByColumn keeps its lines in cache from one row to the next.
func copyMatrix(spec *kernel.Spec, a, c unsafe.Pointer, args *kernel.Args) {
	panel := int(spec.Panel)
	downA, rightA := steps(spec.A, args.LDA, panel)
	downC, rightC := steps(spec.C, args.LDC, panel)
	for j := 0; j < args.N; {
		width := min(blockLanes, args.N-j)
		if spec.C.Layout == kernel.Panels {
			width = min(width, panel-j%panel)
		}
		from := strip{vector{unsafe.Add(a, j*rightA), rightA, spec.A.Type}, downA}
		to := strip{vector{unsafe.Add(c, columnOffset(spec.C, args.LDC, panel, j)), rightC, spec.C.Type}, downC}
		copyStrip(to, from, args.M, width)
		j += width
	}
}

// A strip is some columns of a matrix.
type strip struct {
	top  vector
	down int // bytes from one row to the next
}

func (s strip) row(i int) vector {
	s.top.data = unsafe.Add(s.top.data, i*s.down)
	return s.top
}

func copyStrip(to, from strip, rows, width int) {
	switch t := from.top.typ; {
	case t != to.top.typ && t.IsInteger():
		convert[int32](to, from, rows, width)
	case t != to.top.typ:
		convert[float64](to, from, rows, width)
	case t.Size() == 1:
		move[uint8](to, from, rows, width)
	case t.Size() == 2:
		move[uint16](to, from, rows, width)
	case t.Size() == 4:
		move[uint32](to, from, rows, width)
	case t.Size() == 8:
		move[[2]uint32](to, from, rows, width) // a complex64 is aligned to 4 only
	default:
		move[[2]uint64](to, from, rows, width)
	}
}

// convert copies by way of T, which holds every value of the source exactly.
func convert[T lane](to, from strip, rows, width int) {
	var buffer [blockLanes]T
	for i := range rows {
		load(buffer[:width], from.row(i))
		store(to.row(i), buffer[:width])
	}
}

// move copies the bits of elements that have the size of E.
func move[E any](to, from strip, rows, width int) {
	for i := range rows {
		dst, src := to.row(i), from.row(i)
		for j := range width {
			*at[E](dst.data, j*dst.step) = *at[E](src.data, j*src.step)
		}
	}
}
