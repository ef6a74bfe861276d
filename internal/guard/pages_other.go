//go:build !(linux || darwin || freebsd)

package guard

import "testing"

// Faults says whether an access out of bounds really faults on this platform.
const Faults = false

func fenced(_ testing.TB, size int) []byte {
	// The tiniest allocations are not aligned for every type.
	const aligned = 16
	return make([]byte, (size/aligned+1)*aligned)
}

func sparse(tb testing.TB, _ int) []byte {
	tb.Helper()
	tb.Skip("this platform has no sparse mappings")
	return nil
}
