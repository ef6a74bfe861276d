package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

var layerRaces = []struct {
	name, title string
	run         layerRace
}{
	{"u8s8", "uint8 × int8", packedRace(u8, s8, s32, false)},
	{"s8s8", "int8 × int8", packedRace(s8, s8, s32, false)},
	{"f32bf16", "float32 × BF16", packedRace(f32, bf16, f32, false)},
	{"f32f16", "float32 × F16", packedRace(f32, f16, f32, false)},
	{"relu", "float32, bias, ReLU", packedRace(f32, f32, f32, true)},
}

// unpackedName selects the race of unpacked u8×s8 against our own float32, on a cube of unpackedSize.
const unpackedName, unpackedSize = "unpacked", 1024

// caps has the value of ONEDNN_MAX_CPU_ISA that matches each level on x86.
var caps = map[jitgemm.Level]string{
	jitgemm.AVX2: "AVX2", jitgemm.AVX512: "AVX512_CORE", jitgemm.AVX512VNNI: "AVX512_CORE_VNNI",
}

func runInference(flags *flag.FlagSet, args []string) error {
	var valid []string
	for _, l := range layerRaces {
		valid = append(valid, l.name)
	}
	valid = append(valid, unpackedName)
	chosen, r := valid, race{}
	choicesVar(flags, &chosen, "types", "the races to run", valid)
	countVar(flags, &r.rounds, "rounds", "the `number` of rounds for each line (default: as many as fit -time)")
	flags.DurationVar(&r.budget, "time", 400*time.Millisecond, "the time for the rounds of each line")
	prefix := flags.String("peers", os.Getenv("JITGEMM_PEERS"), "the `directory` whose lib/ holds oneDNN; JITGEMM_PEERS sets the default")
	cappedISA := flags.String("uncapped", "", "internal: race oneDNN uncapped, unless its ISA then has this `code`")
	shapes, err := parseShapeArgs(flags, args, "inference")
	if err != nil {
		return err
	}
	if slices.ContainsFunc(shapes, func(s shape) bool { return s.wide || s.transA || s.transB }) {
		return errors.New("the race supplies the types and packs the weights, so each shape must start with s:NN")
	}
	if *cappedISA != "" {
		return raceUncapped(r, *prefix, *cappedISA, chosen, shapes)
	}

	combinations, err := jitgemm.Combinations()
	if err != nil {
		return err
	}
	level := combinations[0].Level
	printMachine(1)
	lib, err := peer.LoadInference(*prefix, caps[level])
	if err != nil {
		fmt.Printf("- oneDNN is missing: %v\n\n", err)
	} else {
		fmt.Printf("- jitgemm on %v; oneDNN %s with ONEDNN_MAX_CPU_ISA=%s\n\n", level, lib.Version, os.Getenv("ONEDNN_MAX_CPU_ISA"))
	}
	if err := raceLayers(r, lib, chosen, shapes); err != nil {
		return err
	}
	if slices.Contains(chosen, unpackedName) {
		if err := raceUnpacked(r); err != nil {
			return err
		}
	}
	if lib == nil || caps[level] == "" {
		return nil
	}
	// oneDNN reads its cap once, so lifting it takes another process.
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, append([]string{flags.Name(), "-uncapped", strconv.Itoa(lib.ISA)}, args...)...)
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	return child.Run()
}

func raceUncapped(r race, prefix, cappedISA string, chosen []string, shapes []shape) error {
	lib, err := peer.LoadInference(prefix, "")
	if err != nil {
		return err
	}
	if strconv.Itoa(lib.ISA) == cappedISA {
		fmt.Println("Uncapped, oneDNN uses the same instructions.")
		return nil
	}
	fmt.Print("With oneDNN uncapped:\n\n")
	return raceLayers(r, lib, chosen, shapes)
}

// raceLayers prints a table for each chosen combination of types.
func raceLayers(r race, lib *peer.Inference, chosen []string, shapes []shape) error {
	for _, l := range layerRaces {
		if !slices.Contains(chosen, l.name) {
			continue
		}
		results := make([]result, len(shapes))
		for i, s := range shapes {
			var err error
			if results[i], err = l.run(r, lib, s); err != nil {
				return fmt.Errorf("%s: %w", l.title, err)
			}
		}
		printResults(l.title+", GOP/s", results)
		printSummary(results)
		fmt.Println()
	}
	return nil
}

func raceUnpacked(r race) error {
	l := newLayer(shape{}.square(unpackedSize), false, false)
	integers, err := unpackedEntrant(ourName, l, u8.convert(l.a), s8.convert(l.b), aligned[int32](len(l.want)))
	if err != nil {
		return err
	}
	floats, err := unpackedEntrant("jitgemm float32", l, l.a, l.b, aligned[float32](len(l.want)))
	if err != nil {
		return err
	}
	line, err := raceLine(r, l.shape, integers, floats)
	if err == nil {
		printResults("unpacked uint8 × int8, GOP/s", []result{line})
	}
	return err
}

func raceLine(r race, s shape, entrants ...entrant) (result, error) {
	names := make([]string, len(entrants))
	for i, e := range entrants {
		names[i] = e.name
	}
	runtime.GC() // now, rather than in someone's turn
	measured, err := r.run(entrants...)
	if err != nil {
		return result{}, err
	}
	return newResult(s.sizes(), names, measured), nil
}
