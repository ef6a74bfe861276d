//go:build !(linux || darwin || freebsd || windows)

package main

// physicalMemory can't ask this system, and returns what a 32-bit one can address.
func physicalMemory() byteCount { return 4 << 30 }
