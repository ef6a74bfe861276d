// LIBXSMM is column-major, so it computes Cᵀ = op(B)ᵀ·op(A)ᵀ: the operands are swapped throughout.

#include <stddef.h>

#include "loops.h"

enum { FLAG_TRANS_A = 1, FLAG_TRANS_B = 2, PREFETCH_NONE = 0 };

typedef void kernel_fn(void *, void *, void *, ...);
typedef void *dispatch_fn(int, int, int, const int *, const int *, const int *, const void *, const void *,
                          const int *, const int *);

void *xsmm_kernel(void *dispatch, const product *p) {
	static const float s[] = {1, 0};
	static const double d[] = {1, 0};
	const void *alpha = p->wide ? (const void *)&d[0] : &s[0];
	const void *beta = p->wide ? (const void *)&d[1] : &s[1];
	int flags = (p->trans_b ? FLAG_TRANS_A : 0) | (p->trans_a ? FLAG_TRANS_B : 0);
	int prefetch = PREFETCH_NONE;
	return ((dispatch_fn *)dispatch)(p->n, p->m, p->k, &p->ldb, &p->lda, &p->ldc, alpha, beta, &flags, &prefetch);
}

void xsmm_kernel_loop(void *kernel, void *a, void *b, void *c, long reps) {
	for (long i = 0; i < reps; i++)
		((kernel_fn *)kernel)(b, a, c);
}

// This is the work of libxsmm_sgemm, without its handing everything over 64³ to another BLAS.
void xsmm_loop(void *sdispatch, void *ddispatch, const product *p, long count, void *a, void *b, void *c, long reps) {
	for (; count > 0; count--, p++) {
		for (long i = 0; i < reps; i++) {
			kernel_fn *kernel = xsmm_kernel(p->wide ? ddispatch : sdispatch, p);
			if (kernel)
				kernel(b, a, c);
		}
	}
}
