//go:build offline

package netplay

// Dial gives a connection that has ended. "shoal build" sets the tag offline for a Lua game
// that has no use for a network, so that it links no HTTP, TLS or WebRTC.
func Dial(string) Conn {
	near, far := newPipes()
	far.Close()
	return near
}
