package disasm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/llvmmc"
	"github.com/jitgemm/jitgemm/isa"
	"github.com/jitgemm/jitgemm/isa/arm64"
	"github.com/jitgemm/jitgemm/isa/x86"
)

func list(t *testing.T, level kernel.Level, code kernel.Code) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, level, code); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func backEnd(level kernel.Level) (func(kernel.Level, int) kernel.Emitter, llvmmc.Arch) {
	if level >= kernel.NEON {
		return arm64.New, llvmmc.ARM64
	}
	return x86.New, llvmmc.X86
}

var (
	offsets = regexp.MustCompile(`(?m)^  [0-9a-f]{4}`)
	names   = regexp.MustCompile(`\b[LC]\d+`)
)

// A listing is right if another assembler turns it back into the same code.
func TestListingAssemblesAgain(t *testing.T) {
	// Each level refuses most of the operations, but takes more than this.
	const fewest = 400
	for level := kernel.AVX2; level < kernel.NumLevels; level++ {
		newEmitter, arch := backEnd(level)
		target := isa.Describe(level)
		for width := 16; width <= target.VectorBytes; width *= 2 {
			t.Run(fmt.Sprint(level, "/", width), func(t *testing.T) {
				var want [][]byte
				var sources []string
				for i, op := range operations(target, width) {
					e := newEmitter(level, width)
					op(e)
					if code, err := e.Finish(); err == nil {
						source := offsets.ReplaceAllString(list(t, level, code), "")
						sources = append(sources, names.ReplaceAllString(source, fmt.Sprint(".L", i, "$0")))
						want = append(want, code.Bytes)
					}
				}
				if len(want) < fewest {
					t.Fatalf("the emitter took only %d operations", len(want))
				}
				for i, got := range arch.Assemble(t, sources...) {
					// A move between x86 registers has two encodings.
					if !bytes.Equal(got, want[i]) && arch.Disassemble(t, got) != arch.Disassemble(t, want[i]) {
						t.Errorf("%s\n gives %x\n  want %x", sources[i], got, want[i])
					}
				}
			})
		}
	}
}

func TestLayout(t *testing.T) {
	for _, c := range []struct {
		level kernel.Level
		code  string
		text  int
		notes []kernel.Note
		want  string
	}{
		{
			kernel.NEONDot,
			"\x81\x00\x00\x9c" + "\x20\xe8\xa2\x4f" + "\xe5\xff\xff\x54" + "\xc0\x03\x5f\xd6" + "0123456789abcdef", 16,
			[]kernel.Note{{Offset: 4, Text: "tile"}, {Offset: 4, Text: "K loop"}}, `
  0000  ldr q1, C1
L1:
        // tile
        // K loop
  0004  sdot v0.4s, v1.16b, v2.4b[3]
  0008  b.pl L1
  000c  ret
C1:
  0010  .long 0x33323130, 0x37363534, 0x62613938, 0x66656463
`,
		},
		{
			kernel.AVX2,
			"\x7c\x09" + "\xc4\xe2\x7d\x18\x05\x05\x00\x00\x00" + "\xc5\xf8\x77" + "\xc3" + "\xcc" + "\x00\x00\x80\x3f", 15,
			[]kernel.Note{{Offset: 14, Text: "done"}}, `
  0000  jl L1
  0002  vbroadcastss ymm0, dword ptr [rip+C1]
L1:
  000b  vzeroupper
        // done
  000e  ret
  000f  .byte 0xcc
C1:
  0010  .long 0x3f800000
`,
		},
	} {
		code := kernel.Code{Bytes: []byte(c.code), Text: c.text, Notes: c.notes}
		if got := "\n" + list(t, c.level, code); got != c.want {
			t.Errorf("%v: got%swant%s", c.level, got, c.want)
		}
	}
}

func TestBadCodeIsAnError(t *testing.T) {
	for _, c := range []struct {
		level kernel.Level
		code  string
		text  int
		cause string
	}{
		{kernel.Portable, "", 0, "portable has no machine code"},
		{kernel.NEON, "", 4, "Text is 4"},
		{kernel.NEON, "", -1, "Text is -1"},
		{kernel.NEON, "\xc0\x03\x5f\xd6\xff\xff\xff\xff", 8, "cannot decode [ff ff ff ff] at offset 0x4"},
		{kernel.NEON, "\xc0\x03\x5f\xd6", 3, "unexpected EOF"},
		{kernel.NEON, "\x45\x00\x00\x54", 4, "refers to 0x8"},
		{kernel.AVX2, "\xc3\x06", 2, "cannot decode [06] at offset 0x1"},
		{kernel.AVX2, "\x66\x06", 2, "cannot decode"},
		{kernel.AVX2, "\xc5\xfc\x58", 3, "unexpected EOF"},
		{kernel.AVX512, "\x62\xf1", 2, "cannot decode"},
		{kernel.AVX2, "\x7c\xff", 2, "refers to 0x1"},
	} {
		var out strings.Builder
		err := Write(&out, c.level, kernel.Code{Bytes: []byte(c.code), Text: c.text})
		if err == nil || !strings.Contains(err.Error(), c.cause) || out.Len() > 0 {
			t.Errorf("%v %x: wrote %q with error %v; want nothing, and %q", c.level, c.code, &out, err, c.cause)
		}
	}
}

func TestWriterErrorIsReturned(t *testing.T) {
	_, w := io.Pipe()
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := Write(w, kernel.AVX2, kernel.Code{Bytes: []byte{0xc3}, Text: 1}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}
