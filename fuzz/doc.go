// Package fuzz holds the tests that see jitgemm from outside: fuzz targets that
// compare it with package ref, and the contract. Plain go test runs their seeds,
// and -short runs few enough for an emulator. To search for new failures:
//
//	go test ./fuzz -fuzz FuzzProduct
//
// FuzzBLAS does the same for jitblas's generic functions, and FuzzImplementation
// compares every method of its adapter with gonum's own.
//
// The tests run on every ISA level that the host has. JITGEMM_TEST_LEVELS, a list
// such as "portable,neon", names the levels instead, and makes it a failure
// for the host to lack one.
package fuzz
