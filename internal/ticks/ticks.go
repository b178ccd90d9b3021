// Package ticks turns times in seconds into whole ticks, so that a second lasts 60
// ticks of a sixtieth however the floats round.
package ticks

import "github.com/shoal/shoal/geom"

// In returns the whole number of ticks nearest to a time, and at least one for any
// time above zero.
func In(seconds, step float32) int32 {
	if !(seconds > 0) {
		return 0
	}
	return max(geom.Int32(geom.Floor(seconds/step+0.5)), 1)
}

// Down takes a tick off a time that is left, and reports whether that used it up.
// The time stays a whole number of ticks, so no error builds up in it.
func Down(left *float32, step float32) (ended bool) {
	n := In(*left, step)
	*left = float32(max(n-1, 0)) * step
	return n == 1
}
