package arm64

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

const (
	wordBytes = 4
	// progsPerBlock is enough for a small kernel. Progs point at each other,
	// so their store grows by blocks that never move.
	progsPerBlock = 256
	// literalReach is how far a load of a constant can look: 19 signed bits of words.
	literalReach = 1 << 20
)

// program is a list of instructions on its way to golang-asm, with the labels,
// notes and constants that refer to them. Its memory serves kernel after kernel.
type program struct {
	link obj.Link
	err  error // the first fault

	blocks      []*[progsPerBlock]obj.Prog
	used        int
	first, last *obj.Prog

	labels    []label
	notes     []note
	waiting   int // how many notes, at the end, have no instruction yet
	constants [][2]uint64
	literals  []literal
}

type label struct {
	at          *obj.Prog
	bound, used bool
}

type note struct {
	at   *obj.Prog
	text string
}

// literal is a load of a constant, whose distance is known only after assembly.
type literal struct {
	at       *obj.Prog
	constant int
}

// initAssembler builds golang-asm's global tables, whose first use would race.
var initAssembler = sync.OnceFunc(func() { asm.Linkarm64.Init(&obj.Link{}) })

func newProgram() *program {
	initAssembler()
	p := new(program)
	p.link = obj.Link{Arch: &asm.Linkarm64, IsAsm: true, DiagFunc: p.fail}
	return p
}

// begin empties the program.
func (p *program) begin() {
	p.err, p.used, p.waiting = nil, 0, 0
	p.labels, p.notes, p.constants, p.literals = p.labels[:0], p.notes[:0], p.constants[:0], p.literals[:0]
	p.first = p.newProg() // the assembler skips the first
	p.last = p.first
}

func (p *program) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// newProg returns a Prog of no length, outside the list.
func (p *program) newProg() *obj.Prog {
	if p.used == len(p.blocks)*progsPerBlock {
		p.blocks = append(p.blocks, new([progsPerBlock]obj.Prog))
	}
	q := &p.blocks[p.used/progsPerBlock][p.used%progsPerBlock]
	p.used++
	*q = obj.Prog{}
	q.Ctxt, q.As = &p.link, obj.ANOP
	return q
}

func (p *program) append(q *obj.Prog) { p.last.Link, p.last = q, q }

// instruction appends an instruction, for the caller to give operands.
func (p *program) instruction(as obj.As) *obj.Prog {
	q := p.newProg()
	q.As = as
	p.append(q)
	for ; p.waiting > 0; p.waiting-- {
		p.notes[len(p.notes)-p.waiting].at = q
	}
	return q
}

// word appends an instruction that is already encoded.
func (p *program) word(w word) *obj.Prog {
	q := p.instruction(asm.AWORD)
	q.To.Type, q.To.Offset = obj.TYPE_CONST, int64(w)
	return q
}

// rewrite replaces the latest word.
func (p *program) rewrite(w word) { p.last.To.Offset = int64(w) }

// endsWith reports whether nothing has come since q, not even a label or a note.
func (p *program) endsWith(q *obj.Prog) bool { return p.last == q && p.waiting == 0 }

func (p *program) Note(text string) {
	p.notes = append(p.notes, note{text: text})
	p.waiting++
}

func (p *program) NewLabel() kernel.Label {
	p.labels = append(p.labels, label{at: p.newProg()})
	return kernel.Label(len(p.labels) - 1)
}

func (p *program) label(l kernel.Label) *label {
	if l < 0 || int(l) >= len(p.labels) {
		p.fail("label %d did not come from NewLabel", l)
		return &label{at: p.newProg()}
	}
	return &p.labels[l]
}

// bind puts l here, after padding to a multiple of align bytes.
func (p *program) bind(l kernel.Label, align int64) {
	target := p.label(l)
	if target.bound {
		p.fail("label %d is bound twice", l)
		return
	}
	if align > wordBytes {
		pad := p.newProg()
		pad.As, pad.From = obj.APCALIGN, immediate(align)
		p.append(pad)
	}
	target.bound = true
	p.append(target.at)
}

func (p *program) jump(as obj.As, l kernel.Label) {
	target := p.label(l)
	target.used = true
	q := p.instruction(as)
	q.To.Type = obj.TYPE_BRANCH
	q.To.SetTarget(target.at)
}

// loadConstant loads v from the pool, which holds each value once.
func (p *program) loadConstant(v kernel.Vec, value [2]uint64) {
	i := slices.Index(p.constants, value)
	if i < 0 {
		i = len(p.constants)
		p.constants = append(p.constants, value)
	}
	p.literals = append(p.literals, literal{p.word(ldrLiteral | word(v)), i})
}

// assemble adds the return, and encodes the instructions and then the constants.
func (p *program) assemble() (kernel.Code, error) {
	ret := p.instruction(obj.ARET)
	ret.To = obj.Addr{Type: obj.TYPE_REG, Reg: asm.REGLINK}
	for i, l := range p.labels {
		if l.used && !l.bound {
			p.fail("label %d is jumped to but never bound", i)
		}
	}
	if p.err != nil {
		return kernel.Code{}, p.err
	}

	sym := obj.LSym{Func: &obj.FuncInfo{Text: p.first}}
	// With room made here, the assembler and the pool need not grow the slice.
	sym.P = make([]byte, 0, p.used*wordBytes+(len(p.constants)+1)*vectorBytes)
	p.link.Arch.Assemble(&p.link, &sym, p.newProg)

	text := int(ret.Pc) + wordBytes
	code := kernel.Code{Bytes: p.appendPool(sym.P[:text]), Text: text}
	code.Notes = slices.Grow(code.Notes, len(p.notes))
	for _, n := range p.notes {
		code.Notes = append(code.Notes, kernel.Note{Offset: int(n.at.Pc), Text: n.text})
	}
	return code, p.err
}

// appendPool adds the constants to code, aligned, and points their loads at them.
func (p *program) appendPool(code []byte) []byte {
	if len(p.constants) == 0 {
		return code
	}
	code = append(code, make([]byte, -len(code)&(vectorBytes-1))...)
	le := binary.LittleEndian
	for _, l := range p.literals {
		distance := len(code) + l.constant*vectorBytes - int(l.at.Pc)
		if distance >= literalReach {
			p.fail("a constant is %d bytes from its load: it must be under %d", distance, literalReach)
		}
		le.PutUint32(code[l.at.Pc:], uint32(l.at.To.Offset)|uint32(distance/wordBytes)<<5)
	}
	for _, c := range p.constants {
		code = le.AppendUint64(le.AppendUint64(code, c[0]), c[1])
	}
	return code
}
