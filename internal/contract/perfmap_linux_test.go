//go:build (amd64 || arm64) && !jitgemm_nojit

package contract

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm"
)

func TestPerfMapNamesKernels(t *testing.T) {
	if !inOwnProcess(t, "JITGEMM_PERFMAP=on") {
		return
	}
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	defer os.Remove(path)
	must(t, jitgemm.Warmup[float32](1, 0, cube(23)))
	text, err := os.ReadFile(path)
	must(t, err)
	line := regexp.MustCompile(`(?m)^([0-9a-f]+) [0-9a-f]+ jitgemm \w+ outer float32 NN 23×23 K=23$`).FindSubmatch(text)
	if line == nil {
		t.Fatalf("the map holds %q", text)
	}
	// Perf looks in the map only for anonymous pages.
	if maps := proc(t, "maps"); strings.Contains(maps, "memfd:") {
		t.Errorf("the kernel at %s is in a file:\n%s", line[1], maps)
	}
}
