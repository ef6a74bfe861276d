#include <stddef.h>

#include "loops.h"

enum { ROW_MAJOR = 101, NO_TRANS = 111, TRANS = 112, MKL_JIT_SUCCESS = 0, MKL_NO_JIT = 1 };

typedef void sgemm_fn(int, int, int, int, int, int, float, void *, int, void *, int, float, void *, int);
typedef void dgemm_fn(int, int, int, int, int, int, double, void *, int, void *, int, double, void *, int);
typedef int sjit_fn(void **, int, int, int, int, int, int, float, int, int, float, int);
typedef int djit_fn(void **, int, int, int, int, int, int, double, int, int, double, int);
typedef void jit_kernel(void *, void *, void *, void *);

static int transpose(bool trans) { return trans ? TRANS : NO_TRANS; }

void cblas_loop(void *sgemm, void *dgemm, const product *p, long count, void *a, void *b, void *c, long reps) {
	for (; count > 0; count--, p++) {
		int ta = transpose(p->trans_a), tb = transpose(p->trans_b);
		for (long i = 0; i < reps; i++) {
			if (p->wide)
				((dgemm_fn *)dgemm)(ROW_MAJOR, ta, tb, p->m, p->n, p->k, 1, a, p->lda, b, p->ldb, 0, c, p->ldc);
			else
				((sgemm_fn *)sgemm)(ROW_MAJOR, ta, tb, p->m, p->n, p->k, 1, a, p->lda, b, p->ldb, 0, c, p->ldc);
		}
	}
}

void *mkl_jitter(void *create, void *destroy, const product *p) {
	void *jitter = NULL;
	int ta = transpose(p->trans_a), tb = transpose(p->trans_b);
	int status = p->wide
		? ((djit_fn *)create)(&jitter, ROW_MAJOR, ta, tb, p->m, p->n, p->k, 1, p->lda, p->ldb, 0, p->ldc)
		: ((sjit_fn *)create)(&jitter, ROW_MAJOR, ta, tb, p->m, p->n, p->k, 1, p->lda, p->ldb, 0, p->ldc);
	// Such a jitter only forwards to the ordinary entry, which races anyway.
	if (status == MKL_NO_JIT)
		((int (*)(void *))destroy)(jitter);
	return status == MKL_JIT_SUCCESS ? jitter : NULL;
}

void mkl_jitter_loop(void *get_kernel, void *jitter, void *a, void *b, void *c, long reps) {
	jit_kernel *kernel = ((jit_kernel *(*)(void *))get_kernel)(jitter);
	for (long i = 0; i < reps; i++)
		kernel(jitter, a, b, c);
}
