//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd) && !jitgemm_nojit

package execmem

import (
	"os"

	"golang.org/x/sys/unix"
)

func mapWritable(size int) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return pages, os.NewSyscallError("mmap", err)
}

func makeExecutable(pages []byte) error {
	return os.NewSyscallError("mprotect", unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC))
}

// unmap releases a whole mapping. If that fails, there is nothing left to try.
func unmap(pages []byte) { _ = unix.Munmap(pages) }
