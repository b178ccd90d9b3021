package motion

import "github.com/shoal/shoal/internal/cpu"

// advanceAVX2 checks no bounds: n must be a positive multiple of 16, and both arrays
// at least that long.
//
//go:noescape
func advanceAVX2(pos *Position, vel *Velocity, n int, step float32)

func advance(pos []Position, vel []Velocity, step float32) {
	if n := len(pos) &^ 15; n > 0 && cpu.AVX2() {
		advanceAVX2(&pos[0], &vel[:n][0], n, step)
		pos, vel = pos[n:], vel[n:]
	}
	advanceGo(pos, vel, step)
}
