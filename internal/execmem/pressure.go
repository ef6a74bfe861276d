//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

import (
	"runtime"
	"sync/atomic"
)

// The collector paces itself by the heap, and does not see chunks. Beside a large
// heap, dead ones could use up the process's mappings between two collections.

// fewChunks is how many never call for a collection: 64 MiB, which is twice the
// default cache and a 64th of Linux's usual limit on mappings.
const fewChunks = 1024

var (
	mapped  atomic.Int64 // chunks
	crowded = int64(fewChunks)
)

// countChunk starts a collection if the chunks have doubled since they were
// fewest. Its caller holds mu.
func countChunk() {
	n := mapped.Add(1)
	if crowded = min(crowded, max(2*n, fewChunks)); n >= crowded {
		crowded = 2 * n
		go runtime.GC()
	}
}

func releaseChunk(text []byte) {
	unmap(text)
	mapped.Add(-1)
}
