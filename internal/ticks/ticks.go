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

// MaxRepeats is the most times that anything repeats in one tick.
const MaxRepeats = 100

// Remainder is what rounding a repeat's period to whole ticks has left over, in ticks.
// Carrying it to the next period keeps the mean rate exact.
type Remainder float32

// Start returns the ticks until the first repeat.
func (r *Remainder) Start(period, step float32) int32 {
	wait := In(period, step)
	*r = 0
	if wait > 0 {
		*r = Remainder(min(exactly(period, step)-float32(wait), 0.5))
	}
	return wait
}

// Repeat is for a tick on which a repeat is due. It returns how many are, which is more
// than one only for a period shorter than a tick, and the ticks until the next. With no
// period, that is one and none.
func (r *Remainder) Repeat(period, step float32) (times int, wait int32) {
	if !(period > 0) {
		*r = 0
		return 1, 0
	}
	length := exactly(period, step)
	next := float32(*r) + length
	for times = 1; next < 0.5 && times < MaxRepeats; times++ {
		next += length
	}
	wait = max(geom.Int32(geom.Floor(next+0.5)), 1)
	*r = Remainder(geom.Clamp(next-float32(wait), -0.5, 0.5))
	return times, wait
}

// exactly returns a time in ticks. One that is whole but for the rounding of two
// float32s and of their quotient, 6e-8 each, is made whole.
func exactly(seconds, step float32) float32 {
	length := seconds / step
	if whole := geom.Floor(length + 0.5); geom.Abs(length-whole) < float32(whole*2e-7) {
		return whole
	}
	return length
}

// Down takes a tick off a time that is left, and reports whether that used it up.
// The time stays a whole number of ticks, so no error builds up in it.
func Down(left *float32, step float32) (ended bool) {
	n := In(*left, step)
	*left = float32(max(n-1, 0)) * step
	return n == 1
}
