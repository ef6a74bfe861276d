//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

var (
	mu      sync.Mutex
	current *chunk // the one being filled, or nil
	// anonymous says to try paged chunks before aliased ones.
	anonymous bool

	probeOnce sync.Once
	errProbe  error
)

// Available returns nil if this process can get executable memory, or else the
// reason why not. It tries once, and its first chunk then serves Install.
func Available() error {
	probeOnce.Do(func() { _, errProbe = Install([]byte{0}) })
	return errProbe
}

// Install copies code to executable memory. It is safe for concurrent use.
// It can fail although Available did not, when the process runs out of something.
func Install(code []byte) (*Func, error) {
	if len(code) == 0 {
		return nil, errors.New("no code to install")
	}
	mu.Lock()
	defer mu.Unlock()
	if current != nil && len(code) <= current.room() {
		return appendToCurrent(code)
	}
	retireCurrent()

	// Either kind of chunk may be refused where the other is allowed.
	kinds := []func(int) (*chunk, error){newAliasedChunk, newPagedChunk}
	if anonymous {
		slices.Reverse(kinds)
	}
	var causes error
	for _, kind := range kinds {
		f, err := startChunk(kind, code)
		if err == nil {
			return f, nil
		}
		switch {
		case errors.Is(err, errNoAliases):
		case causes == nil:
			causes = err
		default:
			causes = fmt.Errorf("%w; %w", causes, err)
		}
	}
	return nil, fmt.Errorf("no executable memory: %w", causes)
}

// PreferAnonymous says whether later code should go to anonymous pages, at a
// page for each function. Linux perf looks up names only for those.
func PreferAnonymous(on bool) {
	mu.Lock()
	defer mu.Unlock()
	if on != anonymous {
		anonymous = on
		retireCurrent()
	}
}

// startChunk makes a new chunk the current one, with code as its first function.
func startChunk(newChunk func(size int) (*chunk, error), code []byte) (f *Func, err error) {
	if current, err = newChunk(roundUp(len(code), chunkBytes)); err != nil {
		return nil, err
	}
	return appendToCurrent(code)
}

// appendToCurrent gives up on a chunk that fails, so that the next Install starts afresh.
func appendToCurrent(code []byte) (*Func, error) {
	f, err := current.add(code)
	if err != nil || current.room() == 0 {
		retireCurrent()
	}
	return f, err
}

func retireCurrent() {
	if current != nil {
		current.retire()
		current = nil
	}
}
