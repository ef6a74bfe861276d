package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jitgemm/jitgemm"
)

// invoke runs a command line, which must end with the given status. It returns
// the standard output of a success, and the standard error of a failure.
func invoke(t *testing.T, status int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := run(args, &stdout, &stderr); got != status {
		t.Fatalf("%q: status %d, want %d\n%s%s", args, got, status, &stdout, &stderr)
	}
	wanted, other := stdout.String(), stderr.String()
	if status != 0 {
		wanted, other = other, wanted
	}
	if other != "" {
		t.Errorf("%q also printed %q", args, other)
	}
	return wanted
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	return invoke(t, 0, strings.Fields(line)...)
}

// expect checks that text matches each regular expression.
func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("no match for %q in\n%.2000s", pattern, text)
		}
	}
}

// limitLevel does what JITGEMM_ISA does, until the test ends.
func limitLevel(t *testing.T, level jitgemm.Level) {
	t.Helper()
	configure := func(c jitgemm.Config) {
		if err := jitgemm.Configure(c); err != nil {
			t.Fatal(err)
		}
	}
	old, err := jitgemm.CurrentConfig()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { configure(old) })
	limited := old
	limited.MaxLevel = level
	configure(limited)
}

func TestHelp(t *testing.T) {
	for _, c := range commands {
		expect(t, succeed(t, "-h"), "^  "+c.name)
		expect(t, succeed(t, c.name+" -h"), "^Usage: jitgemm "+c.name)
		expect(t, succeed(t, "HELP "+c.name), "^Usage: jitgemm "+c.name)
	}
	expect(t, succeed(t, "dump 8x8x8 --help"), "-isa level", "neondot", "u8s8", "-o file")
}

func TestUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"":                                       "Usage: jitgemm COMMAND",
		"dumb":                                   `unknown command "dumb"`,
		"info 8x8x8":                             `unexpected argument "8x8x8"`,
		"verify 8x8x8":                           `unexpected argument "8x8x8"`,
		"verify -isa sse":                        `unknown ISA level "sse"`,
		"dump":                                   "no shape",
		"dump 8x8":                               `"8x8" must be three sizes`,
		"dump 8 8 8":                             `"8" must be three sizes`,
		"dump 8x8x8 9x9x9":                       "2 shapes, but dump takes one",
		"dump 8x-1x8":                            `N is "-1": it must not be negative`,
		"dump -type f64 -5x3x3":                  `M is "-5": it must not be negative`,
		"dump 8x8x1.5":                           `K is "1.5": it must be a whole number`,
		"dump 99999999999999999999x8x8":          "M is .*too large",
		"dump 8x8x8 -bogus":                      "not defined: -bogus",
		"dump 8x8x8 -type":                       "needs an argument: -type",
		"dump -type s32 8x8x8":                   "one of f32, f64",
		"dump -isa sse 8x8x8":                    "one of portable, avx2",
		"dump -trans NX 8x8x8":                   "N, T or C",
		"dump -order diagonal 8x8x8":             "row or col",
		"dump -lda 5 4x8x6":                      "-lda is 5.*at least 6",
		"dump -order col -ldc 3 4x8x6":           "-ldc is 3.*at least 4",
		"dump -alpha NaN 8x8x8":                  "must be a number",
		"dump -beta 3e38 8x8x8":                  "size up to 1e.20",
		"dump -type c64 -alpha 1e39i 8x8x8":      "size up to 1e.20",
		"dump -type u8-s8 8x8x8":                 "as in u8s8-u8",
		"bench -time 5 8x8x8":                    "with a unit, such as",
		"dump -alpha 1+2i 8x8x8":                 "f32 is real",
		"dump -type u8s8 -beta 1 8x8x8":          "u8s8 takes no -alpha or -beta",
		"dump -epilogue bias,soft 8x8x8":         `unknown step "soft"`,
		"dump -epilogue , 8x8x8":                 "must list some steps",
		"dump -epilogue relu,gelu 8x8x8":         "both relu and gelu",
		"dump -epilogue zeros 8x8x8":             "f32 does not take the step zeros",
		"dump -type u8s8 -epilogue bias 8x8x8":   "step bias.*u8s8-f32",
		"dump -type u8s8-u8 -epilogue add 8x8x8": "step add.*more than 8 bits",
		"dump -type f32-s32 8x8x8":               "type of C",
		"dump -type f64 -packed 8x8x8":           "f64 takes no -epilogue or -packed",
		"dump -packed -beta 1 8x8x8":             "take no -alpha or -beta",
		"dump -packed -trans TN 8x8x8":           "not transposed",
		"bench -threads -1 8x8x8":                "-threads: it must not be negative",
		"bench -time 0 8x8x8":                    "must be a positive time",
		"bench -ldb 8 8x8x8 8x9x8 -time 1s":      "-ldb is 8.*at least 9",
	} {
		expect(t, invoke(t, exitUsage, strings.Fields(line)...), want)
	}
}

func TestSpellingsAgree(t *testing.T) {
	const plain = "dump -isa portable -type f64 -trans NT -order col 64x32x16"
	want := succeed(t, plain)
	expect(t, want, "^float64 32×64×16 TN: portable", "computed as the row-major")
	for _, line := range []string{
		"dump 64X32X16 -isa portable -type f64 -trans NT -order col",
		"DUMP -isa Portable -type FLOAT64 64×32×16 -trans nt -order ColMajor",
		"dump --isa=portable 64,32,16 --type=F64 -trans n,t -order column-major",
		strings.Replace(plain, "64x32x16", "64 x 32 x 16", 1),
		strings.Replace(plain, "64x32x16", "64, 32, 16", 1),
	} {
		if got := succeed(t, line); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", line, got, want)
		}
	}
	if got := invoke(t, 0, "dump", "-isa", " portable ", "-type", " f64 ", "-trans", "N T", "-order", " col", " 64 x 32\u00a0×\u00a016 "); got != want {
		t.Errorf("with spaces:\n%s\nwant\n%s", got, want)
	}
}

func TestSpacesInNumbers(t *testing.T) {
	if got, err := parseScalar(" 1.5E1 - 2I "); got != 15-2i {
		t.Errorf("got %v, %v; want 15-2i", got, err)
	}
	if got, err := parseScalar("1 2"); err == nil {
		t.Errorf("two numbers were read as %v", got)
	}
	if got, err := parseTime(" 20 MS "); got != 20*time.Millisecond {
		t.Errorf("got %v, %v; want 20ms", got, err)
	}
}

func TestTypeNames(t *testing.T) {
	spellings := map[string]string{
		"float32": "f32", "Complex128": "c128", "float16": "f16", "bfloat16": "bf16", "f32xf32": "f32",
		"int8": "s8s8", "i8": "s8s8", "uint8": "u8u8", "uint8 × int8": "u8s8", "u8i8": "u8s8",
		"UINT8 x INT8 - UINT8": "u8s8-u8", "u8s8-int32": "u8s8", "f32-f32": "f32", "float32,BF16": "f32bf16",
	}
	for _, combination := range allTypes() {
		spellings[combination.Name] = combination.Name
	}
	for name, want := range spellings {
		if got, err := parseTypes(name); err != nil || got.Name != want {
			t.Errorf("%q gives %q, %v; want %q", name, got.Name, err, want)
		}
	}
}
