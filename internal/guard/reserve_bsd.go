//go:build darwin || freebsd

package guard

// noReserve is no flag, since these systems overcommit without being asked.
const noReserve = 0
