package disasm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

const (
	// longestX86 is the architecture's limit on an instruction, in bytes.
	longestX86 = 15
	vzeroupper = "\xc5\xf8\x77"
)

func decodeX86(text []byte, offset int) (instruction, error) {
	// x86asm gives every VEX instruction a ModRM byte, and this one has none.
	if bytes.HasPrefix(text[offset:], []byte(vzeroupper)) {
		return instruction{offset: offset, size: len(vzeroupper), text: "vzeroupper"}, nil
	}
	// It may also look past the end of an instruction that is cut short.
	var padded [longestX86]byte
	available := copy(padded[:], text[offset:])
	inst, err := x86asm.Decode(padded[:], 64)
	switch {
	case err != nil:
		return instruction{}, err
	case inst.Op == 0: // what it does not know, it takes for a lone prefix
		return instruction{}, errors.New("unknown instruction")
	case inst.Len > available:
		return instruction{}, io.ErrUnexpectedEOF
	}

	switch inst.Op {
	case x86asm.VCVTPH2PS:
		mendHalves(inst.Args[0], &inst.Args[1])
	case x86asm.VCVTPS2PH:
		mendHalves(inst.Args[1], &inst.Args[0])
	}

	in := instruction{offset: offset, size: inst.Len}
	for i, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			in.target = offset + inst.Len + int(arg)
			in.text = strings.ToLower(inst.Op.String()) + " " + placeholder
			return in, nil
		case x86asm.Mem:
			// After VEX or EVEX, it drops the RIP from a relative address.
			if arg.Base == x86asm.RIP || arg.Base == 0 && arg.Scale == 0 {
				in.target = offset + inst.Len + int(int32(arg.Disp))
				inst.Args[i] = x86asm.Mem{Base: x86asm.RIP}
			}
		}
	}
	in.text = intelSyntax(inst)
	return in, nil
}

// mendHalves corrects the register of F16s that converts to or from an XMM
// register of floats: after EVEX, x86asm calls it a YMM.
func mendHalves(floats x86asm.Arg, halves *x86asm.Arg) {
	f, _ := floats.(x86asm.Reg)
	h, _ := (*halves).(x86asm.Reg)
	if x86asm.X0 <= f && f <= x86asm.X31 && x86asm.Y0 <= h && h <= x86asm.Y31 {
		*halves = h - x86asm.Y0 + x86asm.X0
	}
}

// intelSyntax is x86asm's, without the operands and sizes that mean nothing.
func intelSyntax(inst x86asm.Inst) string {
	text := x86asm.IntelSyntax(inst, 0, nil)
	switch inst.Op {
	case x86asm.NOP:
		return fmt.Sprint(".nops ", inst.Len)
	case x86asm.LEA:
		text = strings.Replace(text, "ptr ", "", 1)
	case x86asm.PREFETCHT0:
		text = strings.Replace(text, "zmmword ptr ", "", 1)
	}
	return strings.Replace(text, "[rip]", "[rip+"+placeholder+"]", 1)
}
