package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/layout"
)

// Sender queues events of type T for every [Receiver] of that type.
type Sender[T any] struct {
	scope  *scope
	queue  *event.Queue[T]
	merged *commandBuffer[T]
}

// SenderOf returns a sender of T, and declares a write of its queue. So systems
// that send or receive one type take turns, and events have one order.
func SenderOf[T any](s Scope) *Sender[T] {
	return handle(s, func(s *scope) *Sender[T] {
		ch := channelOf[T](s.world)
		s.declare(ch, ch.name+" events", true)
		return &Sender[T]{s, &ch.queue, newCommandBuffer(func(_ Entity, event *T) {
			if !s.world.muted {
				ch.queue.Send(*event)
			}
		})}
	})
}

// Send queues an event. Systems that run later can read it in the same tick.
func (s *Sender[T]) Send(event T) {
	s.scope.mustBeSerial("Sender.Send", "Sender.SendIn")
	if !s.scope.world.muted {
		s.queue.Send(event)
	}
}

// SendIn is Send for the body of a parallel query.
func (s *Sender[T]) SendIn(t *Task, event T) { queueIn(t, s.scope, s.merged, Entity{}, event) }

// Receiver reads each event of type T once. What it has yet to read is part of
// the world, unless it belongs to a per-frame system.
type Receiver[T any] struct {
	reader *event.Reader[T]
	name   string
}

func (r *Receiver[T]) key() string { return r.name }

// ReceiverOf returns the scope's receiver of T, and declares a read of its queue.
// It starts at the events sent since the last [World.TrimEvents].
func ReceiverOf[T any](s Scope) *Receiver[T] {
	return handle(s, func(s *scope) *Receiver[T] {
		ch := channelOf[T](s.world)
		s.declare(ch, ch.name+" events", false)
		r := &Receiver[T]{ch.queue.NewReader(), s.name}
		if !s.observer {
			ch.receivers = insertByName(ch.receivers, r)
		}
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

// Peek returns what Read would, and leaves it unread.
func (r *Receiver[T]) Peek() []T { return r.reader.Peek() }

// Missed returns how many events r has lost by falling more than [event.Backlog]
// behind, as a tick's receiver can while the game is paused.
func (r *Receiver[T]) Missed() int { return r.reader.Missed() }

// TrimEvents forgets the events that every receiver has read. Package app calls
// it after each tick and frame. It panics inside a query or a system.
func (w *World) TrimEvents() {
	w.mustBeIdle("TrimEvents")
	for _, ch := range w.channels {
		ch.trim()
	}
}

// channel is the queue of one type of event, whatever the type.
type channel interface {
	keyed
	trim()
	empty()
	hash(w *World) (layout.Digest, bool)
	save(w *World, reuse savedChannel) savedChannel
}

type savedChannel interface{ restore(w *World) }

type typedChannel[T any] struct {
	*layout.Type
	name      string
	queue     event.Queue[T]
	receivers []*Receiver[T] // those of the simulation, in name order
}

func channelOf[T any](w *World) *typedChannel[T] {
	for _, ch := range w.channels {
		if ch, ok := ch.(*typedChannel[T]); ok {
			return ch
		}
	}
	typ := reflect.TypeFor[T]()
	ch := &typedChannel[T]{Type: w.types.Of(typ), name: stableName(typ)}
	if ch.name == "" {
		panic(fmt.Sprintf("ecs: %v cannot be an event: declare a named type for it, such as a struct", typ))
	}
	if _, taken := findByName(w.channels, ch.name); taken {
		panic(fmt.Sprintf("ecs: %v and another event are both named %q: give one a method StableName() string", typ, ch.name))
	}
	w.channels = insertByName(w.channels, channel(ch))
	return ch
}

func (ch *typedChannel[T]) key() string { return ch.name }
func (ch *typedChannel[T]) trim()       { ch.queue.Trim() }
func (ch *typedChannel[T]) empty()      { ch.queue.Reset(nil, 0) }

// pending returns the events that the simulation may yet read.
func (ch *typedChannel[T]) pending() []T {
	events := ch.queue.Batch()
	for _, r := range ch.receivers {
		if r.reader.Len() > len(events) {
			events = r.reader.Peek()
		}
	}
	return events
}

func (ch *typedChannel[T]) hash(w *World) (d layout.Digest, present bool) {
	events := ch.pending()
	d.Add(uint64(len(events)))
	w.hasher.Hash(&d, ch.Type, unsafe.Pointer(unsafe.SliceData(events)), len(events))
	for _, r := range ch.receivers {
		if n := r.reader.Len(); n > 0 {
			d.AddString(r.name)
			d.Add(uint64(n))
		}
	}
	return d, len(events) > 0
}

type savedEvents[T any] struct {
	events []T
	batch  int
	unread []unread
}

type unread struct {
	receiver string
	count    int
}

func (ch *typedChannel[T]) save(w *World, reuse savedChannel) savedChannel {
	saved, ok := reuse.(*savedEvents[T])
	if !ok {
		saved = new(savedEvents[T])
	}
	clear(saved.events)
	saved.events = append(saved.events[:0], ch.pending()...)
	saved.batch = len(ch.queue.Batch())
	ch.detach(w, saved.events)
	saved.unread = saved.unread[:0]
	for _, r := range ch.receivers {
		saved.unread = append(saved.unread, unread{r.name, r.reader.Len()})
	}
	return saved
}

func (saved *savedEvents[T]) restore(w *World) {
	ch := channelOf[T](w)
	ch.queue.Reset(saved.events, saved.batch)
	for _, u := range saved.unread {
		if i, ok := findByName(ch.receivers, u.receiver); ok {
			ch.receivers[i].reader.Rewind(u.count)
		}
	}
	ch.detach(w, ch.pending())
}

// detach replaces what the events point to with deep copies.
func (ch *typedChannel[T]) detach(w *World, events []T) {
	w.cloner.Detach(ch.Type, unsafe.Pointer(unsafe.SliceData(events)), len(events))
}
