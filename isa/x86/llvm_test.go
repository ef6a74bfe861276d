package x86_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/llvmmc"
)

// listing is a kernel and its expected instructions, in AT&T syntax, joined by
// semicolons. It leaves out the final RET, and has "pool" for a constant's address.
type listing struct {
	code kernel.Code
	want string
}

func finish(t *testing.T, e kernel.Emitter) kernel.Code {
	t.Helper()
	code, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

var (
	// attSyntax has the operands in the emitter's order, with the destination last.
	attSyntax   = llvmmc.Arch{"-triple=x86_64-linux-gnu"}
	poolAddress = regexp.MustCompile(`\d+\(%rip\)`)
)

// disassemble returns llvm-mc's reading of each kernel, in the form of listing.want.
func disassemble(t *testing.T, listings []listing) []string {
	t.Helper()
	var code []byte
	for _, l := range listings {
		code = append(code, l.code.Bytes[:l.code.Text]...)
	}
	output := attSyntax.Disassemble(t, code)

	var kernels, instructions []string
	for line := range strings.Lines(poolAddress.ReplaceAllString(output, "pool")) {
		line, _, _ = strings.Cut(line, "#")
		switch line = strings.Join(strings.Fields(line), " "); line {
		case "", ".text":
		case "retq":
			kernels = append(kernels, strings.Join(instructions, "; "))
			instructions = nil
		default:
			instructions = append(instructions, line)
		}
	}
	if len(kernels) != len(listings) {
		t.Fatalf("llvm-mc found %d returns in %d kernels", len(kernels), len(listings))
	}
	return kernels
}

func checkListings(t *testing.T, listings []listing) {
	t.Helper()
	const maxReports = 20
	reports := 0
	for i, got := range disassemble(t, listings) {
		if l := listings[i]; got != l.want {
			t.Errorf("% x\n got %s\nwant %s", l.code.Bytes[:l.code.Text], got, l.want)
			if reports++; reports == maxReports {
				t.FailNow()
			}
		}
	}
}
