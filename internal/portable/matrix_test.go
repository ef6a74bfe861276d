package portable

import (
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// matrix is an operand with a padded stride, whose last element touches a guard page.
type matrix[T any] struct {
	kernel.Matrix
	data []T
	ld   int
}

func newMatrix[T any](t *testing.T, kind kernel.Matrix, rows, cols, padding int, value func(i, j int) T) matrix[T] {
	m := matrix[T]{Matrix: kind, ld: padding + [...]int{cols, rows, rows}[kind.Layout]}
	if rows > 0 && cols > 0 {
		m.data = guard.Slice[T](t, m.index(rows-1, cols-1)+1, guard.End)
	}
	for i := range rows {
		for j := range cols {
			m.data[m.index(i, j)] = value(i, j)
		}
	}
	return m
}

func (m matrix[T]) index(i, j int) int {
	return [...]int{i*m.ld + j, j*m.ld + i, j/Panel*Panel*m.ld + i*Panel + j%Panel}[m.Layout]
}

func (m matrix[T]) at(i, j int) T { return m.data[m.index(i, j)] }

func (m matrix[T]) stride() int { return m.ld * m.Type.Size() }

func (m matrix[T]) operand() kernel.Operand {
	return kernel.Operand{Data: pointer(m.data), Stride: m.stride()}
}

func pointer[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// bytesOf lets a comparison tell the zeros apart.
func bytesOf[T any](s []T) string {
	return string(unsafe.Slice((*byte)(pointer(s)), len(s)*int(unsafe.Sizeof(s[0]))))
}
