package conformance

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/testlevel"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/isa/arm64"
	"github.com/jitgemm/jitgemm/isa/x86"
)

func newEmitter(level kernel.Level, width int) kernel.Emitter {
	if level >= kernel.NEON {
		return arm64.New(level, width)
	}
	return x86.New(level, width)
}

// conform builds and runs one kernel for each level and width.
func conform(t *testing.T, build func(m *machine)) {
	t.Helper()
	levels := slices.DeleteFunc(slices.Clone(testlevel.Levels(t)), func(l kernel.Level) bool { return l == kernel.Portable })
	if len(levels) == 0 {
		t.Skip("no generated level is under test")
	}
	for _, level := range levels {
		target := isa.Describe(level)
		for width := 16; width <= target.VectorBytes; width *= 2 {
			t.Run(fmt.Sprintf("%v/%d", level, width), func(t *testing.T) {
				m := newMachine(t, target, width)
				build(m)
				m.run()
			})
		}
	}
}

// machine emits a kernel, and follows what each register should then hold.
// The kernel copies its results to an arena, to be checked after it has run.
// A register is also checked before it is set and at the end, which catches an
// operation that changes one that it was not given.
type machine struct {
	kernel.Emitter
	t      *testing.T
	target kernel.Target
	width  int
	rand   *rand.Rand

	vectors []value
	words   []int64
	// home points to the arena, and spare is for comparisons. Both move about,
	// so that every general register gets tested.
	home, spare kernel.Reg

	arena  []byte
	used   int
	checks []check
}

// value is the contents of a vector. It has a type so that NaNs can be equal.
type value struct {
	bytes []byte
	lane  kernel.Type
}

type check struct {
	what string
	got  []byte
	want value
}

const (
	arenaBytes = 4 << 20
	untouched  = 0xa5 // fills the place of a result until the kernel runs
	maxReports = 10
)

func newMachine(t *testing.T, target kernel.Target, width int) *machine {
	t.Helper()
	m := &machine{
		Emitter: newEmitter(target.Level, width),
		t:       t,
		target:  target,
		width:   width,
		rand:    rand.New(rand.NewPCG(uint64(target.Level), uint64(width))),
		vectors: make([]value, target.Vectors),
		words:   make([]int64, target.Registers),
		home:    kernel.RegA,
		spare:   kernel.RegB,
		arena:   guard.Slice[byte](t, arenaBytes, guard.End),
	}
	for v := range m.vectors {
		m.refill(kernel.Vec(v), m.random(kernel.U8))
	}
	for r := kernel.RegC; int(r) < target.Registers; r++ {
		m.setWord(r, int64(m.rand.Uint64()))
	}
	return m
}

// place copies data to the arena. Most places are aligned, so that short forms
// of address are used, and the others are not.
func (m *machine) place(data []byte) kernel.Mem {
	at := (m.used+15)&^15 + max(0, m.rand.IntN(16)-12)
	m.used = at + len(data)
	copy(m.arena[at:m.used], data)
	return kernel.Mem{Base: m.home, Disp: at}
}

// result returns a place for a vector, which must hold want after the run.
func (m *machine) result(what string, want value) kernel.Mem {
	at := m.place(m.blank().bytes)
	m.checks = append(m.checks, check{what, m.arena[at.Disp:m.used], want})
	return at
}

func (m *machine) blank() value {
	return value{bytes.Repeat([]byte{untouched}, m.width), kernel.U8}
}

func (m *machine) loadWhole(v kernel.Vec, at kernel.Mem) {
	m.Load(v, kernel.F32, at, kernel.F32, m.width/4)
}

func (m *machine) storeWhole(v kernel.Vec, at kernel.Mem) {
	m.Store(v, kernel.F32, at, kernel.F32, m.width/4)
}

// refill puts x in v, whatever v held.
func (m *machine) refill(v kernel.Vec, x value) {
	m.loadWhole(v, m.place(x.bytes))
	m.vectors[v] = x
}

// set puts x in v, which must have kept its value until now.
func (m *machine) set(v kernel.Vec, x value) {
	m.expectKept(v)
	m.refill(v, x)
}

func (m *machine) expectKept(v kernel.Vec) {
	m.storeWhole(v, m.result("a vector that no operation has named since its last check", m.vectors[v]))
}

// expect checks that the last operation has left want in v.
func (m *machine) expect(v kernel.Vec, want value, format string, args ...any) {
	m.vectors[v] = want
	m.storeWhole(v, m.result(fmt.Sprintf(format, args...), want))
}

// expectJump checks whether a jump is taken, by giving it a store to skip.
func (m *machine) expectJump(what string, taken bool, jump func(l kernel.Label)) {
	want := m.vectors[0]
	if taken {
		want = m.blank()
	}
	l := m.NewLabel()
	jump(l)
	m.storeWhole(0, m.result(what, want))
	m.Bind(l, false)
}

func (m *machine) setWord(r kernel.Reg, x int64) {
	m.LoadWord(r, m.place(order.AppendUint64(nil, uint64(x))))
	m.words[r] = x
}

// expectWord checks that r holds want. Nothing stores a general register, so
// it checks that r is neither less nor greater.
func (m *machine) expectWord(r kernel.Reg, want int64, format string, args ...any) {
	what := fmt.Sprintf(format, args...) + fmt.Sprintf(": r%d should be %d", r, want)
	m.words[r] = want
	m.setWord(m.spare, want)
	m.expectJump(what, false, func(l kernel.Label) {
		m.JumpLess(r, m.spare, l)
		m.JumpLess(m.spare, r, l)
	})
}

func (m *machine) expectWordsKept() {
	for i, want := range m.words {
		if r := kernel.Reg(i); r != m.home && r != m.spare {
			m.expectWord(r, want, "a register that no operation has named")
		}
	}
}

// vec picks a vector register, other than those given.
func (m *machine) vec(not ...kernel.Vec) kernel.Vec { return pick(m.rand, len(m.vectors), not) }

// reg picks a general register, other than those given and the machine's own.
func (m *machine) reg(not ...kernel.Reg) kernel.Reg {
	return pick(m.rand, len(m.words), append(not, m.home, m.spare))
}

func pick[R ~uint8](random *rand.Rand, n int, not []R) R {
	for {
		if r := R(random.IntN(n)); !slices.Contains(not, r) {
			return r
		}
	}
}

// moveHome frees the two general registers that the machine uses, for others.
func (m *machine) moveHome() {
	m.expectWordsKept()
	home := m.reg()
	m.Address(home, kernel.Mem{Base: m.home})
	m.words[m.home] = address(m.arena)
	m.home, m.spare = home, m.reg(home)
}

func address(b []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

func (m *machine) run() {
	m.t.Helper()
	m.expectWordsKept()
	for v := range m.vectors {
		m.expectKept(kernel.Vec(v))
	}
	execute(m.t, m.Emitter, func(entry uintptr) {
		execmem.Call(entry, unsafe.Pointer(&m.arena[0]), nil, nil, nil)
	})
	reports := 0
	for _, c := range m.checks {
		if c.want.equals(c.got) {
			continue
		}
		m.t.Errorf("%s:\n got %x\nwant %x", c.what, c.got, c.want.bytes)
		if reports++; reports == maxReports {
			m.t.FailNow()
		}
	}
}

// execute finishes and installs a kernel, for call to run.
func execute(t *testing.T, e kernel.Emitter, call func(entry uintptr)) {
	t.Helper()
	code, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	f, err := execmem.Install(code.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			t.Fatalf("the kernel faulted: %v", fault)
		}
	}()
	call(f.Entry)
	runtime.KeepAlive(f)
}
