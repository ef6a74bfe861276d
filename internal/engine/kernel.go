package engine

import (
	"fmt"
	"hash/maphash"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/execmem"
	"github.com/jitgemm/jitgemm/internal/kernel"
	"github.com/jitgemm/jitgemm/internal/portable"
	"github.com/jitgemm/jitgemm/jit"
)

// Kernel is a spec that can be called.
type Kernel struct {
	code *execmem.Func // nil on the portable level
	spec kernel.Spec
	dry  dryRun
}

// dryRun is for tests: it is told of a kernel's calls, in place of making them.
type dryRun func(spec *kernel.Spec, m, n, k, count, lda, ldb, ldc int)

func (k *Kernel) call(a, b, c unsafe.Pointer, args *kernel.Args) {
	switch {
	case k.code == nil && k.dry != nil:
		k.dry(&k.spec, args.M, args.N, args.K, args.Count, args.LDA, args.LDB, args.LDC)
	case k.code == nil:
		portable.Run(&k.spec, a, b, c, args)
	case k.spec.Staged:
		execmem.CallStaged(k.code.Entry, a, b, c, args)
	default:
		execmem.Call(k.code.Entry, a, b, c, args)
	}
	runtime.KeepAlive(k)
}

func (k *Kernel) bytes() int {
	n := int(unsafe.Sizeof(*k))
	if k.code != nil {
		n += int(unsafe.Sizeof(*k.code)) + k.code.Size
	}
	return n
}

var specSeed = sync.OnceValue(maphash.MakeSeed)

// sharedKernel returns the kernel for spec from the cache, making it if need be.
func (s *state) sharedKernel(spec *kernel.Spec) (*Kernel, error) {
	hash := maphash.Comparable(specSeed(), *spec)
	if spec.Level != kernel.Portable && refused() && s.kernels.Get(hash, spec) == nil {
		return nil, errNoMemory // without the lock and the allocations of a miss
	}
	return s.kernels.Load(hash, spec, func() (*Kernel, int, error) {
		k, err := s.newKernel(spec)
		if err != nil {
			return nil, 0, err
		}
		return k, k.bytes(), nil
	})
}

func (s *state) newKernel(spec *kernel.Spec) (*Kernel, error) {
	k := &Kernel{spec: *spec, dry: s.dry}
	if spec.Level == kernel.Portable || s.dry != nil {
		return k, nil
	}
	if refused() {
		return nil, errNoMemory
	}
	start := time.Now()
	code, err := jit.Generate(*spec, false)
	if err != nil {
		return nil, fmt.Errorf("jitgemm: generating %s: %w", spec.String(), err)
	}
	if k.code, err = s.installCode(code.Bytes); err != nil {
		return nil, err
	}
	took := time.Since(start)
	generated.Add(1)
	generating.Add(int64(took))
	if s.Logger != nil {
		s.Logger.Info("jitgemm: generated a kernel", "kernel", spec.String(), "bytes", len(code.Bytes), "took", took)
	}
	if s.PerfMap {
		s.nameForPerf(k.code.Entry, len(code.Bytes), spec.String())
	}
	return k, nil
}
