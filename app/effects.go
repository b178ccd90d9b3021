package app

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// Effects reads events of type T as prompt effects, for a per-frame system. Each arrives
// once, in the frame that first runs its tick. When an unconfirmed tick is run again, only
// the events that it had not sent before arrive: a shot that was not predicted is heard
// late, and one that was is not heard twice. A plain [ecs.Receiver] would hear neither.
type Effects[T any] struct {
	outlet   *Outlet
	receiver *ecs.Receiver[T]
	same     func(a, b T) bool

	queue    event.Queue[T] // released, and outside the world so that no restore empties it
	reader   *event.Reader[T]
	released []releasedEvent[T] // of the unconfirmed ticks
	earlier  []T                // scratch: what earlier runs of the tick under way released
	fresh    []T                // scratch: what this run adds to that
}

type releasedEvent[T any] struct {
	tick  uint64
	event T
}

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

// notYetReleased returns those of a tick's events that its earlier runs did not send,
// and notes them. Each earlier event cancels one of the new, so two shots stay two.
func (e *Effects[T]) notYetReleased(events []T) []T {
	tick := e.outlet.app.clock.Tick
	earlier := e.earlier[:0]
	for _, r := range e.released {
		if r.tick == tick {
			earlier = append(earlier, r.event)
		}
	}
	e.earlier = earlier
	e.fresh = e.fresh[:0]
	for _, sent := range events {
		if i := slices.IndexFunc(earlier, func(old T) bool { return e.same(old, sent) }); i >= 0 {
			earlier[i] = earlier[0]
			earlier = earlier[1:]
			continue
		}
		e.fresh = append(e.fresh, sent)
		e.released = append(e.released, releasedEvent[T]{tick, sent})
	}
	return e.fresh
}

func (e *Effects[T]) forget(before uint64) {
	e.released = slices.DeleteFunc(e.released, func(r releasedEvent[T]) bool { return r.tick < before })
}
