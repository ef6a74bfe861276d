// Package conformance holds the tests that every kernel.Emitter must pass.
//
// Each operation is executed at every generated level that the host can run,
// at every vector width, and compared with plain Go. A new emitter joins the
// tests in the function newEmitter.
//
// Many operations share one kernel, so that the tests stay quick in an emulator.
package conformance
