// LIBXSMM is column-major, so it computes Cᵀ = op(B)ᵀ·op(A)ᵀ: the operands are swapped throughout.

#include <stdlib.h>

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

static size_t bytes(const product *p, int rows, int cols) { return (size_t)rows * cols * (p->wide ? 8 : 4); }

void xsmm_batch_loop(void *kernel, const product *p, long count, void *a, void *b, void *c, long reps) {
	size_t step_a = bytes(p, p->m, p->k), step_b = bytes(p, p->k, p->n), step_c = bytes(p, p->m, p->n);
	for (long i = 0; i < reps; i++)
		for (long j = 0; j < count; j++)
			((kernel_fn *)kernel)((char *)b + j * step_b, (char *)a + j * step_a, (char *)c + j * step_c);
}

void xsmm_reduce_loop(void *kernel, const product *p, long count, void *a, void *b, void *c, long reps) {
	unsigned long long n = count;
	void **as = malloc(2 * n * sizeof *as), **bs = as + n;
	for (long j = 0; as && j < count; j++) {
		as[j] = (char *)a + j * bytes(p, p->m, p->k);
		bs[j] = (char *)b + j * bytes(p, p->k, p->n);
	}
	for (long i = 0; as && i < reps; i++)
		((kernel_fn *)kernel)(bs, as, c, &n);
	free(as);
}
