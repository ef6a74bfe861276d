package disasm

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

const wordBytes = 4

func decodeARM64(text []byte, offset int) (instruction, error) {
	in := instruction{offset: offset, size: wordBytes}
	if len(text)-offset < wordBytes {
		return in, io.ErrUnexpectedEOF
	}
	if in.text = dotProduct(binary.LittleEndian.Uint32(text[offset:])); in.text != "" {
		return in, nil
	}
	inst, err := arm64asm.Decode(text[offset:])
	if err != nil {
		return in, err
	}
	in.text = strings.TrimSpace(arm64asm.GNUSyntax(inst))
	for _, arg := range inst.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			in.target = offset + int(distance)
			in.text = strings.Replace(in.text, distance.String(), placeholder, 1)
		}
	}
	return in, nil
}

// dotProduct decodes an SDOT or UDOT of whole vectors, which x/arch lacks. It
// returns "" for any other instruction.
func dotProduct(w uint32) string {
	const (
		unsigned  = 1 << 29
		registers = 31<<16 | 31<<5 | 31
		laneHigh  = 1 << 11
		laneLow   = 1 << 21
		byVector  = 0x4e809400
		byLane    = 0x4f80e000
	)
	var factor string
	switch op := w &^ (unsigned | registers); {
	case op == byVector:
		factor = "16b"
	case op&^(laneHigh|laneLow) == byLane:
		factor = fmt.Sprintf("4b[%d]", w&laneHigh/laneHigh*2+w&laneLow/laneLow)
	default:
		return ""
	}
	name := "sdot"
	if w&unsigned != 0 {
		name = "udot"
	}
	return fmt.Sprintf("%s v%d.4s, v%d.16b, v%d.%s", name, w&31, w>>5&31, w>>16&31, factor)
}
