package jitgemm

import (
	"fmt"
	"strings"

	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// typeSet has a bit for each kernel.Type.
type typeSet uint16

const (
	f32, f64, c64, c128 typeSet = 1 << kernel.F32, 1 << kernel.F64, 1 << kernel.C64, 1 << kernel.C128
	bf16, f16           typeSet = 1 << kernel.BF16, 1 << kernel.F16
	s8, u8, s32         typeSet = 1 << kernel.I8, 1 << kernel.U8, 1 << kernel.I32

	// narrowed is what an epilogue, which works in float32, can store.
	narrowed = f32 | bf16 | f16 | s8 | u8
)

func (s typeSet) has(t kernel.Type) bool { return s>>(t&15)&1 != 0 }

func (s typeSet) list() (all []kernel.Type) {
	for t := kernel.F32; t <= kernel.I32; t++ {
		if s.has(t) {
			all = append(all, t)
		}
	}
	return all
}

func (s typeSet) String() string {
	var names []string
	for _, t := range s.list() {
		names = append(names, t.String())
	}
	return strings.Join(names, "|")
}

// use is a way to multiply, which decides the types that C may have.
type use int

const (
	plain use = iota
	fused
)

// supported has every product that the library computes: any of a by any of b gives any of c.
var supported = [...]struct {
	a, b typeSet
	c    [2]typeSet
}{
	{f32, f32 | bf16 | f16 | s8, [...]typeSet{plain: f32, fused: narrowed}},
	{f64, f64, [...]typeSet{plain: f64, fused: 0}},
	{c64, c64, [...]typeSet{plain: c64, fused: 0}},
	{c128, c128, [...]typeSet{plain: c128, fused: 0}},
	{s8 | u8, s8 | u8, [...]typeSet{plain: s32, fused: narrowed | s32}},
	{bf16, bf16, [...]typeSet{plain: f32 | bf16, fused: narrowed}},
	{f16, f16, [...]typeSet{plain: f32 | f16, fused: narrowed}},
}

// check refuses types that the use does not take.
func (t types) check(u use) error {
	for i := range supported {
		if row := &supported[i]; row.a.has(t.a) && row.b.has(t.b) && row.c[u].has(t.c) {
			return nil
		}
	}
	return t.unsupported(u)
}

func (t types) unsupported(u use) error {
	var rows []string
	for _, row := range supported {
		if row.c[u] != 0 {
			rows = append(rows, fmt.Sprintf("%v × %v → %v", row.a, row.b, row.c[u]))
		}
	}
	how := [...]string{plain: "", fused: " with an epilogue or packed weights"}[u]
	return fmt.Errorf("jitgemm: cannot multiply %v × %v → %v%s: the types must be one of %s",
		t.a, t.b, t.c, how, strings.Join(rows, "; "))
}

// Combination is a set of element types that can be multiplied.
type Combination struct {
	A, B, C string // the types' names in Go, such as "uint8" and "BF16"
	Mul     bool   // Mul and NewMulPlan take it
	Fused   bool   // MulFused, NewFusedPlan and MulPacked take it
	Level   Level  // what it runs on
}

// Combinations lists the supported types, and the level that each runs on in
// this process under the options.
func Combinations(options ...Option) ([]Combination, error) {
	settings, err := engine.Resolve(options)
	if err != nil {
		return nil, err
	}
	var all []Combination
	for _, row := range supported {
		for _, a := range row.a.list() {
			for _, b := range row.b.list() {
				for _, c := range (row.c[plain] | row.c[fused]).list() {
					all = append(all, Combination{
						A: a.String(), B: b.String(), C: c.String(),
						Mul: row.c[plain].has(c), Fused: row.c[fused].has(c), Level: settings.Machine.Level,
					})
				}
			}
		}
	}
	return all, nil
}
