package guard

import "golang.org/x/sys/unix"

// noReserve lets a mapping be larger than memory and swap together.
const noReserve = unix.MAP_NORESERVE
