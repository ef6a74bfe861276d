package engine

import "github.com/jitgemm/jitgemm/internal/kernel"

// Update computes one triangle of the n×n matrix C = alpha·A·B + beta·C.
func (r *Routine) Update(shape kernel.Triangle, n, k int, alpha complex128, a, b View, beta complex128, c View) {
	for i := range n {
		first, length := i, n-i
		if shape.Has(kernel.Lower) {
			first, length = 0, i+1
		}
		r.Gemm(1, length, k, alpha, a.From(i, 0), b.From(0, first), beta, c.From(i, first))
	}
}
