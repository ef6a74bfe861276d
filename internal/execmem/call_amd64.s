//go:build (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

#include "funcdata.h"
#include "textflag.h"

// The calls are not NOSPLIT: the stack check is the only point at which a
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

// func Jump(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Scalars)
TEXT ·Jump(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ entry+0(FP), AX
	MOVQ a+8(FP), DI
	MOVQ b+16(FP), SI
	MOVQ c+24(FP), DX
	MOVQ args+32(FP), CX
	JMP  AX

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
