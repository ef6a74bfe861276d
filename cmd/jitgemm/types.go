package main

import (
	"fmt"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// types is a combination of element types, with the type of each matrix.
type types struct {
	oracle.Types
	a, b, c kernel.Type
}

// elements holds the parts of the names in oracle.All. None starts another.
var elements = map[string]kernel.Type{
	"f32": kernel.F32, "f64": kernel.F64, "c64": kernel.C64, "c128": kernel.C128,
	"bf16": kernel.BF16, "f16": kernel.F16, "s8": kernel.I8, "u8": kernel.U8,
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

func allTypes() []types {
	all := make([]types, len(oracle.All))
	for i, combination := range oracle.All {
		all[i] = typesOf(combination)
	}
	return all
}

func typeNames() string {
	var all []string
	for _, combination := range oracle.All {
		all = append(all, combination.Name)
	}
	return strings.Join(all, ", ")
}

// shorten turns Go's names of types into the short ones, and drops what joins A's to B's.
var shorten = strings.NewReplacer(
	"complex", "c", "float", "f", "uint", "u", "int", "s", "i8", "s8",
	" ", "", "x", "", "×", "", "*", "", ",", "",
)

func parseTypes(text string) (types, error) {
	name := shorten.Replace(clean(text))
	for _, t := range allTypes() {
		// One name serves for two factors of the same type, and so do two.
		if t.Name == name || t.Name == name+name || t.Name+t.Name == name {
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
