// Package contract has no code. Its tests hold the public calls to what a server
// needs of them: under load, over a long life, and where the system refuses
// executable memory.
//
// The long versions are
//
//	go test -race -run Stress ./internal/contract -rounds 100
//	go test -v -run Memory ./internal/contract -plans 100000
package contract
