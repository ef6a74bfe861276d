//go:build !((amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit)

package execmem

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

type chunk struct{}

var errUnsupported = errors.New("no executable memory: this build for " + runtime.GOOS + "/" + runtime.GOARCH +
	" has no JIT, which needs amd64 or arm64, on Linux, macOS, FreeBSD or Windows, without the tag jitgemm_nojit")

// Available returns the reason why this build runs no generated code.
func Available() error { return errUnsupported }

// Install always fails in this build.
func Install([]byte) (*Func, error) { return nil, errUnsupported }

// PreferAnonymous does nothing in this build.
func PreferAnonymous(bool) {}

// Call panics: this build has no code to call.
func Call(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args) { panic(errUnsupported) }

// Jump panics: this build has no code to call.
func Jump(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Scalars) { panic(errUnsupported) }

// CallStaged panics: this build has no code to call.
func CallStaged(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args) { panic(errUnsupported) }
