package isa

import (
	"fmt"
	"io/fs"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// sysfsCaches reads the folder in which Linux lists one core's caches.
// Firmware often leaves sizes out, and those stay zero.
func sysfsCaches(dir fs.FS) kernel.Caches {
	byLevel := map[int]int{}
	for i := 0; ; i++ {
		// A file that cannot be read is empty, and so fails to parse.
		read := func(name string) string {
			text, _ := fs.ReadFile(dir, fmt.Sprintf("index%d/%s", i, name))
			return string(text)
		}
		var level, kib int
		if _, err := fmt.Sscan(read("level"), &level); err != nil {
			return kernel.Caches{L1: byLevel[1], L2: byLevel[2], L3: byLevel[3]}
		}
		if _, err := fmt.Sscanf(read("size"), "%dK", &kib); err == nil && read("type") != "Instruction\n" {
			byLevel[level] = kib << 10
		}
	}
}
