//go:build (amd64 || arm64) && !jitgemm_nojit

package execmem

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapAliased maps the same new pages twice. No mapping ever gains the right to
// execute, which is what PR_SET_MDWE forbids.
func mapAliased(size int) (text, alias []byte, err error) {
	fd, err := unix.MemfdCreate("jitgemm", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, nil, os.NewSyscallError("memfd_create", err)
	}
	defer func() { _ = unix.Close(fd) }() // the mappings keep the pages
	if err := unix.Ftruncate(fd, int64(size)); err != nil {
		return nil, nil, os.NewSyscallError("ftruncate", err)
	}
	text, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED)
	if err != nil {
		return nil, nil, os.NewSyscallError("mmap", err)
	}
	alias, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		unmap(text)
		return nil, nil, os.NewSyscallError("mmap", err)
	}
	return text, alias, nil
}
