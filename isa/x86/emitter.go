// Package x86 emits kernels for the avx2, avx512 and avx512vnni levels. It
// builds on every host, so any kernel can be generated and listed anywhere.
//
// Each operation picks its instructions and appends them to a program. Finish
// has golang-asm encode the distinct ones, then lays out the code with its
// displacements, jumps and constants.
package x86

import (
	"fmt"
	"slices"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// The sizes of the vector registers, in bytes.
const (
	xmm = 16
	ymm = 32
	zmm = 64
)

type emitter struct {
	level kernel.Level
	width int
	err   error // the first operand that could not be encoded
	dirty bool  // an instruction names more than the low 16 bytes of a vector
	masks []int // masks[i] lanes are set in K(i+1), by the prologue

	program program
}

// Emitters are reused for the sake of their buffers.
var emitters = sync.Pool{New: func() any { return new(emitter) }}

// New returns an emitter for one kernel, whose vectors have width bytes: 16 or
// 32, or 64 with AVX-512. Finish reports any other width, or a level that is
// not x86's.
func New(level kernel.Level, width int) kernel.Emitter {
	e := emitters.Get().(*emitter)
	e.level, e.width, e.err, e.dirty, e.masks = level, width, nil, false, e.masks[:0]
	e.program.reset()
	switch {
	case level != kernel.AVX2 && !e.hasAVX512():
		e.failf("not an x86 level")
	case width != xmm && width != ymm && (width != zmm || !e.hasAVX512()):
		e.failf("there is no vector of %d bytes", width)
	}
	return e
}

func (e *emitter) hasAVX512() bool {
	return e.level == kernel.AVX512 || e.level == kernel.AVX512VNNI
}

func (e *emitter) failf(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// emit appends an instruction. As in Go's assembly, the destination comes last.
func (e *emitter) emit(as obj.As, operands ...operand) { e.emitWith(as, plain, operands...) }

func (e *emitter) emitWith(as obj.As, s suffix, operands ...operand) {
	in := instruction{as: as, suffix: s}
	var displacement int32
	for i, o := range operands {
		if o.kind() == inMemory {
			displacement, o = o.value(), o.withValue(probe)
		}
		in.operands[i] = o
	}
	e.program.add(&in, displacement)
}

func (e *emitter) Note(text string) { e.program.note(text) }

func (e *emitter) Finish() (kernel.Code, error) {
	defer emitters.Put(e)
	if e.dirty {
		// Go's own code uses SSE, which is slow while an upper half is in use.
		e.emit(asm.AVZEROUPPER)
	}
	e.emit(obj.ARET)

	// Only now are the masks known, so their loads move up from the end.
	body := len(e.program.steps)
	for i, lanes := range e.masks {
		e.loadMask(opmask(i+1), lanes)
	}
	rotate(e.program.steps, body)

	var code kernel.Code
	if e.err == nil {
		code, e.err = e.program.link()
	}
	if e.err != nil {
		return kernel.Code{}, fmt.Errorf("x86: %v kernel: %w", e.level, e.err)
	}
	return code, nil
}

// rotate moves steps[i:] to the front.
func rotate(steps []step, i int) {
	if i < len(steps) {
		slices.Reverse(steps[:i])
		slices.Reverse(steps[i:])
		slices.Reverse(steps)
	}
}
