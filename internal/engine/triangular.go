package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// Triangular computes B = alpha·A·B, or with Solve B = alpha·A⁻¹·B, for an m×n B.
func (r *Routine) Triangular(shape kernel.Triangle, m, n int, alpha complex128, a, b View) {
	get := func(v View) (x complex128) {
		switch v.Type {
		case kernel.F32:
			x = complex(float64(*(*float32)(v.Data)), 0)
		case kernel.F64:
			x = complex(*(*float64)(v.Data), 0)
		case kernel.C64:
			x = complex128(*(*complex64)(v.Data))
		default:
			x = *(*complex128)(v.Data)
		}
		if v.Conj {
			x = complex(real(x), -imag(x))
		}
		return x
	}
	for step := range m {
		i := step
		if shape.Has(kernel.Lower) != shape.Has(kernel.Solve) {
			i = m - 1 - step
		}
		first, k, d := min(i+1, m-1), m-1-i, complex128(1)
		if shape.Has(kernel.Lower) {
			first, k = 0, i
		}
		if !shape.Has(kernel.Unit) {
			d = get(a.From(i, i))
		}
		if !shape.Has(kernel.Solve) {
			r.Gemm(1, n, k, alpha, a.From(i, first), b.From(first, 0), alpha*d, b.From(i, 0))
			continue
		}
		r.Gemm(1, n, k, -1, a.From(i, first), b.From(first, 0), alpha, b.From(i, 0))
		r.Scale(1, n, 1/d, b.From(i, 0))
	}
}
