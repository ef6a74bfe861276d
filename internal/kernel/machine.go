package kernel

import (
	"fmt"
	"slices"
	"strings"
)

// Level is an instruction set that kernels are generated for.
type Level uint8

// The levels. Within an architecture, each includes those before it.
const (
	Portable Level = iota
	AVX2
	AVX512
	AVX512VNNI
	NEON
	NEONDot

	// NumLevels is the length of a table indexed by level.
	NumLevels = iota
)

var levelNames = [NumLevels]string{"portable", "avx2", "avx512", "avx512vnni", "neon", "neondot"}

// String returns the level's name, as JITGEMM_ISA spells it.
func (l Level) String() string {
	if l >= NumLevels {
		return fmt.Sprintf("Level(%d)", uint8(l))
	}
	return levelNames[l]
}

// LevelNames lists the levels, for messages.
func LevelNames() string { return strings.Join(levelNames[:], ", ") }

// ParseLevel reads a level's name, ignoring letter case and surrounding spaces.
func ParseLevel(name string) (Level, error) {
	i := slices.Index(levelNames[:], strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return 0, fmt.Errorf("unknown ISA level %q: it must be one of %s", name, LevelNames())
	}
	return Level(i), nil
}

// Target describes a level to the generator and to the tiling model.
type Target struct {
	Level       Level
	VectorBytes int // in the widest vector; every power of two from 16 up to it works
	Vectors     int // vector registers
	Registers   int // general registers that a kernel may use

	// ByLane says that MulAdd takes InLane operands, so one load brings several
	// elements of A. Otherwise each is broadcast to a register of its own.
	ByLane bool
	// FromMemory says that a floating-point MulAdd takes InMemory operands.
	FromMemory bool
	// SplatFromMemory says that it takes Splat operands.
	SplatFromMemory bool
	// Masks says that a partial load or store costs no more than a whole one.
	Masks bool
	// Indexed says that an index register in an address is free, as is any
	// 32-bit displacement. Otherwise they may cost an instruction.
	Indexed bool

	// Integer is the arithmetic for 8-bit operands: for an int8 B, then a uint8 B.
	Integer [2]Arithmetic
}

// Arithmetic returns how the level multiplies an A of type a by a B of type b.
func (t *Target) Arithmetic(a, b Type) Arithmetic {
	acc := Accumulator(a, b)
	switch {
	case acc == I32 && b == U8:
		return t.Integer[1]
	case acc == I32: // an int8 B, or one that was widened when it was packed
		return t.Integer[0]
	}
	return Arithmetic{A: acc, B: acc, Acc: acc, Group: 1}
}

// PortablePanel is the width of a panel of B on the portable level: half a cache line of float32.
const PortablePanel = 8

// Panel returns the columns in a panel of a B that is packed for any M: two
// vectors, and at least a cache line. A wider tile reads several panels.
func (t *Target) Panel() int {
	if t.Level == Portable {
		return PortablePanel
	}
	return max(2*t.VectorBytes, CacheLine) / F32.Size()
}

// Caches holds the sizes, in bytes, of the data caches that one core uses.
type Caches struct {
	L1, L2, L3 int
}

// Machine is all that the tiling model knows of a computer. Tests describe
// machines with tiny caches, so that small matrices reach every block loop.
type Machine struct {
	Target
	Caches
}

// CacheLine is the unit of prefetching and the alignment of workspace, in bytes.
const CacheLine = 64
