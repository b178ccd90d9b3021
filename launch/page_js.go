package launch

import "syscall/js"

// setPageTitle gives a browser's tab the game's title, as a window would have.
func setPageTitle(title string) {
	if page := js.Global().Get("document"); page.Truthy() && title != "" {
		page.Set("title", title)
	}
}
