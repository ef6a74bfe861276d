//go:build !jitgemm_nojit

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/oracle"
)

// A word that can't be decoded fails the command.
func TestDumpEveryLevelAndType(t *testing.T) {
	for level := kernel.AVX2; level < kernel.NumLevels; level++ {
		for _, combination := range oracle.All {
			for _, product := range []string{"23x23x23", "-trans NT 1x9x131", "-trans TT 301x301x1027"} {
				expect(t, succeed(t, fmt.Sprintf("dump -isa %v -type %s %s", level, combination.Name, product)),
					fmt.Sprintf(`^kernel 1 of [0-9]+: %v (outer|dot) `, level), "// tile of", "  ret$")
			}
		}
	}
}

func TestDumpShowsTheChoice(t *testing.T) {
	for line, want := range map[string][]string{
		"-isa avx2 23x23x23":                 {"^float32 23×23×23 NN: avx2 direct", "^kernel 1 of 1", "vfmadd231ps ymm"},
		"-isa avx2 -shared 23x23x23":         {"not direct: .*not yet repaid", "tiles of"},
		"-isa avx512 -type f64 999x999x999":  {"avx512 blocked", "not streamed: .", "vfmadd231pd zmm", "avx512 copy"},
		"-isa neon -alpha -2 -beta 1 8x8x8":  {"alpha=other beta=1", "fmla v"},
		"-isa neondot -type s8s8 64x64x64":   {"sdot v"},
		"-isa avx2 -threads 3 9999x9999x999": {"threads 3$"},
	} {
		expect(t, succeed(t, "dump "+line), want...)
	}
}

func TestDumpWritesEachKernel(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "code")
	out := invoke(t, 0, "dump", "-isa", "neon", "-o", path, "300x300x300")
	kernels := strings.Count(out, "\nkernel ")
	if files, err := os.ReadDir(dir); err != nil || kernels < 2 || len(files) != kernels {
		t.Fatalf("%d kernels gave the files %v, %v", kernels, files, err)
	}
	ret := []byte{0xc0, 0x03, 0x5f, 0xd6}
	for _, name := range []string{path, fmt.Sprint(path, ".", kernels)} {
		if code, err := os.ReadFile(name); err != nil || !bytes.Contains(code, ret) {
			t.Errorf("%s holds no return instruction: %v", name, err)
		}
	}
	expect(t, out, `objdump -D -b binary -m aarch64 .*code\.2`)
	expect(t, invoke(t, exitFailure, "dump", "-isa", "neon", "-o", filepath.Join(dir, "absent", "code"), "8x8x8"), "cannot write the code: .*absent")
}

// The epilogue has nine steps: four for the zero points, two scales, GELU, and two that requantise.
func TestDumpFused(t *testing.T) {
	for level := kernel.AVX2; level < kernel.NumLevels; level++ {
		for _, product := range []string{"23x23x23", "-packed 4x99x64", "-packed -trans NT 999999x999999x999"} {
			line := fmt.Sprintf("dump -isa %v -type u8s8-u8 %s", level, product)
			expect(t, succeed(t, line+" -epilogue zeros,scales,gelu"), fmt.Sprintf(`^kernel 1 of [0-9]+: %v `, level), "^kernel.*→uint8 .*epilogue", "// epilogue step 8$", "  ret$")
		}
	}
}
