// Package tensor views slices as arrays of up to six dimensions, copies between
// any two layouts and element types, and multiplies as NumPy's matmul does.
//
// A [View] is a value that shares its slice, so deriving one neither copies nor
// allocates. A step that goes wrong gives a view that holds the error. Later
// steps pass it on and whatever uses the view returns it, so a chain needs one check:
//
//	heads := tensor.New(q, tokens, 12, 64).Permute(1, 0, 2)
//	err := tensor.MatMul(heads, keys, scores)
//
// Nothing is written if there is an error. A view that is written must share no
// element with an input, and must not overlap itself: sorted by size, each of its
// strides must exceed the reach of the smaller ones together.
package tensor
