// The timed loops. Each takes the peer's entry as a pointer from dlsym, and the
// prototypes are restated, so that building needs no peer's headers.

#include <stdbool.h>

// A product is row-major and has alpha = 1, beta = 0.
typedef struct {
	bool wide; // float64, not float32
	bool trans_a, trans_b;
	int m, n, k, lda, ldb, ldc;
} product;

// The one-call entries run each of count products reps times.
void cblas_loop(void *sgemm, void *dgemm, const product *p, long count, void *a, void *b, void *c, long reps);
void dnnl_loop(void *sgemm, const product *p, long count, void *a, void *b, void *c, long reps);
void xsmm_loop(void *sdispatch, void *ddispatch, const product *p, long count, void *a, void *b, void *c, long reps);

// The functions that prepare a kernel give NULL if the peer has none for the product.
void *xsmm_kernel(void *dispatch, const product *p);
void xsmm_kernel_loop(void *kernel, void *a, void *b, void *c, long reps);

// These take count dense products, one after another in memory.
void xsmm_batch_loop(void *kernel, const product *p, long count, void *a, void *b, void *c, long reps);
void xsmm_reduce_loop(void *kernel, const product *p, long count, void *a, void *b, void *c, long reps);

void *mkl_jitter(void *create, void *destroy, const product *p);
void mkl_jitter_loop(void *get_kernel, void *jitter, void *a, void *b, void *c, long reps);

typedef struct matmul matmul;
matmul *dnnl_matmul(void *library, const product *p, long count);
void dnnl_matmul_loop(matmul *mm, void *a, void *b, void *c, long reps);

// A layer is a dense product of the types that oneDNN numbers a, b and c. A bias brings a ReLU with it.
typedef struct {
	int m, n, k, a, b, c;
	void *weights, *bias; // read while the matmul is made
} layer;

// dnnl_layer reorders the weights as oneDNN likes them, and names the implementation that it chose.
matmul *dnnl_layer(void *library, layer l, const char **implementation);
void dnnl_layer_loop(matmul *mm, void *a, void *c, long reps);
void dnnl_layer_free(matmul *mm);
