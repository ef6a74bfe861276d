//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

import (
	"errors"
	"os"
	"runtime"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/kernel"
)

// chunkBytes weighs the cost of a mapping, and the system's limit on their
// number, against the memory that one live function pins. It is a multiple of
// the usual page sizes, and the unit in which Windows hands out addresses.
const chunkBytes = 64 << 10

// errNoAliases is what mapAliased returns on a system that has paged chunks only.
var errNoAliases = errors.New("memory cannot be mapped twice")

// A chunk is a mapping that functions are appended to.
//
// An aliased chunk is executable from the start, and is written through a
// second mapping of the same pages, so a function costs no system call.
// A paged chunk starts writable, and each function takes whole pages, which
// then turn executable.
type chunk struct {
	text  []byte // where the code runs
	alias []byte // the writable view of an aliased chunk, until it is retired
	used  int
}

func newAliasedChunk(size int) (*chunk, error) {
	text, alias, err := mapAliased(size)
	if err != nil {
		return nil, err
	}
	return own(text, alias), nil
}

func newPagedChunk(size int) (*chunk, error) {
	text, err := mapWritable(roundUp(size, os.Getpagesize()))
	if err != nil {
		return nil, err
	}
	return own(text, nil), nil
}

// own returns a chunk that unmaps text once it is unreachable.
func own(text, alias []byte) *chunk {
	c := &chunk{text: text, alias: alias}
	countChunk()
	runtime.AddCleanup(c, releaseChunk, text)
	return c
}

func (c *chunk) room() int { return len(c.text) - c.used }

// add appends code, for which there must be room.
func (c *chunk) add(code []byte) (*Func, error) {
	place := c.text[c.used:]
	if c.alias != nil {
		place = place[:roundUp(len(code), kernel.CacheLine)]
		copy(c.alias[c.used:], code)
	} else {
		place = place[:roundUp(len(code), os.Getpagesize())]
		copy(place, code)
		if err := makeExecutable(place); err != nil {
			return nil, err
		}
	}
	c.used += len(place)
	syncInstructions(address(place), len(code))
	return &Func{Entry: address(place), Size: len(place), chunk: c}, nil
}

// retire drops the writable view of a chunk that will get no more functions.
func (c *chunk) retire() {
	if c.alias != nil {
		unmap(c.alias)
		c.alias = nil
	}
}

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
