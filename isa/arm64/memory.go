package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// conversion is the steps from a type in memory to a wider lane, and back.
type conversion struct{ widen, narrow []word }

type typePair struct{ lane, mem kernel.Type }

var conversions = map[typePair]conversion{
	{kernel.I16, kernel.I8}:  {[]word{sxtl8}, []word{xtn8}},
	{kernel.I16, kernel.U8}:  {[]word{uxtl8}, []word{xtn8}},
	{kernel.I32, kernel.I8}:  {[]word{sxtl8, sxtl16}, []word{xtn16, xtn8}},
	{kernel.I32, kernel.U8}:  {[]word{uxtl8, uxtl16}, []word{xtn16, xtn8}},
	{kernel.I32, kernel.I16}: {[]word{sxtl16}, []word{xtn16}},
	{kernel.I32, kernel.U16}: {[]word{uxtl16}, []word{xtn16}},
	{kernel.F32, kernel.F16}: {[]word{fcvtl16}, []word{fcvtn16}},
}

// conversion checks the types and count of a Load or Store, and returns its
// conversion and the bytes of memory that it touches.
func (e *emitter) conversion(lane, mem kernel.Type, n int) (c conversion, bytes int) {
	known := kernel.F32 <= lane && lane <= kernel.I32
	if lane != mem {
		c, known = conversions[typePair{lane, mem}]
	}
	if !known {
		e.fail("no conversion between %v in memory and %v in a lane", mem, lane)
		return c, 0
	}
	if lanes := vectorBytes / lane.Size(); n < 1 || n > lanes {
		e.fail("element count is %d: it must be 1 to %d for %v", n, lanes, lane)
		return c, 0
	}
	return c, n * mem.Size()
}

func (e *emitter) Load(v kernel.Vec, lane kernel.Type, m kernel.Mem, mem kernel.Type, n int) {
	c, bytes := e.conversion(lane, mem, n)
	e.transfer(load, v, e.address(m), bytes)
	for _, step := range c.widen {
		e.word(step.of2(v, v))
	}
}

func (e *emitter) Store(v kernel.Vec, lane kernel.Type, m kernel.Mem, mem kernel.Type, n int) {
	c, bytes := e.conversion(lane, mem, n)
	for _, step := range c.narrow {
		e.word(step.of2(v, v))
	}
	e.transfer(store, v, e.address(m), bytes)
}

// transfer moves the first bytes of v. NEON has no masks, so part of a vector
// goes in powers of two, largest first: each is then a lane of its own size.
func (e *emitter) transfer(dir direction, v kernel.Vec, a address, bytes int) {
	e.checkVectors(v)
	if bytes == vectorBytes {
		e.transferWhole(dir, v, a)
		return
	}
	for done := 0; done < bytes; {
		size := floorLog(bytes - done)
		if done == 0 {
			base, offset := e.reach(a, size)
			e.word(single(dir, v, size, base, offset))
		} else {
			e.word(oneLane(dir, v, size, done, e.pointer(a.plus(done))))
		}
		done += 1 << size
	}
}

// access is an LDR or STR of a whole vector.
type access struct {
	at     *obj.Prog
	dir    direction
	v      kernel.Vec
	base   gpr
	offset int64
}

// transferWhole moves all of v, together with the instruction before if that
// moves its neighbour in memory.
func (e *emitter) transferWhole(dir direction, v kernel.Vec, a address) {
	t := access{dir: dir, v: v}
	t.base, t.offset = e.reach(a, logVector)
	if w, ok := merge(e.unpaired, t); ok && e.endsWith(e.unpaired.at) {
		e.rewrite(w)
		e.unpaired = access{}
		return
	}
	t.at = e.word(single(dir, v, logVector, t.base, t.offset))
	e.unpaired = t
}

// merge returns the LDP or STP that does both s and t, if there is one.
func merge(s, t access) (w word, ok bool) {
	if s.offset > t.offset {
		s, t = t, s
	}
	neighbours := s.dir == t.dir && s.base == t.base && t.offset-s.offset == vectorBytes
	// An LDP of one register twice is unpredictable.
	ok = neighbours && fitsPair(s.offset) && (s.dir == store || s.v != t.v)
	return pair(s.dir, s.v, t.v, s.base, s.offset), ok
}

func (e *emitter) Broadcast(v kernel.Vec, m kernel.Mem, bytes int) {
	e.checkVectors(v)
	switch a := e.address(m); bytes {
	case 4, 8:
		e.word(replicate(v, floorLog(bytes), e.pointer(a)))
	case vectorBytes:
		e.transferWhole(load, v, a)
	default:
		e.fail("broadcast of %d bytes: it must be of 4, 8 or 16", bytes)
	}
}

func (e *emitter) Prefetch(m kernel.Mem) {
	base, offset := e.reach(e.address(m), logWord)
	e.word(prfum.at(base, offset, logWord))
}
