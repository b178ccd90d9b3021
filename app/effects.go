package app

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// Effects reads events of type T as prompt effects, for a per-frame system. Each arrives
// once, in the frame that first runs its tick. When an unconfirmed tick is run again, only
// the events that it had not sent before arrive: a shot that was not predicted is heard
// late, and one that was is not heard twice, even if the correction has moved it by up to a
// fifth of a second. A plain [ecs.Receiver] would hear neither.
type Effects[T any] struct {
	outlet   *Outlet
	receiver *ecs.Receiver[T]
	same     func(a, b T) bool

	queue    event.Queue[T] // released, and outside the world so that no restore empties it
	reader   *event.Reader[T]
	released []releasedEvent[T] // of the unconfirmed ticks
	fresh    []T                // scratch: what the tick under way adds to that
}

type releasedEvent[T any] struct {
	tick  uint64
	event T
	open  bool // its tick has been undone, and no later run has sent it again
}

// maxShift is how far, in seconds, a correction may move an effect that is still the same one.
const maxShift = 0.2

// EffectsOf returns a reader for a per-frame system, and declares a read of the events.
// The function same reports whether events from two runs of one tick stand for one effect,
// although a correction may have changed some of their fields. It panics in a system of
// the simulation.
func EffectsOf[T any](s *Setup, same func(a, b T) bool) *Effects[T] {
	if s.system.phase.simulates() {
		panic("app: EffectsOf is for per-frame systems: in a tick, use ecs.ReceiverOf")
	}
	e := &Effects[T]{outlet: s.Outlet(), receiver: ecs.ReceiverOf[T](s), same: same}
	e.reader = e.queue.NewReader()
	e.outlet.streams = append(e.outlet.streams, e)
	return e
}

// Read returns the effects that it has not yet returned, oldest first. They last until
// the system ends.
func (e *Effects[T]) Read() []T {
	e.collect() // what per-frame systems have sent
	return e.reader.Read()
}

func (e *Effects[T]) collect() {
	events := e.receiver.Read()
	if len(events) == 0 || e.outlet.repeating() {
		return
	}
	if e.outlet.tentative() {
		events = e.notYetReleased(events)
	}
	e.queue.Trim()
	for _, sent := range events {
		e.queue.Send(sent)
	}
}

// notYetReleased returns those of a tick's events that no undone run has sent, and notes
// them. Each earlier event cancels one of the new, so two shots stay two.
func (e *Effects[T]) notYetReleased(events []T) []T {
	tick := e.outlet.app.clock.Tick
	e.fresh = e.fresh[:0]
	for _, sent := range events {
		if i := e.nearestOpen(tick, sent); i >= 0 {
			e.released[i] = releasedEvent[T]{tick: tick, event: sent}
			continue
		}
		e.fresh = append(e.fresh, sent)
		e.released = append(e.released, releasedEvent[T]{tick: tick, event: sent})
	}
	return e.fresh
}

// nearestOpen returns the index of the undone event that stands for a new one, or -1.
func (e *Effects[T]) nearestOpen(tick uint64, sent T) int {
	nearest := -1
	limit := e.maxShiftTicks() + 1
	for i := range e.released {
		r := &e.released[i]
		shift := max(r.tick, tick) - min(r.tick, tick)
		if r.open && shift < limit && e.same(r.event, sent) {
			nearest = i
			limit = shift
		}
	}
	return nearest
}

func (e *Effects[T]) maxShiftTicks() uint64 {
	return uint64(maxShift * float64(e.outlet.app.TickRate()))
}

func (e *Effects[T]) reopen(from uint64) {
	for i := range e.released {
		r := &e.released[i]
		r.open = r.open || r.tick >= from
	}
}

// forget keeps an undone event for as long as a tick to come may send it again.
func (e *Effects[T]) forget(before uint64) {
	shift := e.maxShiftTicks()
	e.released = slices.DeleteFunc(e.released, func(r releasedEvent[T]) bool {
		return r.tick < before && (!r.open || r.tick+shift < before)
	})
}
