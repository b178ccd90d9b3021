package online

import "time"

// Traffic is how a client's connection does.
type Traffic struct {
	// Connected is false while the client joins or rejoins, and Paused true while its server is paused.
	Connected, Paused bool
	// Interval is how many ticks its server leaves from one message to the next.
	Interval  int
	RoundTrip time.Duration
	// Sent and Received count bytes, without the transport's own.
	Sent, Received uint64
}

// TrafficMeter is a [Match] that tells its [Traffic]. Unlike a [Report], that costs next to nothing.
type TrafficMeter interface {
	Traffic() Traffic
}
