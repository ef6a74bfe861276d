#include "routines.h"

enum { ROW_MAJOR = 101, NO_TRANS = 111, NON_UNIT = 131 };

typedef void *P;

// REPEAT calls entry reps times as a function with the given parameters.
#define REPEAT(parameters, ...) \
	for (long i = 0; i < reps; i++) \
		((void (*) parameters)entry)(ROW_MAJOR, __VA_ARGS__); \
	break

// S is the way that a scalar is passed: a real one by value, and a complex one
// by address. R is the real type.
#define LOOP(S, R, one, zero) \
	switch (r.form) { \
	case GEMM: \
		REPEAT((int, int, int, int, int, int, S, P, int, P, int, S, P, int), r.trans, NO_TRANS, n, n, n, one, a, n, b, n, zero, c, n); \
	case SYMM: \
		REPEAT((int, int, int, int, int, S, P, int, P, int, S, P, int), r.side, r.uplo, n, n, one, a, n, b, n, zero, c, n); \
	case SYRK: \
		REPEAT((int, int, int, int, int, S, P, int, S, P, int), r.uplo, r.trans, n, n, one, a, n, zero, c, n); \
	case HERK: \
		REPEAT((int, int, int, int, int, R, P, int, R, P, int), r.uplo, r.trans, n, n, 1, a, n, 0, c, n); \
	case SYR2K: \
		REPEAT((int, int, int, int, int, S, P, int, P, int, S, P, int), r.uplo, r.trans, n, n, one, a, n, b, n, zero, c, n); \
	case HER2K: \
		REPEAT((int, int, int, int, int, S, P, int, P, int, R, P, int), r.uplo, r.trans, n, n, one, a, n, b, n, 0, c, n); \
	case TRXM: \
		REPEAT((int, int, int, int, int, int, int, S, P, int, P, int), r.side, r.uplo, r.trans, NON_UNIT, n, n, one, a, n, c, n); \
	case GEMV: \
		REPEAT((int, int, int, int, S, P, int, P, int, S, P, int), r.trans, n, n, one, a, n, b, 1, zero, c, 1); \
	case SYMV: \
		REPEAT((int, int, int, S, P, int, P, int, S, P, int), r.uplo, n, one, a, n, b, 1, zero, c, 1); \
	case GER: \
		REPEAT((int, int, int, S, P, int, P, int, P, int), n, n, one, a, 1, b, 1, c, n); \
	} \
	break

void routine_loop(void *entry, routine_call r, void *a, void *b, void *c, long reps) {
	float c_one[2] = {1}, c_zero[2] = {0};
	double z_one[2] = {1}, z_zero[2] = {0};
	int n = r.n;
	switch (r.type) {
	case 's': LOOP(float, float, 1, 0);
	case 'd': LOOP(double, double, 1, 0);
	case 'c': LOOP(P, float, c_one, c_zero);
	case 'z': LOOP(P, double, z_one, z_zero);
	}
}
