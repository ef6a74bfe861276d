// Package engine turns a checked problem into a schedule, and runs it.
//
// run.go finds the schedule for a call, schedule.go makes one, and blocks.go is
// its loop nest. parallel.go shares those loops among the workers.
package engine
