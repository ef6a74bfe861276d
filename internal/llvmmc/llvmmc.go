// Package llvmmc runs LLVM's assembler, which tests use as an independent
// witness of how instructions are encoded.
package llvmmc

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Arch is the flags that choose an architecture.
type Arch []string

// The architectures. X86 is in Intel's syntax.
var (
	ARM64 = Arch{"-triple=aarch64-linux-gnu", "-mattr=+dotprod"}
	X86   = Arch{"-triple=x86_64-linux-gnu", "-x86-asm-syntax=intel", "-output-asm-variant=1"}
)

// run returns what llvm-mc prints for an input. If it is not installed the test
// is skipped, unless the variable CI is set.
func (a Arch) run(t testing.TB, input string, flags ...string) []byte {
	t.Helper()
	path, err := exec.LookPath("llvm-mc")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), path, append(flags, a...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("llvm-mc: %v\n%.4000s", err, &complaints)
	}
	return out
}

// Assemble returns the machine code for each source, from one run.
func (a Arch) Assemble(t testing.TB, sources ...string) [][]byte {
	t.Helper()
	var input strings.Builder
	for i, source := range sources {
		fmt.Fprintf(&input, ".section .text.%d\n%s\n", i, source)
	}
	object, err := elf.NewFile(bytes.NewReader(a.run(t, input.String(), "-filetype=obj")))
	if err != nil {
		t.Fatal(err)
	}
	code := make([][]byte, len(sources))
	for i := range code {
		if code[i], err = object.Section(fmt.Sprint(".text.", i)).Data(); err != nil {
			t.Fatal(err)
		}
	}
	return code
}

// Disassemble returns the instructions in code, one to a line.
func (a Arch) Disassemble(t testing.TB, code []byte) string {
	t.Helper()
	return string(a.run(t, fmt.Sprintf("% #x", code), "-disassemble"))
}
