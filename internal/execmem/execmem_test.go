//go:build (amd64 || arm64) && (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

package execmem

import (
	"encoding/binary"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/jitgemm/jitgemm/internal/guard"
	"github.com/jitgemm/jitgemm/internal/kernel"
)

// machineCode returns the host's version of a function, with a return added.
func machineCode(amd64 []byte, arm64 ...uint32) []byte {
	if runtime.GOARCH == "amd64" {
		return append(amd64, 0xc3)
	}
	code, _ := binary.Append(nil, binary.LittleEndian, append(arm64, 0xd65f03c0))
	return code
}

// storeConstant returns size bytes of code that store v, which has 16 bits, in the uint32 at A.
func storeConstant(v, size int) []byte {
	code := machineCode(
		[]byte{0xc7, 0x07, byte(v), byte(v >> 8), 0, 0}, // mov dword [rdi], v
		0x52800005|uint32(v)<<5,                         // mov w5, v
		0xb9000005,                                      // str w5, [x0]
	)
	return append(code, make([]byte, max(size-len(code), 0))...)
}

func install(t testing.TB, code []byte) *Func {
	t.Helper()
	f, err := Install(code)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func expectConstant(t testing.TB, f *Func, want int) {
	t.Helper()
	var got uint32
	Call(f.Entry, unsafe.Pointer(&got), nil, nil, nil)
	if int(got) != want || f.Entry%kernel.CacheLine != 0 {
		t.Errorf("the code at %#x stored %d, want %d", f.Entry, got, want)
	}
	runtime.KeepAlive(f)
}

var trampolines = map[string]func(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args){
	"Call":       Call,
	"CallStaged": CallStaged,
	"Jump":       func(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args) { Jump(entry, a, b, c, args.Scalars()) },
}

func TestAvailable(t *testing.T) {
	if err := Available(); err != nil {
		t.Error(err)
	}
	if _, err := Install(nil); err == nil {
		t.Error("installed no code without an error")
	}
}

func TestArguments(t *testing.T) {
	f := install(t, machineCode([]byte{
		0x48, 0x89, 0x37, // mov [rdi], rsi
		0x48, 0x89, 0x57, 0x08, // mov [rdi+8], rdx
		0x48, 0x89, 0x4f, 0x10, // mov [rdi+16], rcx
		0x4d, 0x31, 0xf6, // xor r14, r14: Go's goroutine pointer
		0x66, 0x45, 0x0f, 0x76, 0xff, // pcmpeqd xmm15, xmm15: Go's zero
	},
		0xa9000801, // stp x1, x2, [x0]
		0xf9000803, // str x3, [x0, 16]
	))
	b, c, args := unsafe.Pointer(new(int)), unsafe.Pointer(new(int)), new(kernel.Args)
	want := [3]uintptr{uintptr(b), uintptr(c), uintptr(unsafe.Pointer(args))}
	for name, call := range trampolines {
		var got [3]uintptr
		if call(f.Entry, unsafe.Pointer(&got), b, c, args); got != want {
			t.Errorf("%s: got %x, want %x", name, got, want)
		}
	}
	runtime.KeepAlive(f)
}

// The function fills the stage, at every alignment of the stack. If that
// reached beyond the frame, it would not return.
func TestStage(t *testing.T) {
	f := install(t, machineCode([]byte{
		0x4c, 0x89, 0x07, // mov [rdi], r8
		0x4c, 0x89, 0xc7, // mov rdi, r8
		0xb9, 0, kernel.StageBytes >> 8, 0, 0, // mov ecx, StageBytes
		0xb0, 0xff, // mov al, -1
		0xf3, 0xaa, // rep stosb
	},
		0xf9000004,                      // str x4, [x0]
		0xd2800005|kernel.StageBytes<<5, // mov x5, StageBytes
		0xf8008485,                      // str x5, [x4], 8
		0xf10020a5,                      // subs x5, x5, 8
		0x54ffffc1,                      // b.ne to the store
	))
	var descend func(depth int)
	descend = func(depth int) {
		stage := uintptr(1)
		CallStaged(f.Entry, unsafe.Pointer(&stage), nil, nil, nil)
		if stage%kernel.CacheLine != 0 {
			t.Errorf("the stage is at %#x", stage)
		}
		if depth > 0 {
			descend(depth - 1)
		}
	}
	descend(16)
	runtime.KeepAlive(f)
}

func TestConcurrentInstalls(t *testing.T) {
	sizes := []int{1, 64, 65, 3000, 20_000, chunkBytes, chunkBytes + 1}
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			var funcs []*Func
			for i, size := range slices.Repeat(sizes, 5) {
				f, err := Install(storeConstant(worker<<8+i, size))
				if err != nil || f.Size < size {
					t.Errorf("installing %d bytes: %+v, %v", size, f, err)
					return
				}
				expectConstant(t, f, worker<<8+i)
				funcs = append(funcs, f)
			}
			runtime.GC()
			for i, f := range funcs {
				expectConstant(t, f, worker<<8+i)
			}
		})
	}
	group.Wait()
}

// A collection would hang here if the trampolines had no stack check.
func TestLoopOfCallsIsPreempted(t *testing.T) {
	f := install(t, machineCode(nil))
	var stop atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for !stop.Load() {
			Call(f.Entry, nil, nil, nil, nil)
		}
	})
	for range 3 {
		runtime.GC()
	}
	stop.Store(true)
	group.Wait()
	runtime.KeepAlive(f)
}

func TestFaultCanBeRecovered(t *testing.T) {
	if !guard.Faults {
		t.Skip("no guard pages")
	}
	f := install(t, machineCode([]byte{
		0x4d, 0x31, 0xf6, // xor r14, r14: Go's goroutine pointer
		0x89, 0x07, // mov [rdi], eax
	},
		0xb9000005, // str w5, [x0]
	))
	short := unsafe.Pointer(&guard.Slice[byte](t, 3, guard.End)[0])
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for name, call := range trampolines {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s: a store to a guard page did not panic", name)
				}
			}()
			call(f.Entry, short, nil, nil, nil)
		}()
	}
	runtime.KeepAlive(f)
}

func TestCallsDoNotAllocate(t *testing.T) {
	f := install(t, storeConstant(1, 0))
	allocations := testing.AllocsPerRun(10, func() {
		var a uint32
		var args kernel.Args
		Call(f.Entry, unsafe.Pointer(&a), nil, nil, &args)
		CallStaged(f.Entry, unsafe.Pointer(&a), nil, nil, &args)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
	runtime.KeepAlive(f)
}

func BenchmarkCall(b *testing.B) {
	f := install(b, machineCode(nil))
	for b.Loop() {
		Call(f.Entry, nil, nil, nil, nil)
	}
	runtime.KeepAlive(f)
}
