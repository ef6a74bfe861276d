package x86

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"
)

// suffix is an EVEX option.
type suffix uint8

const (
	plain     suffix = iota
	zeroing          // lanes that are masked off become zero
	broadcast        // the memory operand is one element
)

var suffixNames = [...]string{zeroing: "Z", broadcast: "BCST"}

// instruction is one whose bytes do not depend on its address. An operand in
// memory has the displacement probe.
type instruction struct {
	as       obj.As
	suffix   suffix
	operands [4]operand
}

// encoder turns instructions into bytes. golang-asm's search of its tables is
// most of the cost of generating a kernel, and an unrolled loop repeats a few
// instructions at many displacements, so each is encoded once.
type encoder struct {
	distinct  []instruction
	encodings []encoding // of each, after encode
	// recent maps a hash to an index in distinct. An entry may be stale or
	// overwritten, which only means that an instruction is encoded again.
	recent [1 << hashBits]int32

	progs []prog
	link  obj.Link
	sym   obj.LSym
	fn    obj.FuncInfo
	err   error
}

// prog is an obj.Prog with room for its middle operands.
type prog struct {
	obj.Prog
	middle [2]obj.Addr
}

// hashBits gives several times as many slots as a large kernel has distinct instructions.
const hashBits = 10

// hash is Fibonacci hashing, which takes a fraction of the time of hash/maphash.
func (in *instruction) hash() uint64 {
	h := uint64(in.as)
	for _, o := range &in.operands {
		h = (bits.RotateLeft64(h, 32) ^ uint64(o)) * 0x9e3779b97f4a7c15
	}
	return h >> (64 - hashBits)
}

// intern returns the index of in, in distinct.
func (c *encoder) intern(in *instruction) int32 {
	slot := &c.recent[in.hash()]
	if int(*slot) >= len(c.distinct) || c.distinct[*slot] != *in {
		*slot = int32(len(c.distinct))
		c.distinct = append(c.distinct, *in)
	}
	return *slot
}

// initTables fills golang-asm's global tables, which it does not guard.
var initTables = sync.OnceFunc(func() { asm.Linkamd64.Init(&obj.Link{}) })

// encode encodes all the interned instructions, of which there is at least one.
func (c *encoder) encode() error {
	if c.link.Arch == nil {
		initTables()
		c.link.Arch, c.link.IsAsm, c.link.DiagFunc = &asm.Linkamd64, true, c.diagnose
	}
	c.progs = slices.Grow(c.progs[:0], len(c.distinct))[:len(c.distinct)]
	var next *obj.Prog
	for i := len(c.progs) - 1; i >= 0; i-- {
		p := &c.progs[i]
		p.Prog = obj.Prog{Ctxt: &c.link, Link: next}
		if err := p.set(&c.distinct[i]); err != nil {
			return err
		}
		next = &p.Prog
	}
	c.err, c.fn.Text = nil, next
	c.sym = obj.LSym{Func: &c.fn, R: c.sym.R[:0]}
	c.link.Arch.Assemble(&c.link, &c.sym, nil)
	if c.err != nil {
		return c.err
	}
	c.encodings = c.encodings[:0]
	for i := range c.progs {
		p := &c.progs[i]
		c.encodings = append(c.encodings, newEncoding(&c.distinct[i], c.sym.P[p.Pc:][:p.Isize]))
	}
	return nil
}

func (c *encoder) diagnose(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("golang-asm: "+format, args...)
	}
}

func (p *prog) set(in *instruction) error {
	p.As = in.as
	operands := in.operands[:]
	for len(operands) > 0 && operands[len(operands)-1] == absent {
		operands = operands[:len(operands)-1]
	}
	if len(operands) > 0 {
		p.From = operands[0].addr()
	}
	if last := len(operands) - 1; last > 0 {
		for i, o := range operands[1:last] {
			p.middle[i] = o.addr()
			p.RestArgs = p.middle[:i+1] // golang-asm needs nil when there are none
		}
		p.To = operands[last].addr()
	}
	if in.suffix == plain {
		return nil
	}
	return asm.ParseSuffix(&p.Prog, suffixNames[in.suffix])
}
