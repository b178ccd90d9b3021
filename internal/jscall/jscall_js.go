// Package jscall calls JavaScript that may throw, which package syscall/js turns into a panic.
package jscall

import (
	"errors"
	"syscall/js"
)

// Global returns a global variable, and may be used under [Try]. Reading some of them throws,
// as localStorage does where storage is blocked. No recover catches that in [js.Value.Get].
func Global(name string) js.Value {
	return js.Global().Get("Reflect").Call("get", js.Global(), name)
}

// Try calls a function. The error says what JavaScript threw in it, or that it used a value
// which this browser lacks.
func Try(call func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case js.Error:
			err = Error(fault.Value)
		case *js.ValueError:
			err = errors.New("this browser does not have it")
		default:
			panic(fault)
		}
	}()
	call()
	return nil
}

// Error returns an exception as an error that gives its name and message.
func Error(exception js.Value) error {
	return errors.New(js.Global().Call("String", exception).String())
}
