package event

import (
	"slices"

	"github.com/shoal/shoal/internal/spare"
)

// Backlog is how many events a [Queue] keeps for a reader that has fallen
// behind, besides the latest batch.
const Backlog = 1 << 16

// Queue holds events, oldest first, until all its readers have read them. The
// zero value is ready. Different readers may read at the same time; all else
// needs the queue to itself.
type Queue[T any] struct {
	events  []T
	fresh   int // how many were sent since the last Trim
	readers []*Reader[T]
	waste   spare.Watch
}

// Send adds an event.
func (q *Queue[T]) Send(event T) {
	if len(q.events) == cap(q.events) {
		q.Grow(1)
	}
	q.events = append(q.events, event)
	q.fresh++
}

// Grow makes room for n more events, in one step. A queue that has to grow at least doubles:
// the quarters that append adds would leave four times a burst's size as garbage.
func (q *Queue[T]) Grow(n int) {
	if need := len(q.events) + n; need > cap(q.events) {
		q.events = append(make([]T, 0, max(need, 2*cap(q.events))), q.events...)
	}
}

// Trim ends a batch; call it once a tick or frame. It forgets the events that
// every reader has read, and those more than [Backlog] older than the batch. It gives
// back the memory of a burst that is long past.
func (q *Queue[T]) Trim() {
	if q.waste.IsWasted(len(q.events), cap(q.events)) {
		q.events = append([]T(nil), q.events...)
	}

	// Keep what the slowest reader has yet to read, up to the backlog.
	keep := 0
	for _, r := range q.readers {
		if over := r.Len() - q.fresh - Backlog; over > 0 && q.fresh > 0 {
			r.next += over
			r.missed += over
		}
		keep = max(keep, r.Len())
	}
	q.fresh = 0
	// Waiting until half can go keeps the cost of sliding the rest down linear.
	if drop := len(q.events) - keep; drop >= keep {
		q.events = slices.Delete(q.events, 0, drop)
		for _, r := range q.readers {
			r.next -= drop
		}
	}
}

// Batch returns the events sent since the last Trim. They last until the next.
func (q *Queue[T]) Batch() []T { return slices.Clip(q.events[len(q.events)-q.fresh:]) }

// Reset replaces what the queue holds with a copy of events, of which the last
// batch count as sent since the last Trim. Readers are left with nothing to
// read; see [Reader.Rewind].
func (q *Queue[T]) Reset(events []T, batch int) {
	clear(q.events)
	q.events = append(q.events[:0], events...)
	q.fresh = min(max(batch, 0), len(events))
	for _, r := range q.readers {
		r.next = len(events)
	}
}

// NewReader returns a reader that starts at the events sent since the last Trim.
func (q *Queue[T]) NewReader() *Reader[T] {
	r := &Reader[T]{queue: q, next: len(q.events) - q.fresh}
	q.readers = append(q.readers, r)
	return r
}

// Reader is one position in a [Queue].
type Reader[T any] struct {
	queue  *Queue[T]
	next   int
	missed int
}

// Read returns the events that r has not yet read, oldest first. They are shared
// with other readers, and last until the queue's next Trim.
func (r *Reader[T]) Read() []T {
	events := r.Peek()
	r.next += len(events)
	return events
}

// Peek returns what Read would, and leaves it unread.
func (r *Reader[T]) Peek() []T { return slices.Clip(r.queue.events[r.next:]) }

// Len returns how many events wait for r.
func (r *Reader[T]) Len() int { return len(r.queue.events) - r.next }

// Missed returns how many events r has lost by falling more than [Backlog] behind.
func (r *Reader[T]) Missed() int { return r.missed }

// Rewind makes the last n events unread again, or as many as the queue holds.
func (r *Reader[T]) Rewind(n int) { r.next = max(len(r.queue.events)-max(n, 0), 0) }

// Close stops the queue from keeping events for r, which then reads nothing.
func (r *Reader[T]) Close() {
	r.queue.readers = slices.DeleteFunc(r.queue.readers, func(o *Reader[T]) bool { return o == r })
	r.queue = new(Queue[T])
	r.next = 0
}
