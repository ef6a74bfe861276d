package isa

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func modelName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string") // empty on failure
	return name
}

// cacheSizes describes a performance core. The cores of a cluster share one
// L2, the last cache that is reported: a core's part of it serves as its L2,
// and the whole as its L3.
func cacheSizes() kernel.Caches {
	cluster := sysctlInt("hw.perflevel0.l2cachesize")
	return kernel.Caches{
		L1: sysctlInt("hw.perflevel0.l1dcachesize"),
		L2: cluster / max(sysctlInt("hw.perflevel0.cpusperl2"), 1),
		L3: cluster,
	}
}

// sysctlInt reads an integer of either width, and returns 0 on failure.
func sysctlInt(name string) int {
	var word [8]byte
	raw, _ := unix.SysctlRaw(name)
	copy(word[:], raw)
	return int(binary.LittleEndian.Uint64(word[:]))
}
