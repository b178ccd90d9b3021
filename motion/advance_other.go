//go:build !amd64

package motion

func advance(pos []Position, vel []Velocity, step float32) { advanceGo(pos, vel, step) }
