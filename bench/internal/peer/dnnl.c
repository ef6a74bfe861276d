// Statuses of the timed calls are not read: a failure shows when the result is checked.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#include "loops.h"

enum { ENGINE_CPU = 1, STREAM_IN_ORDER = 1, F32 = 3, ARG_SRC = 1, ARG_DST = 17, ARG_WEIGHTS = 33, OPERANDS = 3 };

typedef int sgemm_fn(char, char, int64_t, int64_t, int64_t, float, void *, int64_t, void *, int64_t, float, void *,
                     int64_t);

void dnnl_loop(void *sgemm, const product *p, long count, void *a, void *b, void *c, long reps) {
	for (; count > 0; count--, p++) {
		char ta = p->trans_a ? 'T' : 'N', tb = p->trans_b ? 'T' : 'N';
		for (long i = 0; i < reps; i++)
			((sgemm_fn *)sgemm)(ta, tb, p->m, p->n, p->k, 1, a, p->lda, b, p->ldb, 0, c, p->ldc);
	}
}

// A matmul lives as long as the process.
struct matmul {
	void *library, *primitive, *stream;
	struct {
		int role;
		void *memory;
	} args[OPERANDS];
};

// ENTRY is the library's function with the given name and parameter types. It returns 0 for success.
#define ENTRY(name, ...) ((int (*)(__VA_ARGS__))dlsym(library, "dnnl_" #name))

static int describe(void *library, void **desc, int rows, int cols, int ld, bool trans) {
	int64_t dims[12] = {rows, cols}, strides[12] = {trans ? 1 : ld, trans ? ld : 1};
	return ENTRY(memory_desc_create_with_strides, void **, int, int64_t *, int, int64_t *)(desc, 2, dims, F32, strides);
}

matmul *dnnl_matmul(void *library, const product *p) {
	matmul mm = {.library = library, .args = {{ARG_SRC}, {ARG_WEIGHTS}, {ARG_DST}}};
	void *engine, *desc[OPERANDS], *plan;
	if (ENTRY(engine_create, void **, int, size_t)(&engine, ENGINE_CPU, 0) ||
	    ENTRY(stream_create, void **, void *, unsigned)(&mm.stream, engine, STREAM_IN_ORDER) ||
	    describe(library, &desc[0], p->m, p->k, p->lda, p->trans_a) ||
	    describe(library, &desc[1], p->k, p->n, p->ldb, p->trans_b) ||
	    describe(library, &desc[2], p->m, p->n, p->ldc, false) ||
	    ENTRY(matmul_primitive_desc_create, void **, void *, void *, void *, void *, void *, void *)(
	        &plan, engine, desc[0], desc[1], NULL, desc[2], NULL) ||
	    ENTRY(primitive_create, void **, void *)(&mm.primitive, plan))
		return NULL;
	for (int i = 0; i < OPERANDS; i++)
		if (ENTRY(memory_create, void **, void *, void *, void *)(&mm.args[i].memory, desc[i], engine, NULL))
			return NULL;
	matmul *kept = malloc(sizeof mm);
	if (kept)
		*kept = mm;
	return kept;
}

void dnnl_matmul_loop(matmul *mm, void *a, void *b, void *c, long reps) {
	void *library = mm->library, *data[OPERANDS] = {a, b, c};
	for (int i = 0; i < OPERANDS; i++)
		ENTRY(memory_set_data_handle, void *, void *)(mm->args[i].memory, data[i]);
	int (*execute)(void *, void *, int, void *) = ENTRY(primitive_execute, void *, void *, int, void *);
	for (long i = 0; i < reps; i++)
		execute(mm->primitive, mm->stream, OPERANDS, mm->args);
	ENTRY(stream_wait, void *)(mm->stream);
}
