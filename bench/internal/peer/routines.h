// The timed loop over the other BLAS routines.

// Routines whose arguments have the same types share a form.
enum form { GEMM, SYMM, SYRK, HERK, SYR2K, HER2K, TRXM, GEMV, SYMV, GER };

// A routine_call is row-major, with dense operands of order n, alpha = 1 and beta = 0.
typedef struct {
	enum form form;
	char type;             // s, d, c or z
	int side, uplo, trans; // as CBLAS numbers them
	int n;
} routine_call;

// Whatever the routine calls them, a and b are read, and c is written.
void routine_loop(void *entry, routine_call r, void *a, void *b, void *c, long reps);
