package netplay

import (
	"context"
	"time"
)

// closeTime is how long a closed connection has to send what is left.
const closeTime = 2 * time.Second

// Dial starts to connect to a ws:// or wss:// address, natively or from a browser.
// A failure comes out of [Conn.Receive]. Only the system's certificates are trusted.
// Once a server with a UDP port has let the client in, the connection gains datagrams.
func Dial(address string) Conn { return withChannel(dialSocket(address), address) }

// socket is a WebSocket behind two mailboxes, with a goroutine for each.
type socket struct {
	in, out mailbox
	wake    chan struct{}
	ctx     context.Context // cancelling it cuts the connection
	abort   context.CancelFunc
}

func newSocket() *socket {
	s := &socket{wake: make(chan struct{}, 1)}
	s.ctx, s.abort = context.WithCancel(context.Background())
	return s
}

func (s *socket) Send(message []byte) error {
	defer s.wakeWriter()
	return s.out.put(message)
}

func (s *socket) Receive() ([]byte, error) { return s.in.take() }

func (s *socket) Close() {
	s.end(ErrClosed)
	time.AfterFunc(closeTime, s.abort)
}

func (s *socket) end(err error) {
	s.in.end(err)
	s.out.end(err)
	s.wakeWriter()
}

func (s *socket) wakeWriter() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
