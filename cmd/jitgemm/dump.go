package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/jitgemm/jitgemm/internal/disasm"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/jit"
)

const dumpHelp = `Dump shows the plan for C[M×N] = op(A)[M×K]·op(B)[K×N], why each earlier
strategy declined it, and the code of its kernels. It runs none of them, so it
takes any level, and sizes past this machine's memory. Blocks follow its caches.

  jitgemm dump -isa avx2 -type f32 23x23x23
  jitgemm dump -isa neon -trans NT -beta 1 1024x1024x1024
  jitgemm dump -isa neondot -type s8s8-f32 -epilogue scales,bias,relu -packed 4x768x768
  jitgemm dump -o kernel.bin 8x8x8
`

// objdumpMachines holds what objdump must be told about raw code.
var objdumpMachines = map[kernel.Level]string{
	kernel.AVX2: objdumpX86, kernel.AVX512: objdumpX86, kernel.AVX512VNNI: objdumpX86,
	kernel.NEON: objdumpARM64, kernel.NEONDot: objdumpARM64,
}

const objdumpX86, objdumpARM64 = "i386:x86-64 -M intel", "aarch64"

func declareDump(flags *flag.FlagSet) action {
	products := declareProduct(flags)
	path := flags.String("o", "", "write the first kernel's raw code to `file`, the second's to file.2, and so on;\n"+
		"the listing gives the objdump command for each")
	return func(words []string, stdout io.Writer) error {
		all, err := products(words)
		switch {
		case err != nil:
			return err
		case len(all) > 1:
			return usagef("there are %d shapes, but dump takes one", len(all))
		}
		// A failure must not leave a listing that looks complete.
		var listing bytes.Buffer
		if err := dump(&listing, &all[0], *path); err != nil {
			return err
		}
		_, err = listing.WriteTo(stdout)
		return err
	}
}

func dump(w io.Writer, p *product, path string) error {
	e, err := p.explain()
	if err != nil {
		return err
	}
	level := p.machine.Level
	if path != "" && (level == kernel.Portable || len(e.specs) == 0) {
		return fmt.Errorf("-o has nothing to write, because this plan generates no code: %s", e.Describe(p.threads))
	}

	fmt.Fprintln(w, e.Describe(p.threads))
	if e.swapped {
		fmt.Fprintln(w, "  computed as the row-major Cᵀ = op(B)ᵀ·op(A)ᵀ")
	}
	for strategy := range e.Strategy {
		fmt.Fprintf(w, "  not %v: %s\n", strategy, e.Declined[strategy])
	}

	// The kernel for whole tiles comes first, and those that pack come last.
	packs := func(s kernel.Spec) bool { return s.Form == kernel.Copy }
	first := max(0, slices.IndexFunc(e.specs, func(s kernel.Spec) bool { return !packs(s) }))
	for i, spec := range slices.Concat(e.specs[first:], e.specs[:first]) {
		fmt.Fprintf(w, "\nkernel %d of %d: %s\n", i+1, len(e.specs), spec.String())
		if err := list(w, spec, numbered(path, i)); err != nil {
			return fmt.Errorf("kernel %d: %w", i+1, err)
		}
	}
	return nil
}

// numbered names the file for kernel i, if there is to be one.
func numbered(path string, i int) string {
	if path == "" || i == 0 {
		return path
	}
	return fmt.Sprintf("%s.%d", path, i+1)
}

// list generates and disassembles a kernel, and saves its code unless path is empty.
func list(w io.Writer, spec kernel.Spec, path string) error {
	if spec.Level == kernel.Portable {
		fmt.Fprintln(w, "plain Go, with no generated code")
		return nil
	}
	code, err := jit.Generate(spec, true)
	if err != nil {
		return fmt.Errorf("cannot generate %s: %w", spec.String(), err)
	}
	fmt.Fprintf(w, "%d bytes of instructions, %d of constants\n", code.Text, len(code.Bytes)-code.Text)
	if path != "" {
		if err := os.WriteFile(path, code.Bytes, 0o666); err != nil {
			return fmt.Errorf("cannot write the code: %w", err)
		}
		fmt.Fprintf(w, "view with: objdump -D -b binary -m %s --stop-address=%#x %q\n", objdumpMachines[spec.Level], code.Text, path)
	}
	return disasm.Write(w, spec.Level, code)
}
