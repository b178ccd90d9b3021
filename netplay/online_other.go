//go:build !js && !offline

package netplay

import (
	"github.com/shoal/shoal/online"
	httpserver "github.com/shoal/shoal/server"
)

// listen opens a port, and serves the clients that come to it.
func (m *match) listen(o online.Options, options ServeOptions) error {
	sockets := &WebSocket{Origins: o.Origins}
	listener := &channelListener{Listener: sockets}
	m.serve(listener, options)
	o.Token = options.Token
	address, stop, err := httpserver.Open(m.app, o, sockets, func() httpserver.Stats {
		s := &m.session
		return httpserver.Stats{Clients: s.Clients, Sent: s.Sent, Received: s.Received, Refused: s.Refused, Dropped: s.Dropped}
	})
	m.session.Address = address
	m.server.stopListening = stop
	if err != nil {
		return err
	}
	if port := m.openUDP(address, o); port != nil {
		listener.accept = port.Accept
		m.server.stopListening = func() {
			stop()
			port.Close()
		}
	}
	return nil
}
