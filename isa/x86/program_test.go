package x86_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa/x86"
)

// fill emits n bytes of instructions, where n is not 1, and returns their listing.
func fill(e kernel.Emitter, n int) (text string) {
	if n%2 == 1 {
		e.Address(0, kernel.Mem{Base: 1})
		text, n = "movq %rsi, %rdi; ", n-3
	}
	for range n / 2 {
		e.Set(0, 0)
	}
	return text + strings.Repeat("xorl %edi, %edi; ", n/2)
}

func TestJumpsAreShortWhileTheyReach(t *testing.T) {
	const compare, short, near = 3, 2, 6 // bytes
	var listings []listing
	for n := 120; n < 132; n++ {
		e := x86.New(kernel.AVX2, 32)
		l := e.NewLabel()
		e.Bind(l, false)
		body := fill(e, n)
		e.JumpLess(0, 1, l)
		back := n + compare + short
		if back > 128 {
			back += near - short
		}
		listings = append(listings, listing{finish(t, e), fmt.Sprintf("%scmpq %%rsi, %%rdi; jl -%d", body, back)})

		e = x86.New(kernel.AVX2, 32)
		l = e.NewLabel()
		e.JumpLess(0, 1, l)
		body = strings.TrimSuffix(fill(e, n), "; ")
		e.Bind(l, false)
		listings = append(listings, listing{finish(t, e), fmt.Sprintf("cmpq %%rsi, %%rdi; jl %d; %s", n, body)})
	}
	checkListings(t, listings)
}

func TestHotLabelsAreAlignedWithNOPs(t *testing.T) {
	var listings []listing
	for n := 33; n <= 64; n++ {
		e := x86.New(kernel.AVX2, 32)
		before := fill(e, n)
		e.Bind(e.NewLabel(), true)
		e.Note("loop")
		code := finish(t, e)
		if want := []kernel.Note{{Offset: 64, Text: "loop"}}; !slices.Equal(code.Notes, want) {
			t.Errorf("after %d bytes: notes are %v, want %v", n, code.Notes, want)
		}
		listings = append(listings, listing{code, before})
	}
	for i, got := range disassemble(t, listings) {
		padding, ok := strings.CutPrefix(got+"; ", listings[i].want)
		if n := strings.Count(padding, ";"); !ok || n > 4 || n != strings.Count(padding, "nop") {
			t.Errorf("got %s\nwant %sthen at most 4 NOPs", got, listings[i].want)
		}
	}
}

func TestSixMasksAreHoisted(t *testing.T) {
	e := x86.New(kernel.AVX512, 16)
	want := ""
	for k := 1; k <= 6; k++ {
		want += fmt.Sprintf("kmovq pool, %%k%d; ", k)
	}
	for _, use := range []struct{ bytes, k int }{{1, 1}, {2, 2}, {1, 1}, {3, 3}, {5, 4}, {6, 5}, {7, 6}, {9, 7}, {2, 2}, {10, 7}} {
		e.Store(0, kernel.U8, kernel.Mem{}, kernel.U8, use.bytes)
		if use.k == 7 {
			want += "kmovq pool, %k7; "
		}
		want += fmt.Sprintf("vmovdqu8 %%xmm0, (%%rdi) {%%k%d}; ", use.k)
	}
	checkListings(t, []listing{{finish(t, e), strings.TrimSuffix(want, "; ")}})
}

func TestPoolHoldsEachConstantOnceAndAligned(t *testing.T) {
	e := x86.New(kernel.AVX2, 32)
	for v := range kernel.Vec(2) {
		e.Constant(v, 0x01010101_01010101, 0x01010101_01010101)
		e.Constant(v, 2, 3)
	}
	code := finish(t, e)
	want := []byte{1, 1, 1, 1, 16: 2, 24: 3, 31: 0}
	if pool := code.Bytes[(code.Text+31)&^31:]; !bytes.Equal(pool, want) {
		t.Errorf("the pool is %x, want %x", pool, want)
	}
}
