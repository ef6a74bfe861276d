//go:build !amd64

package isa

import (
	"os"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

func modelName() string { return "" }

func cacheSizes() kernel.Caches {
	return sysfsCaches(os.DirFS("/sys/devices/system/cpu/cpu0/cache"))
}
