// Package stopwatch times short spans, such as one system or one tick.
//
// On Windows, package time advances only with the system's timer interrupt, every 0.5 to
// 15.6 ms. There a stopwatch reads the performance counter.
package stopwatch

import "time"

// Stopwatch is a moment on a monotonic clock.
type Stopwatch struct{ started reading }

// Start returns a stopwatch that runs from now.
func Start() Stopwatch { return Stopwatch{read()} }

// Elapsed returns the time since [Start]. It does not allocate, and any goroutine may call it.
func (s Stopwatch) Elapsed() time.Duration { return since(s.started) }
