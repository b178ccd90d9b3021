// Package event passes typed messages between the parts of a program.
//
// A [Bus] calls its listeners at once: see [Subscribe] and [Publish]. A [Queue]
// keeps events until each [Reader] has had them. Systems reach queues through
// ecs.SenderOf and ecs.ReceiverOf.
package event

import (
	"reflect"
	"slices"
)

// Bus delivers each event to the listeners of its type. The zero value is
// ready. It is not safe for use by several goroutines.
type Bus struct {
	topics map[reflect.Type]any // *topic[T] by T
}

// topic's list is replaced rather than changed in place, so a delivery under way
// keeps its own.
type topic[T any] struct{ listeners []*listener[T] }

type listener[T any] struct{ call func(T) }

// Subscribe calls listen for each later event of type T, until the returned
// function is called. Both may be done from inside a listener: a new listener
// misses the event being delivered, and one that is unsubscribed is not called
// again.
func Subscribe[T any](b *Bus, listen func(T)) (unsubscribe func()) {
	t, ok := b.topics[reflect.TypeFor[T]()].(*topic[T])
	if !ok {
		if b.topics == nil {
			b.topics = map[reflect.Type]any{}
		}
		t = new(topic[T])
		b.topics[reflect.TypeFor[T]()] = t
	}
	l := &listener[T]{listen}
	t.listeners = append(t.listeners, l)
	return func() {
		l.call = nil
		if i := slices.Index(t.listeners, l); i >= 0 {
			t.listeners = slices.Concat(t.listeners[:i], t.listeners[i+1:])
		}
	}
}

// Publish calls the listeners of type T, in the order that they subscribed. An
// event that a listener publishes is delivered before that call returns.
func Publish[T any](b *Bus, event T) {
	if t, ok := b.topics[reflect.TypeFor[T]()].(*topic[T]); ok {
		for _, l := range t.listeners {
			if l.call != nil {
				l.call(event)
			}
		}
	}
}
