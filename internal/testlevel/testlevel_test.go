package testlevel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestChoose(t *testing.T) {
	for list, want := range map[string]string{
		"":               "[portable avx2] <nil>",
		"avx2":           "[avx2] <nil>",
		"AVX2, portable": "[portable avx2] <nil>",
		"avx2,avx512":    "avx512 cannot run here, only [portable avx2]: no avx512f",
		"sse":            `unknown ISA level "sse"`,
	} {
		got := fmt.Sprint(choose(list, []kernel.Level{kernel.Portable, kernel.AVX2}, "no avx512f"))
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}
