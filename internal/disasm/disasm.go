// Package disasm lists a kernel's machine code for people, on any host.
package disasm

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// instruction is a decoded instruction, in the syntax of its maker's manual.
type instruction struct {
	offset, size int
	text         string // with placeholder for the target, if it has one
	target       int    // the offset that it jumps to or reads
}

const placeholder = "@"

// decoder decodes the instruction that starts at an offset in text.
type decoder func(text []byte, offset int) (instruction, error)

var decoders = map[kernel.Level]decoder{
	kernel.AVX2:       decodeX86,
	kernel.AVX512:     decodeX86,
	kernel.AVX512VNNI: decodeX86,
	kernel.NEON:       decodeARM64,
	kernel.NEONDot:    decodeARM64,
}

// Write lists code, which was generated for level: each instruction after its
// offset, the notes as comments, and then the constants. Jumps name labels L1,
// L2 and so on, and loads name constants C1, C2 and so on. If any instruction
// cannot be decoded, nothing is written.
func Write(w io.Writer, level kernel.Level, code kernel.Code) error {
	decode, ok := decoders[level]
	if !ok {
		return fmt.Errorf("disasm: level %v has no machine code", level)
	}
	if code.Text < 0 || code.Text > len(code.Bytes) {
		return fmt.Errorf("disasm: Text is %d: it must be 0 to %d, the size of the code", code.Text, len(code.Bytes))
	}
	l := listing{Code: code}
	if err := l.decode(decode); err != nil {
		return fmt.Errorf("disasm: %w", err)
	}
	l.listText()
	l.listPool()
	_, err := l.out.WriteTo(w)
	return err
}

type listing struct {
	kernel.Code
	instructions      []instruction
	labels, constants []int // their offsets, ascending
	out               bytes.Buffer
}

// decode finds the instructions, and the places that they refer to.
func (l *listing) decode(decode decoder) error {
	starts := make(map[int]bool)
	for offset := 0; offset < l.Text; {
		in, err := decode(l.Bytes[:l.Text], offset)
		if err != nil {
			return fmt.Errorf("cannot decode [% x] at offset %#x: %w", l.Bytes[offset:min(offset+8, l.Text)], offset, err)
		}
		l.instructions = append(l.instructions, in)
		starts[offset] = true
		offset += in.size
	}
	for _, in := range l.instructions {
		switch {
		case !strings.Contains(in.text, placeholder):
		case starts[in.target]:
			l.labels = insert(l.labels, in.target)
		case l.Text <= in.target && in.target < len(l.Bytes):
			l.constants = insert(l.constants, in.target)
		default:
			return fmt.Errorf("the instruction at offset %#x refers to %#x, which is neither an instruction nor a constant", in.offset, in.target)
		}
	}
	return nil
}

// insert adds x to a sorted set.
func insert(set []int, x int) []int {
	if i, found := slices.BinarySearch(set, x); !found {
		return slices.Insert(set, i, x)
	}
	return set
}

// name returns the label or the constant at an offset, or "".
func (l *listing) name(offset int) string {
	if i, found := slices.BinarySearch(l.labels, offset); found {
		return fmt.Sprint("L", i+1)
	}
	if i, found := slices.BinarySearch(l.constants, offset); found {
		return fmt.Sprint("C", i+1)
	}
	return ""
}

func (l *listing) heading(offset int) {
	if name := l.name(offset); name != "" {
		fmt.Fprintf(&l.out, "%s:\n", name)
	}
}

func (l *listing) line(offset int, text string) { fmt.Fprintf(&l.out, "  %04x  %s\n", offset, text) }

func (l *listing) listText() {
	notes := l.Notes
	for _, in := range l.instructions {
		l.heading(in.offset)
		for ; len(notes) > 0 && notes[0].Offset < in.offset+in.size; notes = notes[1:] {
			fmt.Fprintf(&l.out, "        // %s\n", notes[0].Text)
		}
		l.line(in.offset, strings.Replace(in.text, placeholder, l.name(in.target), 1))
	}
}

// rowBytes is the most data on one line.
const rowBytes = 16

// listPool lists what follows the instructions, starting a row at each constant.
func (l *listing) listPool() {
	start := l.Text
	for _, end := range append(slices.Clip(l.constants), len(l.Bytes)) {
		for row := range slices.Chunk(l.Bytes[start:end], rowBytes) {
			l.heading(start)
			l.line(start, data(row))
			start += len(row)
		}
	}
}

// data shows whole 32-bit lanes as numbers, since most constants are made of them.
func data(row []byte) string {
	directive, size := ".long ", 4
	if len(row)%size != 0 {
		directive, size = ".byte ", 1
	}
	var values []string
	for unit := range slices.Chunk(slices.Clone(row), size) {
		slices.Reverse(unit) // both architectures are little-endian
		values = append(values, fmt.Sprintf("%#x", unit))
	}
	return directive + strings.Join(values, ", ")
}
