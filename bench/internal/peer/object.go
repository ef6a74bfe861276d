package peer

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

// The peers export the same names, and call some of them internally. LOCAL
// hides them from later libraries, and DEEPBIND makes each prefer its own.
// dlerror is per thread, so it is read in the same call.
static void *open_private(const char *path, char **problem) {
	void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
	*problem = dlerror();
	return handle;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"
)

// object is a shared library. It keeps its first error, to be checked after the last symbol.
type object struct {
	handle unsafe.Pointer
	err    error
}

func open(prefix, file string) *object {
	if prefix != "" {
		file = filepath.Join(prefix, "lib", file)
	}
	path := C.CString(file)
	defer C.free(unsafe.Pointer(path))
	var problem *C.char
	handle := C.open_private(path, &problem) //nolint:gocritic // It objects to the pointer check that cgo generates.
	if handle == nil {
		return &object{err: errors.New(C.GoString(problem))}
	}
	return &object{handle: handle}
}

// link makes a shared library out of static ones, and opens it. Linking them
// into this program instead would make them a condition of building it.
func link(args ...string) *object {
	dir, err := os.MkdirTemp("", "jitgemm-bench")
	if err != nil {
		return &object{err: err}
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "linked.so")
	if out, err := exec.Command("gcc", append([]string{"-shared", "-o", file}, args...)...).CombinedOutput(); err != nil {
		cause, _, _ := strings.Cut(string(out), "\n")
		return &object{err: fmt.Errorf("gcc: %w: %s", err, cause)}
	}
	return open("", file)
}

func (so *object) symbol(name string) unsafe.Pointer {
	if so.err != nil {
		return nil
	}
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	address := C.dlsym(so.handle, text)
	if address == nil {
		so.err = fmt.Errorf("the library has no %s", name)
	}
	return address
}
