package launch

import (
	"crypto/rand"
	"net/url"
	"strings"
	"syscall/js"

	"github.com/shoal/shoal/internal/jscall"
)

// pageSetting returns a value from the page's address: after its "?", or after its
// "#", which the browser does not send to the web server.
func pageSetting(name string) string {
	location := js.Global().Get("location")
	if !location.Truthy() {
		return ""
	}
	query := strings.TrimPrefix(location.Get("search").String(), "?") + "&" + strings.TrimPrefix(location.Get("hash").String(), "#")
	values, _ := url.ParseQuery(query) // it keeps the pairs that it can read
	return values.Get(name)
}

// pageAddress returns the address of the page, without its settings.
func pageAddress() string {
	location := js.Global().Get("location")
	if !location.Truthy() {
		return ""
	}
	return location.Get("origin").String() + location.Get("pathname").String()
}

// playerSecret returns a secret that lasts across reloads of the page, if it may.
func playerSecret() string {
	const item = "shoal-player"
	secret := rand.Text()
	_ = jscall.Try(func() { // where storage is blocked, a reload makes a new player
		storage := jscall.Global("localStorage")
		if kept := storage.Call("getItem", item); kept.Truthy() {
			secret = kept.String()
		} else {
			storage.Call("setItem", item, secret)
		}
	})
	return secret
}

// setPageTitle gives a browser's tab the game's title, as a window would have.
func setPageTitle(title string) {
	if page := js.Global().Get("document"); page.Truthy() && title != "" {
		page.Set("title", title)
	}
}
