package main

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// physicalMemory returns the machine's memory, or the container's share of it.
func physicalMemory() byteCount {
	have := byteCount(math.MaxInt)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		have = min(have, byteCount(info.Totalram)*byteCount(info.Unit))
	}
	var limit uint64
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // absent, or "max", if there is none
	if _, err := fmt.Sscan(string(text), &limit); err == nil {
		have = min(have, byteCount(limit))
	}
	return have
}
