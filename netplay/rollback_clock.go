package netplay

import (
	"math"
	"slices"
	"time"
)

const (
	// maxPrediction is how far a client runs past the last input that is final. Then it waits.
	maxPrediction = time.Second
	// maxMargin is how old a client's clock may be for the server to echo it. So it bounds how
	// much earlier an uneven link makes the client send.
	maxMargin = 250 * time.Millisecond

	stampsPerTick = 16 // the resolution of a client's clock on the wire

	// A client closes this share of its error in each tick, by running at most this much
	// faster or slower, which is not noticed. Beyond snapError ticks it waits, or catches up.
	clockGain   = 0.05
	maxTrim     = 0.1
	snapError   = 8
	maxCatchUp  = 16 // ticks in a frame, besides those that are due
	safetyTicks = 1
)

// serverClock estimates how far a client must run for its input to reach the server in time.
//
// Each of the server's messages says which frame it has just fixed, and the newest reading of
// the client's clock that it had by then. Input for that frame, sent at that reading, would have
// been in time. So frame less reading is a sample of the offset between the two, which takes in
// the way there, its jitter and its losses. It does not depend on how the client steers, so
// there is no feedback to swing. The offset is a high percentile of the last second's samples.
type serverClock struct {
	samples [64]float64 // a ring
	count   int
	sorted  []float64
}

func stampOf(now float64) uint16 { return uint16(int64(now * stampsPerTick)) }

// add notes that the server had seen a stamp when it fixed a frame. Times are in ticks.
func (c *serverClock) add(frame int, stamp uint16, now float64) {
	sentAt := now - float64(float64(stampOf(now)-stamp)/stampsPerTick)
	c.samples[c.count%len(c.samples)] = float64(frame) - sentAt
	c.count++
}

// deadline returns the frame whose input must be sent now, if that is known.
func (c *serverClock) deadline(now float64) (frame float64, known bool) {
	if c.count == 0 {
		return 0, false
	}
	c.sorted = append(c.sorted[:0], c.samples[:min(c.count, len(c.samples))]...)
	slices.Sort(c.sorted)
	return now + c.sorted[len(c.sorted)*15/16] + safetyTicks, true
}

// stride returns how far to go in a frame that stands for some ticks, when going just that far
// would leave the client behind by an error.
func stride(elapsed, behind float64) float64 {
	if math.Abs(behind) > snapError {
		return max(elapsed+min(behind, maxCatchUp), 0)
	}
	return elapsed * (1 + min(max(behind*clockGain, -maxTrim), maxTrim))
}
