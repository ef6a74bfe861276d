//go:build ((amd64 && (linux || (darwin && !ios) || freebsd || windows)) || (arm64 && windows)) && !jitgemm_nojit

package execmem

// syncInstructions has nothing to do: x86 keeps its instruction cache coherent,
// and on Windows makeExecutable has flushed it.
func syncInstructions(uintptr, int) {}
