package oracle

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/jitgemm/jitgemm"
)

// Margin is the most poison that a Placement may ask for on a side, in
// elements: as many bytes as the widest vector has.
const Margin = 64

// matrix is op(X) for one operand X, stored as lines with padding between them.
type matrix[T jitgemm.Element] struct {
	*format[T]
	name                  string
	byColumn              bool // the lines are the columns of op(X)
	lines, length, stride int

	image  []T // the contents before a product, with a margin at both ends
	before []T // the part of image that memory starts as
	memory []T
	start  int // of data in memory
	data   []T // what jitgemm is given
}

// newMatrix returns a rows×cols matrix of poison.
func newMatrix[T jitgemm.Element](name string, f *format[T], rows, cols, ld int, byColumn bool) *matrix[T] {
	m := &matrix[T]{format: f, name: name, byColumn: byColumn}
	m.lines, m.length = orient(byColumn, rows, cols)
	m.stride = max(ld, m.length)
	span := 0
	if rows > 0 && cols > 0 {
		span = (m.lines-1)*m.stride + m.length
	} else {
		m.lines, m.length = 0, 0
	}
	m.image = slices.Repeat([]T{f.poison}, Margin+span+Margin)
	return m
}

// orient turns a row and a column into a line and a place in it, or back.
func orient[T int | []int](byColumn bool, x, y T) (T, T) {
	if byColumn {
		return y, x
	}
	return x, y
}

// fill draws the elements by rows, so that they do not depend on the layout.
func (m *matrix[T]) fill(s *source) {
	rows, cols := orient(m.byColumn, m.lines, m.length)
	for i := range rows {
		for j := range cols {
			m.image[Margin+m.index(i, j)] = m.encode(s.element())
		}
	}
}

func (m *matrix[T]) index(i, j int) int {
	line, place := orient(m.byColumn, i, j)
	return line*m.stride + place
}

// move gives the matrix new memory.
func (m *matrix[T]) move(p Placement) {
	m.before = m.image[Margin-p.Before : len(m.image)-Margin+p.After]
	if n := len(m.before); p.Allocate == nil {
		m.memory = make([]T, n)
	} else {
		m.memory = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(p.Allocate(len(bytesOf(m.before)))))), n)
	}
	end := len(m.memory) - p.After
	m.start, m.data = p.Before, m.memory[p.Before:end:end]
	m.restore()
}

func (m *matrix[T]) restore() { copy(m.memory, m.before) }

// initial returns what the given rows and columns hold before a product, as a
// dense matrix with the same orientation.
func (m *matrix[T]) initial(rows, cols []int) []complex128 {
	lines, places := orient(m.byColumn, rows, cols)
	values := make([]complex128, 0, len(rows)*len(cols))
	for _, line := range lines {
		for _, place := range places {
			values = append(values, m.decode(m.image[Margin+line*m.stride+place]))
		}
	}
	return values
}

// unchanged reports a write to any of the memory.
func (m *matrix[T]) unchanged() error { return m.unchangedBetween(0, len(m.memory)) }

// paddingUnchanged reports a write to anything but the elements.
func (m *matrix[T]) paddingUnchanged() error {
	from := 0
	for line := range m.lines {
		to := m.start + line*m.stride
		if err := m.unchangedBetween(from, to); err != nil {
			return err
		}
		from = to + m.length
	}
	return m.unchangedBetween(from, len(m.memory))
}

func (m *matrix[T]) unchangedBetween(from, to int) error {
	if sameBits(m.memory[from:to], m.before[from:to]) {
		return nil
	}
	at := from
	for sameBits(m.memory[at:at+1], m.before[at:at+1]) {
		at++
	}
	return fmt.Errorf("%s[%d] must not be written, but went from %#x to %#x (%d lines of %d, stride %d)",
		m.name, at-m.start, bytesOf(m.before[at:at+1]), bytesOf(m.memory[at:at+1]), m.lines, m.length, m.stride)
}

func sameBits[T jitgemm.Element](x, y []T) bool { return bytes.Equal(bytesOf(x), bytesOf(y)) }

func bytesOf[T jitgemm.Element](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
