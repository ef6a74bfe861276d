//go:build !amd64 && !linux && !(darwin && arm64)

package isa

import "github.com/jitgemm/jitgemm/internal/kernel"

func modelName() string { return "" }

func cacheSizes() kernel.Caches { return kernel.Caches{} }
