package arm64

import (
	"fmt"
	"math"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// form is some operations, and the assembly that they must give.
type form struct {
	want string
	emit func(kernel.Emitter)
}

type forms []form

func (f *forms) add(emit func(kernel.Emitter), format string, args ...any) {
	*f = append(*f, form{fmt.Sprintf(format, args...), emit})
}

// at is an address off the last register, which is x24.
func at(disp int) kernel.Mem { return kernel.Mem{Base: 21, Disp: disp} }

func loadWhole(e kernel.Emitter, v kernel.Vec, m kernel.Mem) { e.Load(v, kernel.F32, m, kernel.F32, 4) }
func storeWhole(e kernel.Emitter, v kernel.Vec, m kernel.Mem) {
	e.Store(v, kernel.F32, m, kernel.F32, 4)
}

func scalarForms() (f forms) {
	for r, x := range strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 19 20 21 22 23 24") {
		r := kernel.Reg(r)
		f.add(func(e kernel.Emitter) { e.Multiply(r, 0, 21) }, "mul x%s, x0, x24", x)
		f.add(func(e kernel.Emitter) { e.Multiply(0, r, r) }, "mul x0, x%s, x%[1]s", x)
	}
	for v, want := range map[int64]string{
		0:                     "movz x24, 0",
		-1:                    "movn x24, 0",
		0xffff:                "movz x24, 0xffff",
		-0x10000:              "movn x24, 0xffff",
		1 << 32:               "movz x24, 1, lsl 32",
		math.MinInt32:         "movn x24, 0xffff; movk x24, 0x8000, lsl 16",
		math.MinInt64:         "movn x24, 0xffff; movk x24, 0, lsl 16; movk x24, 0, lsl 32; movk x24, 0x8000, lsl 48",
		0x7fff_0000_8001_0002: "movz x24, 2; movk x24, 0x8001, lsl 16; movk x24, 0x7fff, lsl 48",
	} {
		f.add(func(e kernel.Emitter) { e.Set(21, v) }, "%s", want)
	}
	f.add(func(e kernel.Emitter) { e.Scale(21, 0, -3) }, "movn x17, 2; mul x24, x0, x17")

	// OP stands for the addition or subtraction.
	for v, want := range map[int]string{
		1:             "OP x24, x24, 1",
		4095:          "OP x24, x24, 4095",
		4096:          "OP x24, x24, 1, lsl 12",
		4097:          "OP x24, x24, 1, lsl 12; OP x24, x24, 1",
		0xff0000:      "OP x24, x24, 0xff0, lsl 12",
		1<<24 - 1:     "OP x24, x24, 4095, lsl 12; OP x24, x24, 4095",
		1 << 24:       "movz x17, 0x100, lsl 16; OP x24, x24, x17",
		math.MaxInt32: "movz x17, 0xffff; movk x17, 0x7fff, lsl 16; OP x24, x24, x17",
	} {
		for op, v := range map[string]int{"add": v, "sub": -v} {
			f.add(func(e kernel.Emitter) { e.Address(21, at(v)) }, "%s", strings.ReplaceAll(want, "OP", op))
			f.add(func(e kernel.Emitter) { e.AddJump(21, v, kernel.Negative, here(e)) },
				"1: %s; b.mi 1b", strings.ReplaceAll(want, "OP", op+"s"))
		}
	}
	f.add(func(e kernel.Emitter) { e.Address(21, at(0)) }, "")
	f.add(func(e kernel.Emitter) { e.Address(0, at(0)) }, "mov x0, x24")
	f.add(func(e kernel.Emitter) { e.Address(0, at(4097)) }, "add x0, x24, 1, lsl 12; add x0, x0, 1")
	f.add(func(e kernel.Emitter) { e.Address(0, at(math.MinInt32)) }, "movz x17, 0x8000, lsl 16; sub x0, x24, x17")
	for shift := range 4 {
		m := kernel.Mem{Base: 0, Index: 21, Scale: 1 << shift, Disp: -8}
		f.add(func(e kernel.Emitter) { e.Address(21, m) }, "add x24, x0, x24, lsl %d; sub x24, x24, 8", shift)
	}
	f.add(func(e kernel.Emitter) { e.Address(1, kernel.Mem{Base: 21, Scale: 1}) }, "add x1, x24, x0")
	return f
}

func here(e kernel.Emitter) kernel.Label {
	l := e.NewLabel()
	e.Bind(l, false)
	return l
}

func jumpForms() (f forms) {
	f.add(func(e kernel.Emitter) { e.AddJump(1, 0, kernel.NotNegative, here(e)) }, "1: adds x1, x1, xzr; b.pl 1b")
	f.add(func(e kernel.Emitter) {
		l := e.NewLabel()
		e.JumpLess(0, 21, l)
		e.Set(0, 1)
		e.Bind(l, true)
		e.JumpLess(21, 0, l)
	}, "cmp x0, x24; b.lt 1f; movz x0, 1; nop; 1: cmp x24, x0; b.lt 1b")
	return f
}

