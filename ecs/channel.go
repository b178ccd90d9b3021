package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/schema"
)

// channel is the queue of one type of event, whatever the type.
type channel interface {
	keyed
	trim()
	empty()
	hash(w *World) (schema.Digest, bool)
	save(w *World, reuse savedChannel) savedChannel
	eventType() reflect.Type
	list() List
	fill(List)
}

type savedChannel interface {
	noteUnread(w *World)
	restore(w *World)
	bytes() int
}

type typedChannel[T any] struct {
	typ       *schema.Type
	name      string
	queue     event.Queue[T]
	receivers []*Receiver[T] // those of the simulation, in name order
	observers []*observer[T] // the other receivers
	trimmed   int            // how many events were sent before the batch
	owed      []T            // during a restore: the longest run that an observer is owed
}

// observer is a receiver outside the simulation. A restore takes back only the events that
// were sent after its snapshot: the observer is still owed any earlier ones that it has not read.
type observer[T any] struct {
	reader *event.Reader[T]
	owed   int // during a restore
}

// sent returns how many events there have been.
func (ch *typedChannel[T]) sent() int { return ch.trimmed + len(ch.queue.Batch()) }

func channelOf[T any](w *World) *typedChannel[T] {
	for _, ch := range w.channels {
		if ch, ok := ch.(*typedChannel[T]); ok {
			return ch
		}
	}
	typ := schema.For[T]()
	ch := &typedChannel[T]{typ: typ, name: typ.StableName()}
	if ch.name == "" {
		panic(fmt.Sprintf("ecs: %v cannot be an event: declare a named type for it, such as a struct", typ.Go))
	}
	if _, taken := findByName(w.channels, ch.name); taken {
		panic(fmt.Sprintf("ecs: %v and another event are both named %q: give one a method StableName() string", typ.Go, ch.name))
	}
	w.wakeChannel(ch)
	w.channels = insertByName(w.channels, channel(ch))
	return ch
}

func (ch *typedChannel[T]) key() string { return ch.name }

func (ch *typedChannel[T]) eventType() reflect.Type { return ch.typ.Go }

// trim ends a batch. It gives up an awaited receiver that has begun to miss events: its
// system is gone.
func (ch *typedChannel[T]) trim() {
	ch.trimmed = ch.sent()
	ch.queue.Trim()
	ch.dropAwaited(1)
}

func (ch *typedChannel[T]) empty() {
	ch.dropAwaited(0)
	ch.queue.Reset(nil, 0)
}

// dropAwaited removes the awaited receivers that have missed at least so many events.
func (ch *typedChannel[T]) dropAwaited(missed int) {
	ch.receivers = slices.DeleteFunc(ch.receivers, func(r *Receiver[T]) bool {
		drop := r.awaited && r.Missed() >= missed
		if drop {
			r.reader.Close()
		}
		return drop
	})
}

// await keeps a place in the queue for a system's receiver, unless it has one.
func (ch *typedChannel[T]) await(system string) {
	if _, ok := findByName(ch.receivers, system); !ok {
		ch.receivers = insertByName(ch.receivers, &Receiver[T]{reader: ch.queue.NewReader(), name: system, awaited: true})
	}
}

// newReceiver returns the receiver that awaits a scope, or else a new one.
func (ch *typedChannel[T]) newReceiver(s *scope) *Receiver[T] {
	if i, ok := findByName(ch.receivers, s.name); ok && ch.receivers[i].awaited && !s.observer {
		ch.receivers[i].awaited = false
		return ch.receivers[i]
	}
	r := &Receiver[T]{reader: ch.queue.NewReader(), name: s.name}
	if !s.observer {
		ch.receivers = insertByName(ch.receivers, r)
		return r
	}
	o := &observer[T]{reader: r.reader}
	ch.observers = append(ch.observers, o)
	s.closers = append(s.closers, func() {
		ch.observers = slices.DeleteFunc(ch.observers, func(other *observer[T]) bool { return other == o })
	})
	return r
}

func (ch *typedChannel[T]) fill(list List) {
	for _, u := range list.Unread {
		ch.await(u.System)
	}
	ch.reset(list.Values.Interface().([]T), list.Batch, list.Unread)
}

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

func (ch *typedChannel[T]) hash(w *World) (d schema.Digest, present bool) {
	events := ch.pending()
	d.Add(uint64(len(events)))
	w.hasher.Hash(&d, ch.typ, unsafe.Pointer(unsafe.SliceData(events)), len(events))
	for _, r := range ch.receivers {
		if n := r.reader.Len(); n > 0 {
			d.AddString(r.name)
			d.Add(uint64(n))
		}
	}
	return d, len(events) > 0
}

type savedEvents[T any] struct {
	source  *typedChannel[T]
	sent    int
	events  []T
	batch   int
	unread  []UnreadEvents
	awaited []string
}

func (ch *typedChannel[T]) save(w *World, reuse savedChannel) savedChannel {
	saved, ok := reuse.(*savedEvents[T])
	if !ok {
		saved = new(savedEvents[T])
	}
	saved.source = ch
	saved.sent = ch.sent()
	clear(saved.events)
	saved.events = append(saved.events[:0], ch.pending()...)
	saved.batch = len(ch.queue.Batch())
	ch.detach(w, saved.events)
	saved.unread = ch.appendUnread(saved.unread[:0])
	saved.awaited = saved.awaited[:0]
	for _, r := range ch.receivers {
		if r.awaited {
			saved.awaited = append(saved.awaited, r.name)
		}
	}
	return saved
}

// noteUnread works out what the observers are owed, before the queue is emptied.
func (saved *savedEvents[T]) noteUnread(w *World) {
	ch := channelOf[T](w)
	later := ch.sent() - saved.sent
	if ch != saved.source || later < 0 {
		return
	}
	for _, o := range ch.observers {
		o.owed = max(o.reader.Len()-later, 0)
		if o.owed > len(ch.owed) {
			ch.owed = append(ch.owed[:0], o.reader.Peek()[:o.owed]...)
		}
	}
}

func (saved *savedEvents[T]) restore(w *World) {
	ch := channelOf[T](w)
	for _, system := range saved.awaited {
		ch.await(system)
	}

	// The snapshot's events and those that are owed end with the same one.
	events := saved.events
	if earlier := len(ch.owed) - len(events); earlier > 0 {
		copy(ch.owed[earlier:], events)
		events = ch.owed
	}
	ch.reset(events, saved.batch, saved.unread)
	ch.detach(w, ch.pending())
	ch.trimmed = saved.sent - saved.batch
	for _, o := range ch.observers {
		o.reader.Rewind(o.owed)
		o.owed = 0
	}
	clear(ch.owed)
	ch.owed = ch.owed[:0]
}

func (ch *typedChannel[T]) appendUnread(dst []UnreadEvents) []UnreadEvents {
	for _, r := range ch.receivers {
		if n := r.reader.Len(); n > 0 {
			dst = append(dst, UnreadEvents{r.name, n})
		}
	}
	return dst
}

// reset replaces the queue's events, and what each receiver has yet to read.
func (ch *typedChannel[T]) reset(events []T, batch int, unread []UnreadEvents) {
	ch.queue.Reset(events, batch)
	for _, u := range unread {
		if i, ok := findByName(ch.receivers, u.System); ok {
			ch.receivers[i].reader.Rewind(u.Count)
		}
	}
}

// detach replaces what the events point to with deep copies.
func (ch *typedChannel[T]) detach(w *World, events []T) {
	w.cloner.Detach(ch.typ, unsafe.Pointer(unsafe.SliceData(events)), len(events))
}
