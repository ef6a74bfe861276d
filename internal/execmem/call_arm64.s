//go:build (linux || (darwin && !ios) || freebsd || windows) && !jitgemm_nojit

#include "funcdata.h"
#include "textflag.h"

// The calls are not NOSPLIT: the stack check is the only point at which a
// loop of calls can be preempted.
//
// A core must execute an ISB before it runs code that another core wrote. A
// goroutine cannot tell which core it is on, so every call has one.

// func Call(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)
TEXT ·Call(SB), 0, $0-40
	NO_LOCAL_POINTERS
	MOVD entry+0(FP), R5
	MOVD a+8(FP), R0
	MOVD b+16(FP), R1
	MOVD c+24(FP), R2
	MOVD args+32(FP), R3
	ISB  $15
	CALL (R5)
	RET

// func Jump(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Scalars)
TEXT ·Jump(SB), NOSPLIT|NOFRAME, $0-40
	MOVD entry+0(FP), R5
	MOVD a+8(FP), R0
	MOVD b+16(FP), R1
	MOVD c+24(FP), R2
	MOVD args+32(FP), R3
	ISB  $15
	JMP  (R5)

// func CallStaged(entry uintptr, a, b, c unsafe.Pointer, args *kernel.Args)
TEXT ·CallStaged(SB), 0, $16448-40
	NO_LOCAL_POINTERS
	MOVD entry+0(FP), R5
	MOVD a+8(FP), R0
	MOVD b+16(FP), R1
	MOVD c+24(FP), R2
	MOVD args+32(FP), R3
	ADD  $(8+63), RSP, R4 // past the saved link register
	AND  $~63, R4
	ISB  $15
	CALL (R5)
	RET
