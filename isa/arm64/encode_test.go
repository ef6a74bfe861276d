package arm64

import (
	"bytes"
	"slices"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/llvmmc"
)

func generate(t *testing.T, emit func(kernel.Emitter)) kernel.Code {
	t.Helper()
	e := New(kernel.NEONDot, vectorBytes)
	emit(e)
	code, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestEncoding(t *testing.T) {
	all := slices.Concat(scalarForms(), jumpForms(), offsetForms(), pieceForms(), pairForms(), constantForms(), vectorForms())
	sources := make([]string, len(all))
	for i, f := range all {
		sources[i] = f.want + "; ret"
	}
	for i, want := range llvmmc.ARM64.Assemble(t, sources...) {
		if got := generate(t, all[i].emit); !bytes.Equal(got.Bytes, want) || got.Text != len(want) {
			t.Errorf("%s:\n got %x, with %d bytes of text\nwant %x", sources[i], got.Bytes, got.Text, want)
		}
	}
}

func TestPoolIsAlignedAndHoldsEachConstantOnce(t *testing.T) {
	const one = 0x3f800000_3f800000
	got := generate(t, func(e kernel.Emitter) {
		e.Constant(31, 0, 0xff) // each half would do for a MOVI
		e.Constant(0, one, one)
		e.Constant(1, 0, 0xff)
		e.Constant(2, 1, 1) // its low 32 bits would do
	})
	want := llvmmc.ARM64.Assemble(t, `ldr q31, 1f; ldr q0, 2f; ldr q1, 1f; ldr q2, 3f; ret
		.zero 12; 1: .quad 0, 0xff; 2: .float 1, 1, 1, 1; 3: .quad 1, 1`)[0]
	if !bytes.Equal(got.Bytes, want) || got.Text != 20 {
		t.Errorf("got %x, with %d bytes of text; want %x, with 20", got.Bytes, got.Text, want)
	}
}

// outOfReach emits more code than a conditional jump or a load of a constant can cross.
func outOfReach(e kernel.Emitter) {
	for range literalReach / wordBytes {
		e.Set(0, 0)
	}
}

func TestFarJump(t *testing.T) {
	got := generate(t, func(e kernel.Emitter) {
		l := here(e)
		outOfReach(e)
		e.JumpLess(0, 1, l)
	})
	want := llvmmc.ARM64.Assemble(t, "1: .fill 1<<18, 4, 0xd2800000; cmp x0, x1; b.lt 2f; b 3f; 2: b 1b; 3: ret")[0]
	if !bytes.Equal(got.Bytes, want) {
		t.Errorf("the code ends in %x; want %x", got.Bytes[literalReach:], want[literalReach:])
	}
}
