package engine

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/jitgemm/jitgemm/internal/execmem"
)

// errNoMemory says that a kernel could not be installed, so its caller must use
// the portable level. The log has the cause.
var errNoMemory = errors.New("jitgemm: no executable memory")

// retryTime is how long after a refusal nothing is generated. An attempt costs as
// much as a hundred small products, but what ran out may come back.
const retryTime = time.Second

// refusal is the time of the last attempt to install code, if that failed.
var refusal atomic.Pointer[time.Time]

func refused() bool {
	at := refusal.Load()
	return at != nil && time.Since(*at) < retryTime
}

// installCode logs only the first of a run of refusals, and its end.
func (s *state) installCode(code []byte) (*execmem.Func, error) {
	f, err := execmem.Install(code)
	if err != nil {
		if refusal.Swap(new(time.Now())) == nil && s.Logger != nil {
			s.Logger.Warn("jitgemm: new shapes fall back on the portable level", "why", err)
		}
		return nil, errNoMemory
	}
	if refusal.Swap(nil) != nil && s.Logger != nil {
		s.Logger.Info("jitgemm: executable memory is available again")
	}
	return f, nil
}
