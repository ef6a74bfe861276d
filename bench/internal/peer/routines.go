package peer

// #include "routines.h"
import "C"

import (
	"fmt"

	"gonum.org/v1/gonum/blas"
)

// Routine is a call of a BLAS routine on dense row-major operands of order N,
// with alpha = 1 and beta = 0. The operand that it writes is C, and those that
// it only reads are A and B.
type Routine struct {
	Type  string // s, d, c or z
	Name  string // without the type, as in "trsm"
	Side  blas.Side
	Uplo  blas.Uplo
	Trans blas.Transpose
	N     int
}

var forms = map[string]C.enum_form{
	"gemm": C.GEMM, "symm": C.SYMM, "hemm": C.SYMM, "syrk": C.SYRK, "herk": C.HERK,
	"syr2k": C.SYR2K, "her2k": C.HER2K, "trmm": C.TRXM, "trsm": C.TRXM,
	"gemv": C.GEMV, "symv": C.SYMV, "hemv": C.SYMV, "ger": C.GER, "geru": C.GER, "gerc": C.GER,
}

// The numbers that CBLAS gives the flags.
var (
	sides      = map[blas.Side]C.int{blas.Left: 141, blas.Right: 142}
	triangles  = map[blas.Uplo]C.int{blas.Upper: 121, blas.Lower: 122}
	transposes = map[blas.Transpose]C.int{blas.NoTrans: 111, blas.Trans: 112, blas.ConjTrans: 113}
)

// Routine returns a loop over the library's CBLAS entry for r.
func (l *Library) Routine(o Operands, r Routine) (Loop, error) {
	form, ok := forms[r.Name]
	if !ok || l.cblas == nil {
		return nil, fmt.Errorf("%s can't be raced on %s%s", l.Name, r.Type, r.Name)
	}
	entry := l.cblas.symbol("cblas_" + r.Type + r.Name)
	if l.cblas.err != nil {
		return nil, fmt.Errorf("%s: %w", l.Name, l.cblas.err)
	}
	call := C.routine_call{
		form: form, _type: C.char(r.Type[0]), n: C.int(r.N),
		side: sides[r.Side], uplo: triangles[r.Uplo], trans: transposes[r.Trans],
	}
	return l.timed(func(reps C.long) { C.routine_loop(entry, call, o.A, o.B, o.C, reps) }), nil
}
