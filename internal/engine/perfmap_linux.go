package engine

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// appendToPerfMap adds a line to a file in a directory that anyone can write to.
// So it refuses what another user may have put there first: a link, a pipe or a
// file of theirs.
func appendToPerfMap(path, line string) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if stat := info.Sys().(*syscall.Stat_t); !info.Mode().IsRegular() || stat.Nlink != 1 || int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s is not a plain file of this user's", path)
	}
	_, err = f.WriteString(line)
	return err
}
