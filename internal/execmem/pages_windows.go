//go:build (amd64 || arm64) && !jitgemm_nojit

package execmem

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapWritable(size int) ([]byte, error) {
	base, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, os.NewSyscallError("VirtualAlloc", err)
	}
	// The pages are outside Go's heap, so their address is safe to hold as a pointer.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&base)), size), nil
}

// makeExecutable also flushes the instruction cache, which on Windows is the system's job.
func makeExecutable(pages []byte) error {
	base, size := address(pages), uintptr(len(pages))
	var old uint32
	if err := windows.VirtualProtect(base, size, windows.PAGE_EXECUTE_READ, &old); err != nil {
		return os.NewSyscallError("VirtualProtect", err)
	}
	flush := windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")
	if ok, _, err := flush.Call(uintptr(windows.CurrentProcess()), base, size); ok == 0 {
		return os.NewSyscallError(flush.Name, err)
	}
	return nil
}

// unmap releases a whole mapping. If that fails, there is nothing left to try.
func unmap(pages []byte) { _ = windows.VirtualFree(address(pages), 0, windows.MEM_RELEASE) }
