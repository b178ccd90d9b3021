//go:build !headless

package window

import "syscall/js"

// pageCanvas returns the element that Ebitengine draws on.
func pageCanvas() js.Value {
	return js.Global().Get("document").Call("querySelector", "body > canvas[tabindex]")
}

// listen has a function called with each event of some types, for as long as the page lasts.
func listen(target js.Value, handle func(event js.Value), types ...string) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	for _, name := range types {
		target.Call("addEventListener", name, listener)
	}
}

// eventQueue holds what listeners have to tell input.Devices, in order, until a frame
// polls. A listener may run while a frame waits for something, so it must not tell at once.
type eventQueue []func()

func (q *eventQueue) add(report func()) { *q = append(*q, report) }

func (q *eventQueue) flush() {
	for _, report := range *q {
		report()
	}
	clear(*q)
	*q = (*q)[:0]
}
