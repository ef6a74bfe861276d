package x86

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	asm "github.com/twitchyliquid64/golang-asm/obj/x86"
)

// suffix is an EVEX option. It is as wide as obj.As so that an instruction has
// no padding, and hashes and compares as plain bytes.
type suffix uint16

const (
	plain     suffix = iota
	zeroing          // lanes that are masked off become zero
	broadcast        // the memory operand is one element
)

var suffixNames = [...]string{zeroing: "Z", broadcast: "BCST"}

// instruction is one whose bytes do not depend on its address.
type instruction struct {
	as       obj.As
	suffix   suffix
	operands [4]operand
}

// encoder turns instructions into bytes. golang-asm's search of its tables is
// most of the cost of generating a kernel, and an unrolled loop repeats most of
// its instructions, so each is encoded once.
type encoder struct {
	distinct []instruction
	// recent maps a hash to an index in distinct. An entry may be stale or
	// overwritten, which only means that an instruction is encoded again.
	recent [1024]int32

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

var hashSeed = sync.OnceValue(maphash.MakeSeed)

// intern returns the number under which bytes will find the encoding of in.
func (c *encoder) intern(in *instruction) int32 {
	slot := &c.recent[maphash.Comparable(hashSeed(), *in)%uint64(len(c.recent))]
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
	return c.err
}

func (c *encoder) diagnose(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("golang-asm: "+format, args...)
	}
}

func (p *prog) set(in *instruction) error {
	p.As = in.as
	operands := in.operands[:]
	for len(operands) > 0 && operands[len(operands)-1].kind == absent {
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

// bytes returns the encoding of an interned instruction, after encode.
func (c *encoder) bytes(i int32) []byte {
	p := &c.progs[i]
	return c.sym.P[p.Pc:][:p.Isize]
}
