//go:build darwin || freebsd

package main

import (
	"math"
	"runtime"

	"golang.org/x/sys/unix"
)

// physicalMemory returns the machine's memory.
func physicalMemory() byteCount {
	name := "hw.memsize"
	if runtime.GOOS == "freebsd" {
		name = "hw.physmem"
	}
	n, err := unix.SysctlUint64(name)
	if err != nil {
		return math.MaxInt
	}
	return byteCount(n)
}
