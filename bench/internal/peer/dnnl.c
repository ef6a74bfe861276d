// Statuses of the timed calls are not read: a failure shows when the result is checked.

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#include "loops.h"

enum { ENGINE_CPU = 1, STREAM_IN_ORDER = 1, F32 = 3, ARG_SRC = 1, ARG_DST = 17, ARG_WEIGHTS = 33, OPERANDS = 3 };
enum { ARG_BIAS = 41, ANY_LAYOUT = 1, ROW_MAJOR = 3, RELU = 0x20, QUERY_IMPLEMENTATION = 8, QUERY_WEIGHTS = 131 };

typedef int sgemm_fn(char, char, int64_t, int64_t, int64_t, float, void *, int64_t, void *, int64_t, float, void *,
                     int64_t);

void dnnl_loop(void *sgemm, const product *p, long count, void *a, void *b, void *c, long reps) {
	for (; count > 0; count--, p++) {
		char ta = p->trans_a ? 'T' : 'N', tb = p->trans_b ? 'T' : 'N';
		for (long i = 0; i < reps; i++)
			((sgemm_fn *)sgemm)(ta, tb, p->m, p->n, p->k, 1, a, p->lda, b, p->ldb, 0, c, p->ldc);
	}
}

// The library's small objects live as long as the process.
struct matmul {
	void *library, *primitive, *stream;
	int count;
	struct argument {
		int role;
		void *memory;
	} args[OPERANDS + 1]; // the last is for a bias
};

// ENTRY is the library's function with the given name and parameter types. It returns 0 for success.
#define ENTRY(name, ...) ((int (*)(__VA_ARGS__))dlsym(library, "dnnl_" #name))

static int describe(void *library, void **desc, long count, int rows, int cols, int ld, bool trans) {
	int64_t dims[13] = {count, rows, cols}, strides[13] = {ld * (trans ? cols : rows), trans ? 1 : ld, trans ? ld : 1};
	int skip = count == 1; // a single product has no batch dimension
	return ENTRY(memory_desc_create_with_strides, void **, int, int64_t *, int, int64_t *)(
	    desc, 3 - skip, dims + skip, F32, strides + skip);
}

static int start(matmul *mm, void **engine) {
	void *library = mm->library;
	return ENTRY(engine_create, void **, int, size_t)(engine, ENGINE_CPU, 0) ||
	       ENTRY(stream_create, void **, void *, unsigned)(&mm->stream, *engine, STREAM_IN_ORDER);
}

static matmul *keep(matmul mm) {
	matmul *kept = malloc(sizeof mm);
	if (kept)
		*kept = mm;
	return kept;
}

static void repeat(matmul *mm, long reps) {
	void *library = mm->library;
	int (*execute)(void *, void *, int, void *) = ENTRY(primitive_execute, void *, void *, int, void *);
	for (long i = 0; i < reps; i++)
		execute(mm->primitive, mm->stream, mm->count, mm->args);
	ENTRY(stream_wait, void *)(mm->stream);
}

matmul *dnnl_matmul(void *library, const product *p, long count) {
	matmul mm = {.library = library, .count = OPERANDS, .args = {{ARG_SRC}, {ARG_WEIGHTS}, {ARG_DST}}};
	void *engine, *desc[OPERANDS], *plan;
	if (start(&mm, &engine) ||
	    describe(library, &desc[0], count, p->m, p->k, p->lda, p->trans_a) ||
	    describe(library, &desc[1], count, p->k, p->n, p->ldb, p->trans_b) ||
	    describe(library, &desc[2], count, p->m, p->n, p->ldc, false) ||
	    ENTRY(matmul_primitive_desc_create, void **, void *, void *, void *, void *, void *, void *)(
	        &plan, engine, desc[0], desc[1], NULL, desc[2], NULL) ||
	    ENTRY(primitive_create, void **, void *)(&mm.primitive, plan))
		return NULL;
	for (int i = 0; i < OPERANDS; i++)
		if (ENTRY(memory_create, void **, void *, void *, void *)(&mm.args[i].memory, desc[i], engine, NULL))
			return NULL;
	return keep(mm);
}

void dnnl_matmul_loop(matmul *mm, void *a, void *b, void *c, long reps) {
	void *library = mm->library, *data[OPERANDS] = {a, b, c};
	for (int i = 0; i < OPERANDS; i++)
		ENTRY(memory_set_data_handle, void *, void *)(mm->args[i].memory, data[i]);
	repeat(mm, reps);
}

