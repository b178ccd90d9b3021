//go:build !headless

package window

import "time"

// pacer holds frames to a rate. It aims at evenly spaced moments, so that sleeps
// which overrun do not lower the rate, but does not hurry after a stall.
type pacer struct{ due time.Time }

// wait returns how long to sleep before the next frame.
func (p *pacer) wait(now time.Time, rate int) time.Duration {
	if rate <= 0 {
		return 0
	}
	interval := time.Second / time.Duration(rate)
	p.due = p.due.Add(interval)
	if p.due.Before(now) {
		p.due = now
	}
	return p.due.Sub(now)
}