// offsetForms tries each kind of access at the ends of both ranges of offsets, and past them.
func offsetForms() (f forms) {
	add := func(name string, size int, emit func(kernel.Emitter, kernel.Mem)) {
		for _, disp := range []int{-256, -1, 0, 1, size, 255, 256, 4095 * size} {
			f.add(func(e kernel.Emitter) { emit(e, at(disp)) }, "%s, [x24, %d]", name, disp)
		}
		for disp, sum := range map[int]string{-257: "sub x16, x24, 257", 4096 * size: fmt.Sprint("add x16, x24, ", 4096*size)} {
			f.add(func(e kernel.Emitter) { emit(e, at(disp)) }, "%s; %s, [x16]", sum, name)
		}
		if size > 1 {
			f.add(func(e kernel.Emitter) { emit(e, at(257)) }, "add x16, x24, 257; %s, [x16]", name)
		}
		f.add(func(e kernel.Emitter) { emit(e, kernel.Mem{}) }, "%s, [x0]", name)
		f.add(func(e kernel.Emitter) { emit(e, kernel.Mem{Index: 21, Scale: 8}) }, "add x16, x0, x24, lsl 3; %s, [x16]", name)
	}
	for _, v := range []kernel.Vec{0, 31} {
		for i, letter := range "bhsdq" {
			n := 1 << i
			add(fmt.Sprintf("ldr %c%d", letter, v), n, func(e kernel.Emitter, m kernel.Mem) { e.Load(v, kernel.U8, m, kernel.U8, n) })
			add(fmt.Sprintf("str %c%d", letter, v), n, func(e kernel.Emitter, m kernel.Mem) { e.Store(v, kernel.U8, m, kernel.U8, n) })
		}
	}
	add("ldr q31", 16, func(e kernel.Emitter, m kernel.Mem) { e.Broadcast(31, m, 16) })
	add("ldr x23", 8, func(e kernel.Emitter, m kernel.Mem) { e.LoadWord(20, m) })
	add("prfm pldl1keep", 8, kernel.Emitter.Prefetch)
	// llvm-mc turns LDR into LDUR where it must, but not PRFM into PRFUM.
	for i := range f {
		for _, disp := range []string{"-256]", "-1]", " 1]", "255]"} {
			if strings.HasSuffix(f[i].want, disp) {
				f[i].want = strings.Replace(f[i].want, "prfm", "prfum", 1)
			}
		}
	}
	f.add(func(e kernel.Emitter) { e.Broadcast(31, kernel.Mem{}, 4) }, "ld1r {v31.4s}, [x0]")
	f.add(func(e kernel.Emitter) { e.Broadcast(0, at(0), 8) }, "ld1r {v0.2d}, [x24]")
	f.add(func(e kernel.Emitter) { e.Broadcast(0, at(4), 4) }, "add x16, x24, 4; ld1r {v0.4s}, [x16]")
	return f
}

func pieceForms() (f forms) {
	for n, pieces := range map[int]string{
		3: "h b2", 5: "s b4", 6: "s h2", 7: "s h2 b6", 9: "d b8", 10: "d h4", 11: "d h4 b10",
		12: "d s2", 13: "d s2 b12", 14: "d s2 h6", 15: "d s2 h6 b14",
	} {
		want := "OPr " + pieces[:1] + "31, [x24]"
		for piece := range strings.FieldsSeq(pieces[1:]) {
			size := 1 << strings.IndexByte("bhs", piece[0])
			want += fmt.Sprintf("; add x16, x24, %d*%s; OP1 {v31.%c}[%[2]s], [x16]", size, piece[1:], piece[0])
		}
		f.add(func(e kernel.Emitter) { e.Load(31, kernel.I8, at(0), kernel.I8, n) }, "%s", strings.ReplaceAll(want, "OP", "ld"))
		f.add(func(e kernel.Emitter) { e.Store(31, kernel.I8, at(0), kernel.I8, n) }, "%s", strings.ReplaceAll(want, "OP", "st"))
	}
	for _, c := range []struct {
		lane, mem           kernel.Type
		size, widen, narrow string
	}{
		{kernel.I16, kernel.I8, "d", "sxtl V.8h, V.8b", "xtn V.8b, V.8h"},
		{kernel.I16, kernel.U8, "d", "uxtl V.8h, V.8b", "xtn V.8b, V.8h"},
		{kernel.I32, kernel.I8, "s", "sxtl V.8h, V.8b; sxtl V.4s, V.4h", "xtn V.4h, V.4s; xtn V.8b, V.8h"},
		{kernel.I32, kernel.U8, "s", "uxtl V.8h, V.8b; uxtl V.4s, V.4h", "xtn V.4h, V.4s; xtn V.8b, V.8h"},
		{kernel.I32, kernel.I16, "d", "sxtl V.4s, V.4h", "xtn V.4h, V.4s"},
		{kernel.I32, kernel.U16, "d", "uxtl V.4s, V.4h", "xtn V.4h, V.4s"},
		{kernel.F32, kernel.F16, "d", "fcvtl V.4s, V.4h", "fcvtn V.4h, V.4s"},
	} {
		for _, v := range []kernel.Vec{0, 31} {
			n, name := 16/c.lane.Size(), strings.NewReplacer("V", fmt.Sprint("v", v))
			f.add(func(e kernel.Emitter) { e.Load(v, c.lane, at(0), c.mem, n) }, "ldr %s%d, [x24]; %s", c.size, v, name.Replace(c.widen))
			f.add(func(e kernel.Emitter) { e.Store(v, c.lane, at(0), c.mem, n) }, "%s; str %s%d, [x24]", name.Replace(c.narrow), c.size, v)
		}
	}
	return f
}

