package engine

import (
	"fmt"
	"os"
)

// nameForPerf adds a kernel to the file in which Linux perf looks for the names
// of generated code. Its place and format are perf's.
func (s *state) nameForPerf(entry uintptr, size int, name string) {
	err := appendToPerfMap(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), fmt.Sprintf("%x %x jitgemm %s\n", entry, size, name))
	if err != nil && s.Logger != nil {
		s.Logger.Warn("jitgemm: a kernel has no name for perf", "why", err)
	}
}
