package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/isa"
)

const infoHelp = `Info shows the CPU, its features and caches, the ISA level that the library
chooses and why, and its limits on threads and on cached code.`

func declareInfo(*flag.FlagSet) action { return info }

func info(words []string, stdout io.Writer) error {
	if err := noArguments(words); err != nil {
		return err
	}
	config, err := jitgemm.CurrentConfig()
	if err != nil {
		return err
	}
	host := isa.Host()
	level, why := chosenLevel()
	threads := fmt.Sprintf("%d (GOMAXPROCS)", runtime.GOMAXPROCS(0))
	if config.Threads > 0 {
		threads = fmt.Sprintf("%d (JITGEMM_THREADS)", config.Threads)
	}

	w := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "CPU\t%s\n", host.Name)
	fmt.Fprintf(w, "Platform\t%s/%s, %s\n", runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Fprintf(w, "Features\t%s\n", cmp.Or(strings.Join(host.Features, " "), "none that a level needs"))
	fmt.Fprintf(w, "Caches\tL1 %v, L2 %v, L3 %v\n", byteCount(host.Caches.L1), byteCount(host.Caches.L2), byteCount(host.Caches.L3))
	fmt.Fprintf(w, "CPU's levels\t%s\n", names(host.Levels))
	fmt.Fprintf(w, "Level\t%v\n", level)
	fmt.Fprintf(w, "Why\t%s\n", why)
	fmt.Fprintf(w, "Threads\t%s\n", threads)
	fmt.Fprintf(w, "Code cache\t%v\n", byteCount(config.CacheBytes))
	return w.Flush()
}

// names lists values, with spaces between them.
func names[T fmt.Stringer](values []T) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = v.String()
	}
	return strings.Join(words, " ")
}

// byteCount is an amount of memory. It is a float so that absurd amounts don't overflow.
type byteCount float64

func (n byteCount) String() string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for ; n >= 1024 && len(units) > 1; units = units[1:] {
		n /= 1024
	}
	return fmt.Sprintf("%.4g %s", float64(n), units[0])
}