func pairForms() (f forms) {
	for op, move := range map[string]func(kernel.Emitter, kernel.Vec, kernel.Mem){"ld": loadWhole, "st": storeWhole} {
		add := func(first kernel.Mem, between func(kernel.Emitter), second kernel.Mem, want string) {
			f.add(func(e kernel.Emitter) {
				move(e, 0, first)
				between(e)
				move(e, 31, second)
			}, "%s", strings.ReplaceAll(want, "OP", op))
		}
		nothing := func(kernel.Emitter) {}
		label := func(e kernel.Emitter) { here(e) }
		add(at(0), nothing, at(16), "OPp q0, q31, [x24]")
		add(at(-256), nothing, at(-240), "OPp q0, q31, [x24, -256]")
		add(at(1024), nothing, at(1008), "OPp q31, q0, [x24, 1008]")
		add(at(1024), nothing, at(1040), "OPr q0, [x24, 1024]; OPr q31, [x24, 1040]")
		add(at(4), nothing, at(20), "OPr q0, [x24, 4]; OPr q31, [x24, 20]")
		add(at(0), nothing, at(32), "OPr q0, [x24]; OPr q31, [x24, 32]")
		add(at(0), nothing, kernel.Mem{Disp: 16}, "OPr q0, [x24]; OPr q31, [x0, 16]")
		add(at(0), label, at(16), "OPr q0, [x24]; OPr q31, [x24, 16]")
		add(at(0), func(e kernel.Emitter) { e.Note("next") }, at(16), "OPr q0, [x24]; OPr q31, [x24, 16]")
		add(at(0), func(e kernel.Emitter) { e.Set(21, 0) }, at(16), "OPr q0, [x24]; movz x24, 0; OPr q31, [x24, 16]")

		// An address in scratch serves again, until it may be stale.
		add(at(300), nothing, at(316), "add x16, x24, 300; OPp q0, q31, [x16]")
		m := kernel.Mem{Base: 1, Index: 2, Scale: 1}
		const first, again = "add x16, x1, x2; OPr q0, [x16]; ", "add x16, x1, x2; add x16, x16, 16; OPr q31, [x16]"
		add(m, label, m.Add(16), first+again)
		add(m, func(e kernel.Emitter) { e.Set(0, 0) }, m.Add(16), first+"movz x0, 0; OPr q31, [x16, 16]")
		add(m, func(e kernel.Emitter) { e.Set(1, 0) }, m.Add(16), first+"movz x1, 0; "+again)
		add(m, func(e kernel.Emitter) { e.LoadWord(2, m) }, m.Add(16), first+"ldr x2, [x16]; "+again)
		add(m, nothing, kernel.Mem{Base: 1, Index: 2, Scale: 2}, first+"add x16, x1, x2, lsl 1; OPr q31, [x16]")

		f.add(func(e kernel.Emitter) {
			for v := range kernel.Vec(5) {
				move(e, v, at(16*int(v)))
			}
		}, "%sp q0, q1, [x24]; %[1]sp q2, q3, [x24, 32]; %[1]sr q4, [x24, 64]", op)
	}
	f.add(func(e kernel.Emitter) { loadWhole(e, 1, at(0)); loadWhole(e, 1, at(16)) }, "ldr q1, [x24]; ldr q1, [x24, 16]")
	f.add(func(e kernel.Emitter) { storeWhole(e, 1, at(0)); storeWhole(e, 1, at(16)) }, "stp q1, q1, [x24]")
	f.add(func(e kernel.Emitter) { loadWhole(e, 1, at(0)); storeWhole(e, 2, at(16)) }, "ldr q1, [x24]; str q2, [x24, 16]")
	return f
}

