// Package testchild gives a test a process of its own, which it may measure, or
// restrict for good.
package testchild

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const variable = "JITGEMM_TEST_CHILD"

// In reports whether this is the test's own process. If not, it runs the test
// again in one, with the same flags and some more variables, and takes its outcome.
func In(t *testing.T, env ...string) bool {
	t.Helper()
	if os.Getenv(variable) != "" {
		return true
	}
	args := []string{"-test.v", "-test.run=^" + strings.ReplaceAll(t.Name(), "/", "$/^") + "$"}
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "test.short" || !strings.HasPrefix(f.Name, "test.") {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	child := exec.CommandContext(t.Context(), os.Args[0], args...)
	child.Env = append(append(os.Environ(), env...), variable+"=1")
	output, err := child.CombinedOutput()
	switch {
	case err != nil && strings.Contains(err.Error(), "exec format error"): // ENOEXEC, which not every system names
		t.Skip("an emulator cannot start the test binary again")
	case err == nil && strings.Contains(string(output), "--- SKIP"):
		t.Skipf("%s", output)
	case err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()):
		t.Errorf("%v\n%s", err, output)
	default:
		t.Logf("%s", output)
	}
	return false
}
