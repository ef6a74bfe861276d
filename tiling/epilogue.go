package tiling

import "github.com/jitgemm/jitgemm/internal/kernel"

// epilogueCycles estimates what the epilogue costs over the whole of C. With a
// short K it is most of the work, so it must count towards the length of a call.
func (m *model) epilogueCycles() float64 {
	cycles := 0
	for _, step := range m.Epilogue[:m.Epilogue.Len()] {
		switch {
		case step.Action > kernel.ReLU:
			cycles += activationCycles
		case step.Action == kernel.Over:
			cycles += requantizeCycles
		default:
			cycles++
		}
	}
	return float64(cycles) * float64(m.M) * float64(ceilDiv(m.N, m.lanes))
}
