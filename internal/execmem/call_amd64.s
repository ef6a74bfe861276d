//go:build (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

#include "funcdata.h"

// Neither function is NOSPLIT: the stack check is the only point at which a
// loop of calls can be preempted. The compiler restores R14 and X15 after any
// call to assembly.

// func Call(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)
TEXT ·Call(SB), 0, $0-40
	NO_LOCAL_POINTERS
	MOVQ entry+0(FP), AX
	MOVQ a+8(FP), DI
	MOVQ b+16(FP), SI
	MOVQ c+24(FP), DX
	MOVQ args+32(FP), CX
	CALL AX
	RET

// func CallStaged(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)
TEXT ·CallStaged(SB), 0, $16448-40
	NO_LOCAL_POINTERS
	MOVQ entry+0(FP), AX
	MOVQ a+8(FP), DI
	MOVQ b+16(FP), SI
	MOVQ c+24(FP), DX
	MOVQ args+32(FP), CX
	LEAQ 63(SP), R8
	ANDQ $~63, R8
	CALL AX
	RET
