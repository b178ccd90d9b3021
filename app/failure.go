package app

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
)

// SystemError reports a system that panicked, or called [Setup.Fail].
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
		s.failure = &SystemError{System: s.name, Err: err, Stack: string(debug.Stack()), where: culprit()}
	}()
	run()
}

// culprit returns the place of the innermost caller that is not Go's runtime or
// the machinery that runs systems.
func culprit() string {
	module := path.Dir(reflect.TypeFor[App]().PkgPath())
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		switch pkg, _, _ := strings.Cut(strings.TrimPrefix(f.Function, module), "."); pkg {
		case "runtime", "/app", "/ecs", "/jobs":
		default:
			return fmt.Sprintf(" at %s:%d", path.Base(f.File), f.Line)
		}
	}
	return ""
}
