package netplay

import (
	"slices"
	"time"
)

const (
	// Sizes of a window, in updates.
	initialWindow = 8
	minWindow     = 2
	maxWindow     = 128

	// maxBacklog is how much longer than at its best a round trip may take.
	maxBacklog = 250 * time.Millisecond
)

// window is a congestion window: it decides how many updates may be on their way to a
// client. That is enough to cover the round trip, and fewer while they queue somewhere.
// What is not sent meanwhile folds into the next delta, so a slow or stalled client gets
// less, not older, state. Times are in ticks.
type window struct {
	unacked      []int // when each update was sent, oldest first
	size         int
	minRoundTrip int
	lateAt       int // when the last late update was acknowledged
	// toldOfPause says that the client acknowledges nothing until it gets another update.
	toldOfPause bool
}

// isOpen reports whether an update may go. An urgent one goes to a slow client too.
func (w *window) isOpen(urgent bool) bool {
	return len(w.unacked) < w.size || (urgent || w.toldOfPause) && len(w.unacked) < 2*maxWindow
}

// isLastPlace reports whether the next update closes the window.
func (w *window) isLastPlace() bool { return len(w.unacked)+1 >= w.size }

func (w *window) send(now int) {
	w.unacked = append(w.unacked, now)
	w.toldOfPause = false
}

// acknowledge takes in that the oldest n updates have arrived, and resizes the window.
func (w *window) acknowledge(n, now, interval, backlog int) {
	for _, sent := range w.unacked[:n] {
		w.minRoundTrip = min(w.minRoundTrip, now-sent)
		queued := now - sent - w.minRoundTrip // the time that it spent waiting on the way
		switch {
		case queued <= backlog/2:
			// On time: grow, until the round trip and the allowed backlog are covered.
			enough := (w.minRoundTrip+backlog)/interval + 1
			w.size = max(min(w.size+1, enough, maxWindow), minWindow)
		case queued <= backlog || w.lateAt == now:
			// Hold. A stall, after which all are acknowledged at once, shrinks it only once.
		case w.size > minWindow:
			w.size--
			w.lateAt = now
		default:
			// Too little is in flight to be queuing, so the route itself has grown longer.
			w.minRoundTrip++
		}
	}
	w.unacked = slices.Delete(w.unacked, 0, n)
}
