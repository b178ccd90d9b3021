package launch

import "syscall/js"

// namePage gives a browser's tab the game's title, as a window would have.
func namePage(title string) {
	if page := js.Global().Get("document"); page.Truthy() && title != "" {
		page.Set("title", title)
	}
}
