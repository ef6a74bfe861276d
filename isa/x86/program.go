package x86

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// program is a kernel that has yet to be laid out. It places labels and jumps
// itself, since golang-asm can neither align a loop nor repeat an encoding.
type program struct {
	steps   []step
	labels  []label
	notes   []string
	pool    []byte
	encoder encoder
}

// step is an instruction, or a mark between two.
type step struct {
	kind         stepKind
	condition    condition // of a jump
	arg          int32
	displacement int32 // of an instruction with an operand in memory
	end          int32 // the offset after it, once placed
}

type stepKind uint8

const (
	encoded   stepKind = iota // arg is an index in encoder.encodings
	shortJump                 // arg is a label
	nearJump                  // arg is a label
	binding                   // arg is a label
	alignment                 // NOPs up to a multiple of loopAlignment
	reference                 // the instruction before reads the pool at offset arg
	comment                   // arg is an index in notes
)

type label struct {
	bound  bool
	offset int32
}

// condition is the low four bits of a conditional jump's opcode.
type condition uint8

const (
	less    condition = 0xc
	notLess condition = 0xd
)

const (
	// loopAlignment is the window in which cores fetch and cache decoded instructions.
	loopAlignment = 32
	// poolAlignment is the size of the largest constant, so that none crosses a cache line.
	poolAlignment = ymm

	shortJumpBytes = 2
	nearJumpBytes  = 6
	int3           = 0xcc
)

// nops[n] is the NOP of n bytes that the processor manuals recommend.
var nops = [...]string{
	1: "\x90",
	2: "\x66\x90",
	3: "\x0f\x1f\x00",
	4: "\x0f\x1f\x40\x00",
	5: "\x0f\x1f\x44\x00\x00",
	6: "\x66\x0f\x1f\x44\x00\x00",
	7: "\x0f\x1f\x80\x00\x00\x00\x00",
	8: "\x0f\x1f\x84\x00\x00\x00\x00\x00",
	9: "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (p *program) reset() {
	p.steps, p.labels, p.notes, p.pool = p.steps[:0], p.labels[:0], p.notes[:0], p.pool[:0]
	p.encoder.distinct = p.encoder.distinct[:0]
}

func (p *program) add(in *instruction, displacement int32) {
	p.steps = append(p.steps, step{kind: encoded, arg: p.encoder.intern(in), displacement: displacement})
}

func (p *program) jump(c condition, l kernel.Label) {
	p.steps = append(p.steps, step{kind: shortJump, condition: c, arg: int32(l)})
}

func (p *program) bind(l kernel.Label, aligned bool) {
	if aligned {
		p.steps = append(p.steps, step{kind: alignment})
	}
	p.labels[l].bound = true
	p.steps = append(p.steps, step{kind: binding, arg: int32(l)})
}

func (p *program) note(text string) {
	p.steps = append(p.steps, step{kind: comment, arg: int32(len(p.notes))})
	p.notes = append(p.notes, text)
}

// refer points the last instruction, which must end in its displacement, at a
// copy of c in the pool. The copy is aligned to its size.
func (p *program) refer(c []byte) {
	at := 0
	for at+len(c) <= len(p.pool) && !bytes.Equal(p.pool[at:at+len(c)], c) {
		at += len(c)
	}
	if at+len(c) > len(p.pool) {
		at = roundUp(len(p.pool), len(c))
		p.pool = append(p.pool, make([]byte, at-len(p.pool))...)
		p.pool = append(p.pool, c...)
	}
	p.steps = append(p.steps, step{kind: reference, arg: int32(at)})
}

// roundUp rounds n up to a multiple of a power of two.
func roundUp(n, multiple int) int { return (n + multiple - 1) &^ (multiple - 1) }

// link encodes the program and lays it out.
func (p *program) link() (kernel.Code, error) {
	for _, s := range p.steps {
		if s.kind == shortJump && !p.labels[s.arg].bound {
			return kernel.Code{}, fmt.Errorf("label %d is never bound", s.arg)
		}
	}
	if err := p.encoder.encode(); err != nil {
		return kernel.Code{}, err
	}
	text := p.place()
	for p.widenJumps() {
		text = p.place()
	}
	return p.write(text), nil
}

// place gives each step and label its offset, and returns the size of them all.
func (p *program) place() int {
	offset := 0
	for i := range p.steps {
		s := &p.steps[i]
		switch s.kind {
		case encoded:
			offset += p.encoder.encodings[s.arg].size(s.displacement)
		case shortJump:
			offset += shortJumpBytes
		case nearJump:
			offset += nearJumpBytes
		case alignment:
			offset = roundUp(offset, loopAlignment)
		case binding:
			p.labels[s.arg].offset = int32(offset)
		case reference, comment:
		}
		s.end = int32(offset)
	}
	return offset
}

func (p *program) distance(jump *step) int32 { return p.labels[jump.arg].offset - jump.end }

// widenJumps lengthens the jumps that fall short, and reports whether any did.
// None ever shrinks again, so placing and widening in turn comes to an end.
func (p *program) widenJumps() (widened bool) {
	for i := range p.steps {
		if s := &p.steps[i]; s.kind == shortJump {
			if d := p.distance(s); d < math.MinInt8 || d > math.MaxInt8 {
				s.kind, widened = nearJump, true
			}
		}
	}
	return widened
}

func (p *program) write(text int) kernel.Code {
	pool := text
	if len(p.pool) > 0 {
		pool = roundUp(text, poolAlignment)
	}
	out := make([]byte, 0, pool+len(p.pool))
	notes := make([]kernel.Note, 0, len(p.notes))
	for i := range p.steps {
		switch s := &p.steps[i]; s.kind {
		case encoded:
			out = p.encoder.encodings[s.arg].appendTo(out, s.displacement)
		case shortJump:
			out = append(out, 0x70|byte(s.condition), byte(p.distance(s)))
		case nearJump:
			out = append(out, 0x0f, 0x80|byte(s.condition))
			out = binary.LittleEndian.AppendUint32(out, uint32(p.distance(s)))
		case alignment:
			for len(out) < int(s.end) {
				out = append(out, nops[min(int(s.end)-len(out), len(nops)-1)]...)
			}
		case reference:
			binary.LittleEndian.PutUint32(out[s.end-4:], uint32(int32(pool)+s.arg-s.end))
		case comment:
			notes = append(notes, kernel.Note{Offset: len(out), Text: p.notes[s.arg]})
		case binding:
		}
	}
	for len(out) < pool {
		out = append(out, int3)
	}
	return kernel.Code{Bytes: append(out, p.pool...), Text: text, Notes: notes}
}
