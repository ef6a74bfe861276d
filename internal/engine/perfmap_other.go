//go:build !linux

package engine

import "errors"

func appendToPerfMap(_, _ string) error { return errors.New("perf is for Linux only") }
