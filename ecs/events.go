package ecs

import (
	"slices"

	"github.com/shoal/shoal/event"
)

// Sender queues events of type T for every [Receiver] of that type.
type Sender[T any] struct {
	scope  *scope
	queue  *event.Queue[T]
	ch     *typedChannel[T]
	merged taskCommand[T]
	used   bool // it has told the world that its channel has events
}

// SenderOf returns a sender of T, and declares a write of its queue. So systems
// that send or receive one type take turns, and events have one order.
func SenderOf[T any](s Scope) *Sender[T] {
	return handle(s, func(s *scope) *Sender[T] {
		ch := channelOf[T](s.world)
		s.declare(ch, ch.name+" events", true)
		sender := &Sender[T]{scope: s, queue: &ch.queue, ch: ch}
		sender.merged.execute = func(_ Entity, event *T) {
			if sender.isOpen() {
				ch.queue.Send(*event)
			}
		}
		return sender
	})
}

// Send queues an event. Systems that run later can read it in the same tick.
func (s *Sender[T]) Send(event T) {
	s.scope.mustBeSerial("Sender.Send", "Sender.SendIn")
	if s.isOpen() {
		s.queue.Send(event)
	}
}

// isOpen comes before each event, and reports whether that is to be queued.
func (s *Sender[T]) isOpen() bool {
	if !s.used {
		s.noteUse()
	}
	return !s.scope.world.muted
}

//go:noinline
func (s *Sender[T]) noteUse() {
	s.used = true
	s.scope.world.usage.noteEvent(s.ch)
}

// Heard reports whether any receiver wants these events. A sender of costly ones may skip
// them otherwise.
func (s *Sender[T]) Heard() bool {
	return len(s.ch.observers) > 0 || slices.ContainsFunc(s.ch.receivers, func(r *Receiver[T]) bool {
		return r.wants == nil || r.wants()
	})
}

// Grow makes room for n more events, so that a large burst is not copied as it grows.
func (s *Sender[T]) Grow(n int) {
	s.scope.mustBeSerial("Sender.Grow", "it before the query")
	s.queue.Grow(n)
}

// SendIn is Send for the body of a parallel query.
func (s *Sender[T]) SendIn(t *Task, event T) { queueIn(t, s.scope, &s.merged, Entity{}, event) }

// Receiver reads each event of type T once. What it has yet to read is part of
// the world, unless it belongs to a per-frame system.
type Receiver[T any] struct {
	reader *event.Reader[T]
	name   string
	// awaited says that a save gave it unread events, and that no scope has asked for it yet.
	awaited bool
	wants   func() bool // see WantsIf
}

func (r *Receiver[T]) key() string { return r.name }

// ReceiverOf returns the scope's receiver of T, and declares a read of its queue.
// It starts at the events sent since the last [World.TrimEvents].
func ReceiverOf[T any](s Scope) *Receiver[T] {
	return handle(s, func(s *scope) *Receiver[T] {
		ch := channelOf[T](s.world)
		s.declare(ch, ch.name+" events", false)
		r := ch.newReceiver(s)
		s.skippers = append(s.skippers, func() { r.Read() })
		s.closers = append(s.closers, func() {
			r.reader.Close()
			ch.receivers = slices.DeleteFunc(ch.receivers, func(o *Receiver[T]) bool { return o == r })
		})
		return r
	})
}

// Read returns the events that r has not yet read, oldest first. Other receivers
// share them, and they last until the tick or frame ends.
func (r *Receiver[T]) Read() []T { return r.reader.Read() }

// WantsIf has r count for [Sender.Heard] only while wants returns true. That is called in
// the sender's system, and must depend only on the game's code and state.
func (r *Receiver[T]) WantsIf(wants func() bool) { r.wants = wants }

// Peek returns what Read would, and leaves it unread.
func (r *Receiver[T]) Peek() []T { return r.reader.Peek() }

// Missed returns how many events r has lost by falling more than [event.Backlog]
// behind, as a tick's receiver can while the game is paused.
func (r *Receiver[T]) Missed() int { return r.reader.Missed() }

// TrimEvents forgets the events that every receiver has read. Package app calls
// it after each tick and frame. It panics inside a query or a system.
func (w *World) TrimEvents() {
	w.mustBeIdle("TrimEvents")
	for _, ch := range w.liveChannels() {
		ch.trim()
	}
	w.trimKept()
}
