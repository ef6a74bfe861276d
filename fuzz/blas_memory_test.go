package fuzz

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/oracle"
	"github.com/jitgemm/jitgemm/ref"
)

func (t *typedTrial[T]) place(allocate func(operand, bytes int) []byte, before, after int) {
	margin := func(n int) []T { return slices.Repeat([]T{ref.Convert[T](poison)}, n) }
	for i, x := range t.initial {
		t.image[i] = slices.Concat(margin(before), x, margin(after))
		space := allocate(i, len(bytesOf(t.image[i])))
		t.memory[i] = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(space))), len(t.image[i]))
		copy(t.memory[i], t.image[i])
		t.given[i] = t.memory[i][before:][:len(x):len(x)]
	}
	t.before = before
}

// placeAgainst puts every operand next to a guard page.
func placeAgainst(t *testing.T, trial blasTrial, side guard.Side) {
	p := against(t, side)
	trial.place(func(_, n int) []byte { return p.Allocate(n) }, p.Before, p.After)
}

// placeShifted puts every operand on the heap, some elements past an aligned address.
func placeShifted(trial blasTrial, shift int) {
	trial.place(func(_, n int) []byte { return bytesOf(make([]uint64, n/8+1)) }, shift, oracle.Margin)
}

func (t *typedTrial[T]) untouched() error {
	for i, f := range t.call.forms() {
		if at := firstDifference(t.memory[i], t.image[i]); at >= 0 {
			return fmt.Errorf("%s[%d] must not be written, but went from %v to %v", f.name, at-t.before, t.image[i][at], t.memory[i][at])
		}
	}
	return nil
}

func bytesOf[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

// firstDifference returns where the bits of x and y first differ, or −1.
func firstDifference[T any](x, y []T) int {
	if bytes.Equal(bytesOf(x), bytesOf(y)) {
		return -1
	}
	at := 0
	for bytes.Equal(bytesOf(x[at:at+1]), bytesOf(y[at:at+1])) {
		at++
	}
	return at
}
