package x86_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa/x86"
)

// operands is one choice of the registers and the address that a form may use.
type operands struct {
	width   int
	a, b, c kernel.Vec
	r, s    kernel.Reg
	m       kernel.Mem
}

// form is an operation, and the instructions that it should give wherever it applies.
//
// In want, Va is the whole of vector a, and Xa, Ya and Za are its first 16, 32
// and 64 bytes. R and S are general registers, and E is the low half of R. M is
// the address, and M8 is 8 bytes further on.
type form struct {
	applies scope
	emit    func(e kernel.Emitter, o operands)
	want    string
}

type scope func(level kernel.Level, o operands) bool

var generalNames = [...]string{"rdi", "rsi", "rdx", "rcx", "r8", "rax", "rbx", "r9", "r10", "r11", "r14", "r15", "r13", "r12"}

// offsets are at the limits of 8-bit displacements, plain and scaled by each
// size that EVEX knows, and of 32-bit ones, with room for a vector's pieces.
var offsets = [...]int{
	0, 1, 2, 4, 8, 16, 32, 64, 127, 128, -128, -129, 508, 512, -512, 1016, 1024, 2032, 2048, 4064, 4096,
	8128, 8192, -8192, -8256, math.MaxInt32 - 32, math.MinInt32,
}

// choices sweeps every offset, general register and scale, and the vector
// registers on both sides of each bit that a prefix holds.
func choices(level kernel.Level, width int) []operands {
	vectors := [][3]kernel.Vec{{0, 7, 8}, {8, 15, 0}, {15, 0, 7}, {7, 8, 15}}
	if level != kernel.AVX2 {
		vectors = append(vectors, [][3]kernel.Vec{{16, 0, 15}, {0, 31, 8}, {7, 15, 24}, {31, 23, 16}, {24, 16, 31}}...)
	}
	var all []operands
	for i := range 2 * len(offsets) {
		reg := func(n int) kernel.Reg { return kernel.Reg(n % len(generalNames)) }
		v := vectors[(i+i/len(offsets))%len(vectors)]
		m := kernel.Mem{Base: reg(i), Index: reg(3*i + 1), Scale: [...]uint8{0, 1, 2, 4, 8}[i%5], Disp: offsets[i%len(offsets)]}
		all = append(all, operands{width, v[0], v[1], v[2], reg(i + 5), reg(i + 8), m})
	}
	return all
}

var placeholder = regexp.MustCompile(`[VXYZ][abc]|[RSE]|M\d*`)

func (o operands) expand(text string) string {
	text = placeholder.ReplaceAllStringFunc(text, func(p string) string {
		switch p[0] {
		case 'R':
			return "%" + generalNames[o.r]
		case 'S':
			return "%" + generalNames[o.s]
		case 'E':
			if name := generalNames[o.r]; name[1] > '9' {
				return "%e" + name[1:]
			}
			return "%" + generalNames[o.r] + "d"
		case 'M':
			further, _ := strconv.Atoi("0" + p[1:])
			return address(o.m.Add(further))
		case 'V':
			p = string("XYZ"[o.width/32]) + p[1:]
		}
		return fmt.Sprintf("%%%smm%d", strings.ToLower(p[:1]), [...]kernel.Vec{o.a, o.b, o.c}[p[1]-'a'])
	})
	if strings.Contains(text, "%ymm") || strings.Contains(text, "%zmm") {
		text += "; vzeroupper"
	}
	return text
}

func address(m kernel.Mem) string {
	text := "(%" + generalNames[m.Base]
	if m.Disp != 0 {
		text = strconv.Itoa(m.Disp) + text
	}
	if m.Scale > 0 {
		text += ",%" + generalNames[m.Index]
	}
	if m.Scale > 1 {
		text += fmt.Sprint(",", m.Scale)
	}
	return text + ")"
}

func TestEncodings(t *testing.T) {
	forms := slices.Concat(scalarForms, loadForms, storeForms, broadcastForms, arithmeticForms)
	used := make([]bool, len(forms))
	var listings []listing
	for _, target := range []struct {
		level kernel.Level
		width int
	}{
		{kernel.AVX2, 16}, {kernel.AVX2, 32}, {kernel.AVX512, 64},
		{kernel.AVX512, 16}, {kernel.AVX512, 32}, {kernel.AVX512VNNI, 16}, {kernel.AVX512VNNI, 32}, {kernel.AVX512VNNI, 64},
	} {
		for _, o := range choices(target.level, target.width) {
			for i, f := range forms {
				if f.applies(target.level, o) {
					used[i] = true
					e := x86.New(target.level, target.width)
					f.emit(e, o)
					listings = append(listings, listing{finish(t, e), o.expand(f.want)})
				}
			}
		}
	}
	if i := slices.Index(used, false); i >= 0 {
		t.Errorf("%q applies nowhere", forms[i].want)
	}
	checkListings(t, listings)
}

// A listing does not show which size of displacement was chosen.
func TestDisplacementsAreShortest(t *testing.T) {
	for _, c := range []struct {
		width int
		m     kernel.Mem
		want  string
	}{
		{32, kernel.Mem{}, "c5 fc 10 07"},
		{32, kernel.Mem{Base: 12}, "c4 c1 7c 10 45 00"},
		{32, kernel.Mem{Base: 13}, "c4 c1 7c 10 04 24"},
		{32, kernel.Mem{Disp: -128}, "c5 fc 10 47 80"},
		{32, kernel.Mem{Disp: 128}, "c5 fc 10 87 80 00 00 00"},
		{64, kernel.Mem{Disp: 127 * 64}, "62 f1 7c 48 10 47 7f"},
		{64, kernel.Mem{Disp: 32}, "62 f1 7c 48 10 87 20 00 00 00"},
	} {
		e := x86.New(kernel.AVX512, c.width)
		e.Load(0, kernel.U8, c.m, kernel.U8, c.width)
		const vzeroupperAndRet = " c5 f8 77 c3"
		if got := fmt.Sprintf("% x", finish(t, e).Bytes); got != c.want+vzeroupperAndRet {
			t.Errorf("%d bytes at %+v: got %s, want %s", c.width, c.m, got, c.want+vzeroupperAndRet)
		}
	}
}
