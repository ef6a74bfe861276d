// Package jitblas is a BLAS on jitgemm's generated kernels, and an adapter that
// makes gonum run on it.
//
// [Use] installs the adapter, [Implementation]. The rest of this comment is about
// the other functions, which are generic over the four element types. Each takes
// a storage order, and then gonum's arguments in gonum's order. For real elements,
// conjugation changes nothing: Hemm is Symm, Gerc is Ger, and ConjTrans is Trans.
//
// A leading dimension is at least 1, and at least the length of a row in
// RowMajor order or of a column in ColMajor. A vector's increment is not 0; if it
// is negative, the vector runs backwards from the end of its span. An operand
// that is written must share no element with another, where a triangular or
// symmetric matrix counts as its whole square. Bad input gives an error, and
// nothing is written.
//
// The triangle that a routine does not use is neither read nor written, nor is a
// unit diagonal read. With beta = 0 the output is not read, and with alpha = 0
// the inputs are not. Threads and the ISA level follow [jitgemm.Configure].
package jitblas
