package engine

import (
	"errors"
	"fmt"
	"os"
)

// nameForPerf adds a kernel to the file in which Linux perf looks for the names
// of generated code. Its place and format are perf's.
func (s *state) nameForPerf(entry uintptr, size int, name string) {
	f, err := os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = fmt.Fprintf(f, "%x %x jitgemm %s\n", entry, size, name)
		err = errors.Join(err, f.Close())
	}
	if err != nil && s.Logger != nil {
		s.Logger.Warn("jitgemm: a kernel has no name for perf", "why", err)
	}
}
