package locale

import "syscall/js"

// systemLanguage returns the code of the player's language, or what is no code.
func systemLanguage() string {
	navigator := js.Global().Get("navigator")
	if !navigator.Truthy() {
		return ""
	}
	return navigator.Get("language").String()
}
