package netplay

import (
	"slices"

	"github.com/shoal/shoal/netplay/internal/rtc"
)

// MaxDatagram is the size in bytes of the largest datagram. It fits in one packet on any path.
const MaxDatagram = rtc.MaxDatagram

// DatagramConn is a [Conn] that can also carry datagrams: messages that arrive whole, but may
// be lost, doubled or overtaken, and so never wait for one another. Without them, the same
// messages go on the ordered stream.
type DatagramConn interface {
	Conn
	// HasDatagrams reports whether datagrams can be sent now. That may change at any time.
	HasDatagrams() bool
	// SendDatagram sends a message of 1 to [MaxDatagram] bytes, or loses it. It does not keep the slice.
	SendDatagram(message []byte)
	// ReceiveDatagram returns a datagram that has come, or nil. The slice is good until the next call.
	ReceiveDatagram() []byte
}

// datagramsOf returns a connection if it can send datagrams now, and otherwise nil.
func datagramsOf(conn Conn) DatagramConn {
	if d, ok := conn.(DatagramConn); ok && d.HasDatagrams() {
		return d
	}
	return nil
}

// receiveAny returns the next message of the ordered stream or, if there is none, a datagram.
func receiveAny(conn Conn) (message []byte, ordered bool, err error) {
	message, err = conn.Receive()
	d, ok := conn.(DatagramConn)
	if message != nil || err != nil || !ok {
		return message, true, err
	}
	return d.ReceiveDatagram(), false, nil
}

// mayBeDatagram reports whether a message is of a type that bears loss and disorder.
func mayBeDatagram(message []byte) bool {
	return len(message) > 0 && slices.Contains([]byte{inputMessage, updateMessage, fragmentMessage, inputsMessage, ticksMessage}, message[0])
}

// datagramPipe is one end of a [Loopback] connection that has datagrams. It loses none itself.
type datagramPipe struct {
	pipe
	datagrams pipe
}

func (datagramPipe) HasDatagrams() bool { return true }

func (p datagramPipe) SendDatagram(message []byte) { _ = p.datagrams.Send(message) } // so it is lost

func (p datagramPipe) ReceiveDatagram() []byte {
	message, _ := p.datagrams.Receive() // the ordered stream reports the end
	return message
}
