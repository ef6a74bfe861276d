package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"time"
)

// childFlag declares the flag that makes a command do one measurement and report it.
func childFlag(flags *flag.FlagSet) *string {
	return flags.String("child", "", "internal: make the named measurement, and print it as JSON")
}

// report hands a child's times to its parent.
func report(times []time.Duration, err error) error {
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(times)
}

// inFreshProcesses repeats this command with -child set to each name, in
// shuffled rounds. It returns the times reported, by name and then by round.
func inFreshProcesses(names []string, rounds int) ([][][]time.Duration, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	all := make([][][]time.Duration, len(names))
	for range rounds {
		for _, i := range rand.Perm(len(names)) {
			child := exec.Command(self, append([]string{os.Args[1], "-child", names[i]}, os.Args[2:]...)...)
			child.Stderr = os.Stderr
			out, err := child.Output()
			var times []time.Duration
			if err == nil {
				err = json.Unmarshal(out, &times)
			}
			if err != nil {
				return nil, fmt.Errorf("the process for %s: %w", names[i], err)
			}
			all[i] = append(all[i], times)
		}
	}
	return all, nil
}
