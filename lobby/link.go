package lobby

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// A link is PAGE#lobby=SERVER&code=CODE, or with no page SERVER#code=CODE. A browser sends
// nothing after the # to the page's own server.

func makeLink(page, server, code string) string {
	if page == "" {
		return server + "#" + url.Values{"code": {code}}.Encode()
	}
	page, _, _ = strings.Cut(page, "#")
	return page + "#" + url.Values{"lobby": {server}, "code": {code}}.Encode()
}

// parseLink returns the server and the code of what [Client.Link] has made. Any other text is
// returned as a code, with no server.
func parseLink(text string) (server, code string) {
	before, after, _ := strings.Cut(strings.TrimSpace(text), "#")
	values, _ := url.ParseQuery(after) // it keeps the pairs that it can read
	switch {
	case !values.Has("code"):
		return "", text
	case strings.HasPrefix(before, "ws"):
		return before, values.Get("code")
	}
	return values.Get("lobby"), values.Get("code")
}

// cleanAddress returns a server's address with a scheme, and with no slash at its end.
func cleanAddress(address string) (string, error) {
	address = strings.TrimSpace(address)
	if address == "" {
		return "", errors.New("no server has been named: start the game with --lobby ws://HOST:PORT")
	}
	full := address
	if !strings.Contains(full, "://") {
		full = "ws://" + full
	}
	u, err := url.Parse(full)
	if err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return "", fmt.Errorf("%.80q is not a server's address, such as ws://127.0.0.1:7777", address)
	}
	return strings.TrimRight(u.String(), "/"), nil
}
