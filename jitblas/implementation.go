package jitblas

import (
	"errors"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/blas/cblas64"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/jitgemm/jitgemm"
)

// Implementation satisfies gonum's four BLAS interfaces. The routines that it
// does not declare itself are gonum's.
//
// It hands gonum the calls that are too small to gain, those whose operands
// overlap, and those with bad arguments, which therefore panic as gonum's do.
// While a JITGEMM variable cannot be read, the other calls panic with that error.
type Implementation struct {
	gonum.Implementation
}

// Use makes gonum run on Implementation, for all four element types. That is a
// setting of the whole process, and is not synchronised: call it early in main.
func Use() {
	blas32.Use(Implementation{})
	blas64.Use(Implementation{})
	cblas64.Use(Implementation{})
	cblas128.Use(Implementation{})
}

// rowMajor is the only order that gonum has.
const rowMajor = jitgemm.RowMajor

// refused reports whether a routine turned its arguments down.
func refused(err error) bool {
	if err == nil {
		return false
	}
	if _, ok := errors.AsType[argumentError](err); !ok {
		panic(err)
	}
	return true
}
