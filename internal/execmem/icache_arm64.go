//go:build (linux || (darwin && !ios) || freebsd) && !jitgemm_nojit

package execmem

import "runtime"

// syncInstructions makes new code visible to instruction fetch on every core.
func syncInstructions(start uintptr, size int) {
	// macOS traps a read of CTR_EL0. No Apple core has shorter lines than these.
	dataLine, codeLine := uintptr(64), uintptr(64)
	if runtime.GOOS != "darwin" {
		ctr := cacheType()
		dataLine, codeLine = 4<<(ctr>>16&15), 4<<(ctr&15)
	}
	end := start + uintptr(size)
	cleanData(start&^(dataLine-1), end, dataLine)
	invalidateCode(start&^(codeLine-1), end, codeLine)
}

// cacheType returns CTR_EL0, which holds the length of each cache's shortest line.
func cacheType() uint64

// cleanData writes data lines back to where instruction fetch sees them.
func cleanData(start, end, line uintptr)

// invalidateCode drops lines from the instruction caches of all cores.
func invalidateCode(start, end, line uintptr)
