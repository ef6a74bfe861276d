package main

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

// physicalMemory returns the machine's memory.
func physicalMemory() byteCount {
	var status struct { // MEMORYSTATUSEX
		length, _ uint32
		total     uint64
		_         [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return math.MaxInt
	}
	return byteCount(min(status.total, math.MaxInt))
}
