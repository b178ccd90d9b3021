package save_test

import (
	"syscall/js"
	"testing"
)

func TestSlotsAreInLocalStorage(t *testing.T) {
	js.Global().Call("eval", `{
		const items = new Map([["another/key", ""]])
		Object.defineProperty(globalThis, "localStorage", {configurable: true, value: {
			get length() { return items.size },
			key: i => [...items.keys()][i],
			getItem: key => items.get(key) ?? null,
			removeItem: key => items.delete(key),
			setItem(key, value) {
				if (this.full) throw new Error("quota exceeded")
				items.set(key, value)
			},
		}})
	}`)
	a, saves := busy(t, 1)
	testSlots(t, a, saves)
	js.Global().Get("localStorage").Set("full", true)
	wantError(t, saves.Save("one"), "quota exceeded")
	must(t, saves.Load("one"))

	js.Global().Call("eval", `Object.defineProperty(globalThis, "localStorage", {get() { throw new Error("denied") }})`)
	wantError(t, saves.Load("one"), "denied")
}