static int tagged(void *library, void **desc, int rows, int cols, int type, int layout) {
	int64_t dims[12] = {rows, cols};
	return ENTRY(memory_desc_create_with_tag, void **, int, int64_t *, int, int)(desc, 2, dims, type, layout);
}

// own makes a memory of the library's, laid out as to says, from data that is laid out as from says.
static int own(const matmul *mm, void *engine, void **memory, void *to, void *from, void *data) {
	void *library = mm->library, *plan, *allocate = (void *)-1;
	matmul copy = {.library = library, .stream = mm->stream, .count = 2, .args = {{ARG_SRC}, {ARG_DST}}};
	if (ENTRY(memory_create, void **, void *, void *, void *)(&copy.args[0].memory, from, engine, data) ||
	    ENTRY(memory_create, void **, void *, void *, void *)(&copy.args[1].memory, to, engine, allocate) ||
	    ENTRY(reorder_primitive_desc_create, void **, void *, void *, void *, void *, void *)(
	        &plan, from, engine, to, engine, NULL) ||
	    ENTRY(primitive_create, void **, void *)(&copy.primitive, plan))
		return 1;
	repeat(&copy, 1);
	*memory = copy.args[1].memory;
	return 0;
}

static int with_relu(void *library, void **attr) {
	void *ops;
	return ENTRY(primitive_attr_create, void **)(attr) || ENTRY(post_ops_create, void **)(&ops) ||
	       ENTRY(post_ops_append_eltwise, void *, int, float, float)(ops, RELU, 0, 0) ||
	       ENTRY(primitive_attr_set_post_ops, void *, void *)(*attr, ops);
}

matmul *dnnl_layer(void *library, layer l, const char **implementation) {
	matmul mm = {.library = library, .count = OPERANDS + !!l.bias, .args = {{ARG_SRC}, {ARG_WEIGHTS}, {ARG_DST}, {ARG_BIAS}}};
	void *engine, *a, *any, *b, *c, *bias = NULL, *attr = NULL, *plan;
	if (start(&mm, &engine) ||
	    tagged(library, &a, l.m, l.k, l.a, ROW_MAJOR) || tagged(library, &c, l.m, l.n, l.c, ROW_MAJOR) ||
	    tagged(library, &b, l.k, l.n, l.b, ROW_MAJOR) || tagged(library, &any, l.k, l.n, l.b, ANY_LAYOUT) ||
	    (l.bias && (tagged(library, &bias, 1, l.n, F32, ROW_MAJOR) || with_relu(library, &attr))) ||
	    ENTRY(matmul_primitive_desc_create, void **, void *, void *, void *, void *, void *, void *)(
	        &plan, engine, a, any, bias, c, attr) ||
	    ENTRY(primitive_create, void **, void *)(&mm.primitive, plan) ||
	    ENTRY(primitive_desc_query, void *, int, int, void *)(plan, QUERY_IMPLEMENTATION, 0, implementation))
		return NULL;
	void *packed = ((void *(*)(void *, int, int))dlsym(library, "dnnl_primitive_desc_query_md"))(plan, QUERY_WEIGHTS, 0);
	if (ENTRY(memory_create, void **, void *, void *, void *)(&mm.args[0].memory, a, engine, NULL) ||
	    own(&mm, engine, &mm.args[1].memory, packed, b, l.weights) ||
	    ENTRY(memory_create, void **, void *, void *, void *)(&mm.args[2].memory, c, engine, NULL) ||
	    (l.bias && own(&mm, engine, &mm.args[3].memory, bias, bias, l.bias)))
		return NULL;
	return keep(mm);
}

void dnnl_layer_loop(matmul *mm, void *a, void *c, long reps) {
	void *library = mm->library;
	ENTRY(memory_set_data_handle, void *, void *)(mm->args[0].memory, a);
	ENTRY(memory_set_data_handle, void *, void *)(mm->args[2].memory, c);
	repeat(mm, reps);
}

// Only the weights are large enough to matter.
void dnnl_layer_free(matmul *mm) {
	void *library = mm->library;
	ENTRY(memory_destroy, void *)(mm->args[1].memory);
	free(mm);
}
