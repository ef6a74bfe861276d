package main

import (
	"fmt"
	"slices"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/engine"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/isa"
)

// chosenLevel returns the level that a call with no options runs on, and why.
func chosenLevel() (level kernel.Level, why string) {
	config, _ := jitgemm.CurrentConfig() // no command acts while there is an error
	level, why = engine.ChooseLevel(config.MaxLevel)
	switch levels := isa.Host().Levels; {
	case !slices.Contains(levels, config.MaxLevel):
		why += fmt.Sprintf("; JITGEMM_ISA=%v limits nothing, as it is for another architecture or a newer CPU", config.MaxLevel)
	case level == config.MaxLevel && level != slices.Max(levels):
		why = fmt.Sprintf("JITGEMM_ISA=%v allows no higher level, though the CPU has %v", level, slices.Max(levels))
	}
	return level, why
}

// checkRunnable says why this process cannot run a level, if it can't.
func checkRunnable(level kernel.Level) error {
	if got, why := engine.ChooseLevel(level); got != level {
		return fmt.Errorf("level %v cannot run here, where the best is %v: %s", level, got, why)
	}
	return nil
}
