package netplay

import (
	"slices"
	"time"
)

const (
	initialWindow, minWindow, maxWindow = 8, 2, 128
	// maxBacklog is how much longer than at its best a round trip may take.
	maxBacklog = 250 * time.Millisecond
)

// window decides how many updates may be on their way to a client: enough to cover
// the round trip, and fewer while they queue somewhere. What is not sent meanwhile
// folds into the next delta, so a slow or stalled client gets less, not older, state.
type window struct {
	unacked      []int // when each was sent, oldest first
	size         int
	minRoundTrip int // round trip
	lateAt       int // when the last late one was acknowledged
	// toldOfPause says that the client has been told of a pause, and so acknowledges nothing
	// until it gets another update.
	toldOfPause bool
}

// isOpen reports whether an update may go. An urgent one goes to a slow client too.
func (w *window) isOpen(urgent bool) bool {
	return len(w.unacked) < w.size || (urgent || w.toldOfPause) && len(w.unacked) < 2*maxWindow
}

func (w *window) send(now int) { w.unacked, w.toldOfPause = append(w.unacked, now), false }

// acknowledge takes in that the oldest n have come. Times are in ticks.
func (w *window) acknowledge(n, now, interval, backlog int) {
	for _, sent := range w.unacked[:n] {
		w.minRoundTrip = min(w.minRoundTrip, now-sent)
		switch queued := now - sent - w.minRoundTrip; {
		case queued <= backlog/2:
			w.size = max(min(w.size+1, (w.minRoundTrip+backlog)/interval+1, maxWindow), minWindow)
		case queued <= backlog || w.lateAt == now: // a stall, after which all come at once, counts once
		case w.size > minWindow:
			w.size, w.lateAt = w.size-1, now
		default: // next to nothing is queued, so the way itself has grown longer
			w.minRoundTrip++
		}
	}
	w.unacked = slices.Delete(w.unacked, 0, n)
}
