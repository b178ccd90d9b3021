package netplay

import (
	"net/url"

	"github.com/shoal/shoal/netplay/internal/rtc"
	"github.com/shoal/shoal/online"
)

// noUDP is the value of [Options.UDP] that turns datagrams off.
const noUDP = "off"

// channelConn is a [Conn] that gains datagrams by a WebRTC data channel. Once a client has been let
// in, it sends an offer on the ordered stream, and a server with a UDP port answers. If anything
// fails, then or later, it merely has no datagrams.
type channelConn struct {
	Conn
	channel    *rtc.Channel // nil until there has been an offer
	signalling bool         // the channel's description has yet to be sent

	host     string                                   // on a client, that of the server
	accept   func(offer []byte) (*rtc.Channel, error) // on a server
	welcomed bool                                     // which has let the client in
}

// withChannel gives datagrams to a client's connection to an address, if its server has them.
func withChannel(conn Conn, address string) Conn {
	u, err := url.Parse(address)
	if err != nil {
		return conn // which fails, and says why
	}
	return &channelConn{Conn: conn, host: u.Hostname()}
}

func (c *channelConn) Send(message []byte) error {
	c.welcomed = c.welcomed || c.accept != nil && isOfType(message, welcomeMessage)
	return c.Conn.Send(message)
}

func (c *channelConn) Receive() ([]byte, error) {
	if c.signalling {
		if description := c.channel.Signal(); description != nil {
			c.signalling = false
			_ = c.Conn.Send(append([]byte{channelMessage}, description...)) // the read meets the fault too
		}
	}
	message, err := c.Conn.Receive()
	isClient := c.accept == nil
	switch {
	case isClient && c.channel == nil && isOfType(message, welcomeMessage):
		c.channel = rtc.Dial(c.host)
		c.signalling = true
	case isClient && c.channel != nil && isOfType(message, channelMessage):
		c.channel.Answer(message[1:])
	case c.welcomed && c.channel == nil && isOfType(message, channelMessage):
		c.channel, _ = c.accept(message[1:]) // a bad offer gets no answer
		c.signalling = c.channel != nil
	}
	return message, err // a description too, so that it counts against the limits
}

func (c *channelConn) Close() {
	if c.channel != nil {
		c.channel.Close()
	}
	c.Conn.Close()
}

func (c *channelConn) HasDatagrams() bool { return c.channel != nil && c.channel.IsUp() }

func (c *channelConn) SendDatagram(message []byte) {
	if c.channel != nil {
		c.channel.Send(message)
	}
}

func (c *channelConn) ReceiveDatagram() []byte {
	if c.channel == nil {
		return nil
	}
	return c.channel.Receive()
}

func isOfType(message []byte, messageType byte) bool {
	return len(message) > 0 && message[0] == messageType
}

// channelGuest is the connection of a player to a room, on a server that has a UDP port.
type channelGuest struct {
	online.Guest
	accept func(offer []byte) (*rtc.Channel, error)
}

// channelListener gives datagrams to the connections of a listener.
type channelListener struct {
	Listener
	accept func(offer []byte) (*rtc.Channel, error) // nil if the server has no UDP port
}

func (l *channelListener) Accept() Conn {
	conn := l.Listener.Accept()
	if conn == nil || l.accept == nil {
		return conn
	}
	return &channelConn{Conn: conn, accept: l.accept}
}
