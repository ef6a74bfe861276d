module github.com/jitgemm/jitgemm

go 1.26.0

require (
	github.com/twitchyliquid64/golang-asm v0.15.1
	github.com/x448/float16 v0.8.4
	golang.org/x/arch v0.33.0
	golang.org/x/sys v0.51.0
	gonum.org/v1/gonum v0.17.0
)
