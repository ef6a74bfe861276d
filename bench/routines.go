package main

import (
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"

	"github.com/jitgemm/jitgemm"
)

// A routine is a family of BLAS methods, one for each element type.
type routine struct {
	name  string // without the type
	level int
	types string // those of s, d, c and z that have it
	flags string // those that it takes: s for side, u for uplo, t for trans
	// share is its multiply-adds, as a share of n to the power of its level.
	share float64
}

var routines = []routine{
	{"gemm", 3, "sdcz", "t", 1},
	{"symm", 3, "sdcz", "su", 1},
	{"hemm", 3, "cz", "su", 1},
	{"syrk", 3, "sdcz", "ut", 0.5},
	{"herk", 3, "cz", "ut", 0.5},
	{"syr2k", 3, "sdcz", "ut", 1},
	{"her2k", 3, "cz", "ut", 1},
	{"trmm", 3, "sdcz", "sut", 0.5},
	{"trsm", 3, "sdcz", "sut", 0.5},
	{"gemv", 2, "sdcz", "t", 1},
	{"symv", 2, "sd", "u", 1},
	{"hemv", 2, "cz", "u", 1},
	{"ger", 2, "sd", "", 1},
	{"geru", 2, "cz", "", 1},
	{"gerc", 2, "cz", "", 1},
	{"trmv", 2, "sdcz", "ut", 0.5},
	{"trsv", 2, "sdcz", "ut", 0.5},
	{"syr", 2, "sd", "u", 0.5},
	{"her", 2, "cz", "u", 0.5},
	{"syr2", 2, "sd", "u", 1},
	{"her2", 2, "cz", "u", 1},
	{"dot", 1, "sd", "", 1},
	{"dotu", 1, "cz", "", 1},
	{"dotc", 1, "cz", "", 1},
	{"axpy", 1, "sdcz", "", 1},
	{"scal", 1, "sdcz", "", 0.5},
	{"rot", 1, "sd", "", 3},
	{"swap", 1, "sdcz", "", 1},
	{"copy", 1, "sdcz", "", 1},
	{"nrm2", 1, "sd", "", 1},
	{"asum", 1, "sd", "", 1},
	{"iamax", 1, "sd", "", 1},
}

// routineNames returns the names of the routines of the given levels.
func routineNames(levels ...int) (names []string) {
	for _, r := range routines {
		if slices.Contains(levels, r.level) {
			names = append(names, r.name)
		}
	}
	return names
}

// method returns the name that gonum gives the routine for one type.
func (r routine) method(elem string) string {
	if r.name == "iamax" {
		return "I" + elem + "amax"
	}
	return strings.ToUpper(elem) + r.name
}

// bindMethod returns a function that does the job once on implementation I.
// R is the real type of T. The method is found by name, since its name depends
// on T, and is then called directly.
func bindMethod[I any, T jitgemm.Scalar, R float](j job, v *vectors[T]) func() {
	var impl I
	method, _ := reflect.TypeFor[I]().MethodByName(j.method(j.elem))
	f := method.Func.Interface()
	side, uplo, trans, n, inc, a, b, c := j.side, j.uplo, j.trans, j.n, j.inc, v.a, v.b, v.c
	switch j.name {
	case "gemm":
		f := f.(func(I, blas.Transpose, blas.Transpose, int, int, int, T, []T, int, []T, int, T, []T, int))
		return func() { f(impl, trans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, c, n) }
	case "symm", "hemm":
		f := f.(func(I, blas.Side, blas.Uplo, int, int, T, []T, int, []T, int, T, []T, int))
		return func() { f(impl, side, uplo, n, n, 1, a, n, b, n, 0, c, n) }
	case "syrk":
		f := f.(func(I, blas.Uplo, blas.Transpose, int, int, T, []T, int, T, []T, int))
		return func() { f(impl, uplo, trans, n, n, 1, a, n, 0, c, n) }
	case "herk":
		f := f.(func(I, blas.Uplo, blas.Transpose, int, int, R, []T, int, R, []T, int))
		return func() { f(impl, uplo, trans, n, n, 1, a, n, 0, c, n) }
	case "syr2k":
		f := f.(func(I, blas.Uplo, blas.Transpose, int, int, T, []T, int, []T, int, T, []T, int))
		return func() { f(impl, uplo, trans, n, n, 1, a, n, b, n, 0, c, n) }
	case "her2k":
		f := f.(func(I, blas.Uplo, blas.Transpose, int, int, T, []T, int, []T, int, R, []T, int))
		return func() { f(impl, uplo, trans, n, n, 1, a, n, b, n, 0, c, n) }
	case "trmm", "trsm":
		f := f.(func(I, blas.Side, blas.Uplo, blas.Transpose, blas.Diag, int, int, T, []T, int, []T, int))
		return func() { f(impl, side, uplo, trans, blas.NonUnit, n, n, 1, a, n, c, n) }
	case "gemv":
		f := f.(func(I, blas.Transpose, int, int, T, []T, int, []T, int, T, []T, int))
		return func() { f(impl, trans, n, n, 1, a, n, b, inc, 0, c, inc) }
	case "symv", "hemv":
		f := f.(func(I, blas.Uplo, int, T, []T, int, []T, int, T, []T, int))
		return func() { f(impl, uplo, n, 1, a, n, b, inc, 0, c, inc) }
	case "ger", "geru", "gerc":
		f := f.(func(I, int, int, T, []T, int, []T, int, []T, int))
		return func() { f(impl, n, n, 1, a, inc, b, inc, c, n) }
	case "trmv", "trsv":
		f := f.(func(I, blas.Uplo, blas.Transpose, blas.Diag, int, []T, int, []T, int))
		return func() { f(impl, uplo, trans, blas.NonUnit, n, a, n, c, inc) }
	case "syr", "her":
		f := f.(func(I, blas.Uplo, int, R, []T, int, []T, int))
		return func() { f(impl, uplo, n, 1, a, inc, c, n) }
	case "syr2", "her2":
		f := f.(func(I, blas.Uplo, int, T, []T, int, []T, int, []T, int))
		return func() { f(impl, uplo, n, 1, a, inc, b, inc, c, n) }
	case "dot", "dotu", "dotc":
		f := f.(func(I, int, []T, int, []T, int) T)
		return func() { c[0] = f(impl, n, a, inc, b, inc) }
	case "axpy":
		f := f.(func(I, int, T, []T, int, []T, int))
		return func() { f(impl, n, 2, a, inc, c, inc) }
	case "scal":
		f := f.(func(I, int, T, []T, int))
		return func() { f(impl, n, -1, c, inc) }
	case "rot": // by a quarter turn, which is exact
		f := f.(func(I, int, []T, int, []T, int, T, T))
		return func() { f(impl, n, c, inc, c[n*inc:], inc, 0, 1) }
	case "swap":
		f := f.(func(I, int, []T, int, []T, int))
		return func() { f(impl, n, c, inc, c[n*inc:], inc) }
	case "copy":
		f := f.(func(I, int, []T, int, []T, int))
		return func() { f(impl, n, a, inc, c, inc) }
	case "nrm2", "asum":
		f := f.(func(I, int, []T, int) T)
		return func() { c[0] = f(impl, n, a, inc) }
	default:
		f := f.(func(I, int, []T, int) int)
		return func() { c[0] = a[f(impl, n, a, inc)*inc] }
	}
}
