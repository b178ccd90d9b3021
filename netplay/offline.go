//go:build offline

package netplay

import "errors"

// dialSocket fails. "shoal build" sets the tag offline for a Lua game that has no use for a
// network, so that it links no HTTP, TLS or WebRTC.
func dialSocket(string) *socket {
	s := newSocket()
	s.end(errors.New("this build has no network"))
	return s
}
