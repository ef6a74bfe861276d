package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// types is a combination of element types, with the type of each matrix.
type types struct {
	oracle.Types
	fused   oracle.FusedTypes
	a, b, c kernel.Type
}

// elements holds the parts of the names in oracle.All. None starts another.
var elements = map[string]kernel.Type{
	"f32": kernel.F32, "f64": kernel.F64, "c64": kernel.C64, "c128": kernel.C128,
	"bf16": kernel.BF16, "f16": kernel.F16, "s8": kernel.I8, "u8": kernel.U8, "s32": kernel.I32,
}

// typesOf reads the element types out of a combination's name.
func typesOf(combination oracle.Types) types {
	t := types{Types: combination}
	factors, result, _ := strings.Cut(t.Name, "-")
	for name, element := range elements {
		if rest, ok := strings.CutPrefix(factors, name); ok {
			t.a, t.b = element, element
			if rest != "" {
				t.b = elements[rest]
			}
		}
	}
	if t.c = elements[result]; result == "" {
		t.c = kernel.Accumulator(t.a, t.b)
	}
	return t
}

// allTypes lists the combinations that Gemm and Mul take, and then those that need an epilogue.
func allTypes() []types {
	var all []types
	for _, combination := range oracle.All {
		all = append(all, typesOf(combination))
	}
	for _, fused := range oracle.AllFused() {
		t := typesOf(oracle.Types{Name: fused.Name})
		i := slices.IndexFunc(all, t.sameElements)
		if i < 0 {
			i, all = len(all), append(all, t)
		}
		all[i].fused = fused
	}
	return all
}

func (t types) sameElements(u types) bool { return t.a == u.a && t.b == u.b && t.c == u.c }

// plain and fusable report whether the types can do without an epilogue, and with one.
func (t types) plain() bool   { return t.New != nil }
func (t types) fusable() bool { return t.fused.New != nil }

func typeNames() string {
	var all []string
	for _, combination := range oracle.All {
		all = append(all, combination.Name)
	}
	return strings.Join(all, ", ") + ";\nall but f64, c64 and c128 may name the type of C, as in u8s8-u8: f32, bf16, f16, s8 or u8"
}

// shorten turns Go's names of types into the short ones, and drops what joins A's to B's.
var shorten = strings.NewReplacer(
	"complex", "c", "float", "f", "uint", "u", "int", "s", "i8", "s8", "i32", "s32",
	" ", "", "x", "", "×", "", "*", "", ",", "",
)

func parseTypes(text string) (types, error) {
	name, result, named := strings.Cut(shorten.Replace(clean(text)), "-")
	for _, t := range allTypes() {
		factors, _, _ := strings.Cut(t.Name, "-")
		c, known := elements[result]
		if named && (!known || c != t.c) {
			continue
		}
		// One name serves for two factors of the same type, and so do two. Not so
		// for bytes with a C, or u8-s8 would pass for u8s8 and mean something else.
		if factors == name || factors == name+name && !named || factors+factors == name {
			return t, nil
		}
	}
	return types{}, fmt.Errorf("it must be one of %s", typeNames())
}

// class returns what a kernel knows of a scalar, once it is rounded to the type of the sums.
func (t types) class(z complex128) kernel.Class {
	if t.c.Real() == kernel.F32 {
		return kernel.ClassOf(complex64(z))
	}
	return kernel.ClassOf(z)
}