func constantForms() (f forms) {
	for x, want := range map[uint64]string{
		0:                  "movi v31.2d, 0",
		0xff00ffff000000ff: "movi v31.2d, 0xff00ffff000000ff",
		0x8181818181818181: "movi v31.16b, 0x81",
		0x0000007f0000007f: "movi v31.4s, 0x7f",
		0x0000010000000100: "movi v31.4s, 1, lsl 8",
		0x8000000080000000: "movi v31.4s, 0x80, lsl 24",
		0x7fffffff7fffffff: "mvni v31.4s, 0x80, lsl 24",
		0xff01ffffff01ffff: "mvni v31.4s, 0xfe, lsl 16",
	} {
		f.add(func(e kernel.Emitter) { e.Constant(31, x, x) }, "%s", want)
	}
	return f
}

func vectorForms() (f forms) {
	for _, r := range [][3]kernel.Vec{{31, 0, 0}, {0, 31, 0}, {0, 0, 31}, {1, 2, 15}} {
		d, x, y := r[0], r[1], r[2]
		registers := strings.NewReplacer("D", fmt.Sprint("v", d), "X", fmt.Sprint("v", x), "Y", fmt.Sprint("v", y))
		add := func(emit func(kernel.Emitter), want string) { f.add(emit, "%s", registers.Replace(want)) }

		for _, c := range []struct {
			t                  kernel.Type
			start, whole, lane string
			lanes              uint8
		}{
			{kernel.F32, "fmla D.4s, X.4s, Y.", "4s", "s", 4},
			{kernel.F64, "fmla D.2d, X.2d, Y.", "2d", "d", 2},
			{kernel.I16, "smlal D.4s, X.4h, Y.", "4h", "h", 8},
			{kernel.I8, "sdot D.4s, X.16b, Y.", "16b", "4b", 4},
			{kernel.U8, "udot D.4s, X.16b, Y.", "16b", "4b", 4},
		} {
			add(func(e kernel.Emitter) { e.MulAdd(d, x, c.t, kernel.Factor{Vec: y}, c.t, 0) }, c.start+c.whole)
			if c.t == kernel.I16 && y >= 16 {
				continue
			}
			for lane := range c.lanes {
				factor := kernel.Factor{Place: kernel.InLane, Vec: y, Lane: lane}
				add(func(e kernel.Emitter) { e.MulAdd(d, x, c.t, factor, c.t, 0) }, fmt.Sprintf("%s%s[%d]", c.start, c.lane, lane))
			}
		}

		type names map[kernel.Op]string
		floats := names{kernel.Add: "fadd", kernel.Sub: "fsub", kernel.Mul: "fmul", kernel.Div: "fdiv", kernel.Min: "fmin", kernel.Max: "fmax"}
		unzips := names{kernel.UnzipEven: "uzp1", kernel.UnzipOdd: "uzp2"}
		for _, c := range []struct {
			t     kernel.Type
			lanes string
			names names
		}{
			{kernel.F32, "4s", floats},
			{kernel.F64, "2d", floats},
			{kernel.I32, "4s", names{kernel.Add: "add", kernel.Sub: "sub", kernel.Mul: "mul"}},
			{kernel.F64, "16b", names{kernel.And: "and", kernel.AndNot: "bic", kernel.Or: "orr", kernel.Xor: "eor"}},
			{kernel.I32, "4s", unzips},
			{kernel.C64, "2d", unzips},
		} {
			for op, name := range c.names {
				add(func(e kernel.Emitter) { e.Binary(op, c.t, d, x, y) }, fmt.Sprintf("%s D.%s, X.%[2]s, Y.%[2]s", name, c.lanes))
			}
		}

		unary := func(op kernel.UnaryOp, n int, want string) {
			add(func(e kernel.Emitter) { e.Unary(op, d, x, n) }, want)
		}
		unary(kernel.IntToFloat, 0, "scvtf D.4s, X.4s")
		unary(kernel.FloatToInt, 0, "fcvtns D.4s, X.4s")
		unary(kernel.SwapPairs, 4, "rev64 D.4s, X.4s")
		unary(kernel.SwapPairs, 8, "ext D.16b, X.16b, X.16b, 8")
		for _, n := range []int{1, 16, 31} {
			unary(kernel.ShiftLeft, n, fmt.Sprint("shl D.4s, X.4s, ", n))
			unary(kernel.ShiftRight, n, fmt.Sprint("ushr D.4s, X.4s, ", n))
			unary(kernel.ShiftRightSigned, n, fmt.Sprint("sshr D.4s, X.4s, ", n))
		}
	}
	return f
}
