// Package rescue lets a plugin keep a window open after a frame has failed.
package rescue

import "github.com/shoal/shoal/event"

// Failure is published, as a pointer, on the bus of an app whose frame has failed. A
// listener that will show the error, and wait for it to be mended, sets Taken.
type Failure struct {
	Err   error
	Taken bool
}

// Offer reports whether a listener has taken an error.
func Offer(bus *event.Bus, err error) bool {
	failure := &Failure{Err: err}
	event.Publish(bus, failure)
	return failure.Taken
}
