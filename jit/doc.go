// Package jit is the kernel generator: it turns a spec into a loop nest, and
// hands the nest to an instruction set's emitter. One generator serves every
// level and element type.
//
// Read it from nest.go, which walks the tiles. A tile is computed by outer.go
// or dot.go and then finish.go, or is moved by copy.go.
package jit
