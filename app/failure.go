package app

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/blame"
)

// SystemError reports a system that panicked, or called [Setup.Fail], or a listener
// of [Ticking] or [Ticked] that panicked.
type SystemError struct {
	System string
	// Err is what the system failed or panicked with.
	Err error
	// Stack is the stack at a panic, and otherwise empty.
	Stack string

	where string // the file and line of the panic
}

func (e *SystemError) Error() string {
	if e.Stack == "" {
		return fmt.Sprintf("system %q: %v", e.System, e.Err)
	}
	return fmt.Sprintf("system %q panicked%s: %v", e.System, e.where, e.Err)
}

// Unwrap returns Err.
func (e *SystemError) Unwrap() error { return e.Err }

// OrderError reports an order that cannot be met: a cycle, a name that does not exist,
// or a system in a phase on the wrong side.
type OrderError struct {
	// Systems names those of the cycle, or else the one that declared the order.
	Systems []string
	Err     error
}

func (e *OrderError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *OrderError) Unwrap() error { return e.Err }

// OnFailure adds a handler for [App.HandleFailure]. It returns true if it takes care of
// the error, as by pausing the game and showing it until a script is mended.
func (a *App) OnFailure(handle func(err error) (handled bool)) {
	a.failureHandlers = append(a.failureHandlers, handle)
}

// HandleFailure offers the error of a frame to the handlers, in the order that they were
// added, and reports whether one took it. A window then stays open, and runs more frames.
func (a *App) HandleFailure(err error) bool {
	return slices.ContainsFunc(a.failureHandlers, func(handle func(error) bool) bool { return handle(err) })
}

// protect calls run, and makes a panic the system's failure.
func (s *system) protect(run func()) {
	defer func() {
		r := recover()
		if r == nil || s.failure != nil {
			return
		}
		err, ok := r.(error)
		if !ok {
			err = fmt.Errorf("%v", r)
		}
		s.failure = &SystemError{System: s.name, Err: err, Stack: string(debug.Stack()), where: blame.Place()}
	}()
	run()
}

// publish publishes an event, and reports a listener's panic as that of a system.
func publish[T any](bus *event.Bus, name string, notice T) error {
	listeners := system{name: name}
	listeners.protect(func() { event.Publish(bus, notice) })
	if listeners.failed() {
		return listeners.failure
	}
	return nil
}
