// Jitgemm shows what the library does on this machine: the ISA level that it
// chooses, the code that it generates, how fast that is, and that it is right.
//
// Usage:
//
//	jitgemm info
//	jitgemm dump [flags] MxNxK
//	jitgemm bench [flags] MxNxK...
//	jitgemm verify [flags]
//
// Run "jitgemm COMMAND -h" for a command's flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jitgemm/jitgemm"
)

// A command is one of the tool's jobs.
type command struct {
	name, summary string
	arguments     string // as the usage line shows them
	help          string
	// declare adds the command's flags, and returns what to do once they are parsed.
	declare func(*flag.FlagSet) action
}

// An action does a command's work, given the arguments that are not flags.
type action func(words []string, stdout io.Writer) error

var commands = []command{
	{"info", "show the CPU, and the ISA level chosen and why", "", infoHelp, declareInfo},
	{"dump", "show a product's plan, and disassemble its kernels", " [flags] MxNxK", dumpHelp, declareDump},
	{"bench", "time products, and check their results", " [flags] MxNxK...", benchHelp, declareBench},
	{"verify", "check this machine's kernels against the reference", " [flags]", verifyHelp, declareVerify},
}

const (
	exitFailure = 1
	exitUsage   = 2
)

// usageError is a fault in the command line or the environment.
type usageError struct{ error }

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run carries out a command line, and returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		overview(stderr)
		return exitUsage
	}
	name, args := clean(args[0]), args[1:]
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, name) {
		if len(args) == 0 {
			overview(stdout)
			return 0
		}
		name, args = clean(args[0]), []string{"-h"}
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		fmt.Fprintf(stderr, "jitgemm: unknown command %q\n\n", name)
		overview(stderr)
		return exitUsage
	}

	err := commands[i].run(args, stdout)
	if err == nil {
		return 0
	}
	fmt.Fprintf(stderr, "jitgemm %s: %s\n", name, strings.TrimPrefix(err.Error(), "jitgemm: "))
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(stderr, "Run \"jitgemm %s -h\" for help.\n", name)
		return exitUsage
	}
	return exitFailure
}

func overview(w io.Writer) {
	fmt.Fprint(w, "Usage: jitgemm COMMAND [flags] [shapes]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-8s%s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nRun \"jitgemm COMMAND -h\" for a command's flags and examples.\n")
}

func (c *command) run(args []string, stdout io.Writer) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.declare(flags)
	words, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(stdout, "Usage: jitgemm %s%s\n\n%s\n", c.name, c.arguments, c.help)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return nil
	}
	if err != nil {
		return usageError{err}
	}
	if _, err := jitgemm.CurrentConfig(); err != nil {
		return usageError{err}
	}
	return act(words, stdout)
}

// parseFlags sets the flags wherever they stand, and returns the other arguments.
func parseFlags(flags *flag.FlagSet, args []string) (words []string, err error) {
	for {
		err := flags.Parse(args)
		next := len(args) - flags.NArg()
		if err != nil && next > 0 && negativeShape.MatchString(args[next-1]) {
			next-- // not a flag: parseSizes will say what is wrong with it
		} else if err != nil || next == len(args) {
			return words, err
		}
		words, args = append(words, args[next]), args[next+1:]
	}
}

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// noArguments is for the commands that take flags at most.
func noArguments(words []string) error {
	if len(words) > 0 {
		return usagef("unexpected argument %q: this command takes no shapes", words[0])
	}
	return nil
}

// clean removes the differences that don't matter in what someone typed.
func clean(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
