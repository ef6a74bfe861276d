// Bench races jitgemm against native GEMM libraries, and prints Markdown tables.
// See README.md for the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// A command declares its flags, parses args, and runs a race.
type command struct {
	name, summary string
	run           func(flags *flag.FlagSet, args []string) error
}

var commands = []command{
	{"small", "Plan.Run against each peer's fastest call, on small shapes", onList("small", (*field).prepared)},
	{"lookup", "Gemm against each peer's one-call entry, on small shapes", onList("small", (*field).oneCall)},
	{"skinny", "Plan.Run on shapes with a short side", onList("skinny", (*field).prepared)},
	{"search", "Plan.Run on a few queries against many embeddings", onList("search", (*field).prepared)},
	{"large", "Plan.Run on large shapes", onList("large", (*field).prepared)},
	{"inference", "MulPacked against oneDNN's matmul with prepacked weights", runInference},
	{"batch", "RunStrided and RunReduce against LIBXSMM and oneDNN, and on several threads", runBatch},
	{"cold", "thousands of shapes, once each, in fresh processes", runCold},
	{"attention", "the products of a growing attention cache", runAttention},
	{"generate", "the time to make a kernel, and a process's first product", runGenerate},
	{"level3", "jitblas against CBLAS, on the level 3 routines", runLevel3},
	{"level2", "jitblas against CBLAS, on gemv, symv and hemv", runLevel2},
	{"mat", "gonum's mat, with and without jitblas", runMat},
	{"overhead", "jitblas against gonum's BLAS from size 1 up, in ns a call", runOverhead},
	{"sweep", "jitgemm alone: sizes much slower than their neighbours", runSweep},
	{"threads", "jitgemm alone: one thread against several, idle and busy", runThreads},
	{"pause", "jitgemm alone: the wait to stop the world while products run", runPause},
	{"plot", "a picture of GFLOP/s against size for every library", runPlot},
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if len(os.Args) < 2 {
		log.Fatal("no command\n", usage())
	}
	name := strings.ToLower(os.Args[1])
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, name) {
		fmt.Print(usage())
		return
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		log.Fatalf("unknown command %q\n%s", os.Args[1], usage())
	}
	if err := commands[i].run(flag.NewFlagSet(name, flag.ExitOnError), os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func usage() string {
	var text strings.Builder
	text.WriteString("usage: bench command [flags] [shape ...]\n\n")
	for _, c := range commands {
		fmt.Fprintf(&text, "  %-10s %s\n", c.name, c.summary)
	}
	text.WriteString("\nA shape is " + shapeSyntax + ".\n'bench command -h' lists a command's flags.\n")
	return text.String()
}
