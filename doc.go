// Package jitgemm multiplies matrices at native speed without cgo, by
// generating machine code for the shape at hand.
//
// [Gemm] is the BLAS routine, in one call. [NewPlan] makes every decision and
// generates all the code up front, for a shape that is used many times. [Mul]
// and [NewMulPlan] do the same for mixed and low-precision types.
//
// For inference, [MulFused] applies an [Epilogue] as it stores, and [MulPacked]
// multiplies by [Weights] that were packed once. A plan also runs batches: see
// [MulPlan.RunStrided]. Package jitblas has the rest of BLAS, and puts gonum on
// these kernels; package tensor multiplies N-dimensional views.
//
// # Guarantees
//
//   - With beta = 0, C is not read. With alpha = 0 or K = 0, A and B are not
//     read. Otherwise NaN and Inf propagate, also through a zero.
//   - No byte outside an operand is touched, nor is C's padding written.
//   - Bad input gives an error before anything is written.
//   - On one machine the same call gives the same bits, whatever the threads,
//     the alignment or the state of the cache.
//   - Everything is safe for concurrent use. A warm call allocates nothing, but
//     its operands escape to the heap, so allocate them outside a loop.
//
// # Environment
//
// JITGEMM_ISA, JITGEMM_THREADS, JITGEMM_CACHE_BYTES, JITGEMM_VERBOSE and
// JITGEMM_PERFMAP are read on first use: see [Config].
package jitgemm
