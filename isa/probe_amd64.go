package isa

import (
	"encoding/binary"
	"strings"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// The CPUID leaves that x/sys/cpu does not report. Each query traps in a
// virtual machine, so these few are read on first use: a library that reads
// every leaf at import added 0.2 ms to the start of a process under KVM.
const (
	leafIntelCaches = 4
	leafExtended    = 0x8000_0000
	leafBrand       = 0x8000_0002 // and the next two
	leafAMDCaches   = 0x8000_001d // in the format of leafIntelCaches
)

func cpuid(leaf, subleaf uint32) (a, b, c, d uint32)

// hasLeaf reports whether a leaf exists. One that does not may return another's data.
func hasLeaf(leaf uint32) bool {
	highest, _, _, _ := cpuid(leaf&leafExtended, 0)
	return leaf <= highest
}

func modelName() string {
	if !hasLeaf(leafBrand + 2) {
		return ""
	}
	var name []byte
	for i := range uint32(3) {
		a, b, c, d := cpuid(leafBrand+i, 0)
		for _, word := range [...]uint32{a, b, c, d} {
			name = binary.LittleEndian.AppendUint32(name, word)
		}
	}
	return strings.Trim(string(name), " \x00")
}

func cacheSizes() kernel.Caches {
	if sizes := listedCaches(leafIntelCaches); sizes.L1 != 0 {
		return sizes
	}
	return listedCaches(leafAMDCaches)
}

// listedCaches reads a leaf that describes one cache in each subleaf.
func listedCaches(leaf uint32) kernel.Caches {
	const (
		endOfList    = 0
		instructions = 2
		maxCaches    = 8 // in case a hypervisor never ends the list
	)
	if !hasLeaf(leaf) {
		return kernel.Caches{}
	}
	var byLevel [8]int
	for i := range uint32(maxCaches) {
		a, b, c, _ := cpuid(leaf, i)
		kind, level := a&0x1f, a>>5&7
		if kind == endOfList {
			break
		}
		if kind != instructions {
			ways, partitions, line, sets := b>>22+1, b>>12&0x3ff+1, b&0xfff+1, c+1
			byLevel[level] = int(ways * partitions * line * sets)
		}
	}
	return kernel.Caches{L1: byLevel[1], L2: byLevel[2], L3: byLevel[3]}
}
