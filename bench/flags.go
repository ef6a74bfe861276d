package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// countVar declares a flag for a whole number of at least 1, whose default is *count.
func countVar(flags *flag.FlagSet, count *int, name, usage string) {
	if *count > 0 {
		usage += fmt.Sprintf(" (default %d)", *count)
	}
	flags.Func(name, usage, func(text string) (err error) {
		*count, err = parseCount(text)
		return err
	})
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 {
		return 0, errors.New("want a whole number of at least 1")
	}
	return n, nil
}

// choicesVar declares a flag for a subset of valid, whose default is *chosen.
func choicesVar(flags *flag.FlagSet, chosen *[]string, name, usage string, valid []string) {
	usage += fmt.Sprintf(": a `list` from %s (default %s)", strings.Join(valid, ","), strings.Join(*chosen, ","))
	flags.Func(name, usage, func(text string) error {
		*chosen = nil
		for _, word := range splitList(text) {
			i := slices.IndexFunc(valid, func(v string) bool { return strings.EqualFold(v, word) })
			if i < 0 {
				return fmt.Errorf("%q is not one of %s", word, strings.Join(valid, ", "))
			}
			if !slices.Contains(*chosen, valid[i]) {
				*chosen = append(*chosen, valid[i])
			}
		}
		return nil
	})
}

func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// parseFlags is for commands that take no shapes.
func parseFlags(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%s takes only flags, not %q", flags.Name(), flags.Arg(0))
	}
	return nil
}

// parseShapeArgs returns the shapes in args, or else those of the named list, if any.
// Flags may come before or after shapes.
func parseShapeArgs(flags *flag.FlagSet, args []string, list string) ([]shape, error) {
	var given []string
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			break
		}
		given, args = append(given, flags.Arg(0)), flags.Args()[1:]
	}
	if len(given) == 0 && list == "" {
		return nil, nil
	}
	if len(given) == 0 {
		return loadShapes(list)
	}
	return parseShapes(strings.Join(given, "\n"))
}
