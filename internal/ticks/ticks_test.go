package ticks

import "testing"

func TestAnHourEndsOnItsLastTick(t *testing.T) {
	for _, rate := range []int{30, 60, 144, 1000} {
		for _, seconds := range []int{1, 7, 3600} {
			left, count := float32(seconds), 1
			for !Down(&left, 1/float32(rate)) && left > 0 {
				count++
			}
			if count != seconds*rate || left != 0 {
				t.Errorf("%d s at %d Hz took %d ticks, and left %v", seconds, rate, count, left)
			}
		}
	}
}
