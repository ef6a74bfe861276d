package jitblas_test

import (
	"testing"

	"github.com/jitgemm/jitgemm"
	"github.com/jitgemm/jitgemm/internal/testlevel"
)

// eachLevel runs a test on each ISA level. jitblas takes no options, so it sets the whole process's.
func eachLevel(t *testing.T, test func(*testing.T)) {
	t.Helper()
	initial, err := jitgemm.CurrentConfig()
	must(t, err)
	defer func() { must(t, jitgemm.Configure(initial)) }()
	for _, level := range testlevel.Levels(t) {
		config := initial
		config.MaxLevel = level
		must(t, jitgemm.Configure(config))
		t.Run(level.String(), test)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
