package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

// threadTolerance is how far, as a share, a peer's measured thread count may
// be from the one asked for. The caller also does the serial parts.
const threadTolerance = 0.25

// A field is the libraries that jitgemm races against.
type field struct {
	prefix  string
	names   []string
	threads int
	peers   []*peer.Library // set by load
}

// newField declares the flags that choose among the valid libraries.
func newField(flags *flag.FlagSet, valid []string, defaults ...string) *field {
	f := &field{names: defaults, threads: 1}
	flags.StringVar(&f.prefix, "peers", os.Getenv("JITGEMM_PEERS"),
		"the `directory` whose lib/ holds the peers; JITGEMM_PEERS sets the default")
	choicesVar(flags, &f.names, "with", "the libraries to race", valid)
	return f
}

// load opens the peers and prints the conditions of the race. It names the missing, and goes on without them.
func (f *field) load() error {
	printMachine(f.threads)
	for _, name := range peer.Names {
		if !slices.Contains(f.names, name) {
			continue
		}
		lib, err := peer.Load(name, f.prefix, f.threads)
		if err != nil {
			fmt.Printf("- %s is missing: %v\n", name, err)
			continue
		}
		f.peers = append(f.peers, lib)
		if lib.Serial {
			fmt.Printf("- %s %s, always on one thread\n", name, lib.Version)
			continue
		}
		if err := settle(); err != nil {
			return err
		}
		busy, err := lib.BusyThreads()
		if err != nil {
			return err
		}
		fmt.Printf("- %s %s, busy threads %.1f\n", name, lib.Version, busy)
		if math.Abs(busy/float64(f.threads)-1) > threadTolerance {
			log.Printf("warning: %s kept %.1f threads busy, not %d", name, busy, f.threads)
		}
	}
	fmt.Println()
	return nil
}

// loadedNames returns jitgemm's name, then those of the peers that loaded.
func (f *field) loadedNames() []string {
	names := []string{ourName}
	for _, lib := range f.peers {
		names = append(names, lib.Name)
	}
	return names
}

// oneCall returns jitgemm's Gemm, then each peer's entry that takes the shape with every call.
func (f *field) oneCall(o operands, s shape) ([]contestant, error) {
	all := []contestant{o.gemm(f.threads, s)}
	for _, lib := range f.peers {
		if loop := lib.OneCall(o.pointers(), s.forPeer()); loop != nil {
			all = append(all, fromPeer(lib.Name, s.flops(), loop))
		}
	}
	return all, nil
}

// prepared returns jitgemm's Plan.Run, then each peer's fastest calls for a shape known in advance.
func (f *field) prepared(o operands, s shape) ([]contestant, error) {
	ours, err := o.plan(s, f.threads)
	if err != nil {
		return nil, err
	}
	all := []contestant{ours}
	for _, lib := range f.peers {
		for _, entry := range lib.Entries(o.pointers(), s.forPeer()) {
			all = append(all, fromPeer(entry.Name, s.flops(), entry.Loop))
		}
	}
	return all, nil
}

func printMachine(threads int) {
	fmt.Printf("%s, %d cores, %s, threads per call: %d\n\n", cpuid.CPU.BrandName, runtime.NumCPU(), runtime.Version(), threads)
}
