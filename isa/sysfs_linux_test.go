package isa

import (
	"testing"
	"testing/fstest"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func TestSysfsCaches(t *testing.T) {
	dir := fstest.MapFS{}
	for name, text := range map[string]string{
		"index0/level": "1", "index0/type": "Data", "index0/size": "64K",
		"index1/level": "1", "index1/type": "Instruction", "index1/size": "32K",
		"index2/level": "2", "index2/type": "Unified",
		"index3/level": "3", "index3/type": "Unified", "index3/size": "32768K",
	} {
		dir[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	if got, want := sysfsCaches(dir), (kernel.Caches{L1: 64 << 10, L3: 32 << 20}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := sysfsCaches(fstest.MapFS{}); got != (kernel.Caches{}) {
		t.Errorf("got %v from an empty folder", got)
	}
}
