//go:build amd64 || arm64

package testchild

import (
	"os"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// DenyWriteExecute does what systemd's MemoryDenyWriteExecute does.
func DenyWriteExecute(t *testing.T) {
	t.Helper()
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Skipf("no PR_SET_MDWE: %v", err)
	}
}

// ExhaustDescriptors leaves the process unable to open anything.
func ExhaustDescriptors(t *testing.T) {
	t.Helper()
	// The runtime opens its poller on the first use of a file, and dies if it can't.
	if _, err := os.ReadFile("/proc/self/stat"); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_NOFILE, new(unix.Rlimit)); err != nil {
		t.Fatal(err)
	}
}

// RefuseMemfd makes memfd_create fail.
func RefuseMemfd(t *testing.T) {
	t.Helper()
	refuse(t, unix.SYS_MEMFD_CREATE, 1, unix.MFD_CLOEXEC)
}

// RefuseExecutable makes every request for executable pages fail.
func RefuseExecutable(t *testing.T) {
	t.Helper()
	refuse(t, unix.SYS_MMAP, 2, unix.PROT_EXEC)
	refuse(t, unix.SYS_MPROTECT, 2, unix.PROT_EXEC)
}

// refuse has seccomp fail a system call, on all threads, if an argument has a flag.
func refuse(t *testing.T, call, argument, flag uint32) {
	t.Helper()
	const load, arguments = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, 16 // their offset in seccomp_data
	filter := []unix.SockFilter{
		{Code: load},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: 3},
		{Code: load, K: arguments + 8*argument},
		{Code: unix.BPF_JMP | unix.BPF_JSET, K: flag, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread() // the thread that gives up privileges must be the one to filter
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		t.Skipf("no seccomp: %v", errno)
	}
}
