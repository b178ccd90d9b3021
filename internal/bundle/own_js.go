package bundle

import "syscall/js"

// Own opens the bundle that the page has fetched. The error is [ErrNone] unless
// the program was shipped with one.
func Own() (*Bundle, error) {
	fetched := js.Global().Get("shoalBundle")
	if !fetched.Truthy() {
		return nil, ErrNone
	}
	data := make([]byte, fetched.Length())
	js.CopyBytesToGo(data, fetched)
	return Decode(data)
}
