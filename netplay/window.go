package netplay

import (
	"slices"
	"time"
)

const (
	firstWindow, leastWindow, mostWindow = 8, 2, 128
	// mostBacklog is how much longer than at its best a round trip may take.
	mostBacklog = 250 * time.Millisecond
)

// window decides how many updates may be on their way to a client: enough to cover
// the round trip, and fewer while they queue somewhere. What is not sent meanwhile
// folds into the next delta, so a slow or stalled client gets less, not older, state.
type window struct {
	unacked []int // when each was sent, oldest first
	size    int
	fastest int // round trip
	lateAt  int // when the last late one was acknowledged
	// halted says that the client has been told of a pause, and so acknowledges nothing
	// until it gets another update.
	halted bool
}

// isOpen reports whether an update may go. An urgent one goes to a slow client too.
func (w *window) isOpen(urgent bool) bool {
	return len(w.unacked) < w.size || (urgent || w.halted) && len(w.unacked) < 2*mostWindow
}

func (w *window) send(now int) { w.unacked, w.halted = append(w.unacked, now), false }

// acknowledge takes in that the oldest n have come. Times are in ticks.
func (w *window) acknowledge(n, now, interval, backlog int) {
	for _, sent := range w.unacked[:n] {
		w.fastest = min(w.fastest, now-sent)
		switch queued := now - sent - w.fastest; {
		case queued <= backlog/2:
			w.size = max(min(w.size+1, (w.fastest+backlog)/interval+1, mostWindow), leastWindow)
		case queued <= backlog || w.lateAt == now: // a stall, after which all come at once, counts once
		case w.size > leastWindow:
			w.size, w.lateAt = w.size-1, now
		default: // next to nothing is queued, so the way itself has grown longer
			w.fastest++
		}
	}
	w.unacked = slices.Delete(w.unacked, 0, n)
}
