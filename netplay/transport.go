package netplay

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Conn carries messages both ways: whole, once each, and in order. No method waits.
// One goroutine uses it.
type Conn interface {
	// Send queues a copy of a message. It fails if the connection has ended, or too
	// much is waiting.
	Send(message []byte) error
	// Receive returns the next message, or nil if none has come. After the last it
	// gives the error that ended the connection.
	Receive() ([]byte, error)
	// Close ends the connection once what was sent has gone.
	Close()
}

// Listener brings a server its connections.
type Listener interface {
	// Accept returns a new connection, or nil if there is none. It does not wait.
	Accept() Conn
	// Close takes no more, and gives those that were closed a moment to finish.
	Close()
}

// ErrClosed is, or is wrapped by, the error of a connection that either end has
// closed or lost.
var ErrClosed = errors.New("the connection is closed")

var (
	errNotReading = errors.New("the other end has stopped reading")
	errTooLarge   = fmt.Errorf("a message is over the limit of %d bytes", mostClientBytes)
	errTurnedAway = errors.New("it turned the connection away")
)

// mailbox is a bounded queue of messages between goroutines.
type mailbox struct {
	mu       sync.Mutex
	messages [][]byte
	bytes    int
	err      error
}

// mostMailBytes bounds a mailbox. Each message counts as at least mailOverhead.
const mostMailBytes, mailOverhead = 4 << 20, 64

// put keeps the message. A mailbox that overflows is ended.
func (m *mailbox) put(message []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil && m.bytes > mostMailBytes {
		m.messages, m.err = nil, errNotReading
	}
	if m.err == nil {
		m.messages, m.bytes = append(m.messages, message), m.bytes+len(message)+mailOverhead
	}
	return m.err
}

func (m *mailbox) take() ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.messages) == 0 {
		return nil, m.err
	}
	message := m.messages[0]
	m.messages[0] = nil
	m.messages, m.bytes = m.messages[1:], m.bytes-len(message)-mailOverhead
	return message, nil
}

// end takes no more messages. Of several errors the first counts.
func (m *mailbox) end(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil {
		m.err = err
	}
}

// clone never returns nil, which would be no message.
func clone(message []byte) []byte { return append([]byte{}, message...) }

// Loopback connects apps in one process, with no socket. Its zero value works, and
// it is safe for concurrent use.
type Loopback struct {
	mu      sync.Mutex
	waiting []Conn
	closed  bool
}

// Dial returns a client's end of a new connection.
func (l *Loopback) Dial() Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	up, down := new(mailbox), new(mailbox)
	if l.closed {
		pipe{up, down}.Close()
	} else {
		l.waiting = append(l.waiting, pipe{up, down})
	}
	return pipe{down, up}
}

// Accept is [Listener.Accept].
func (l *Loopback) Accept() (conn Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) > 0 {
		conn = l.waiting[0]
		l.waiting = slices.Delete(l.waiting, 0, 1)
	}
	return conn
}

// Close is [Listener.Close].
func (l *Loopback) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.waiting {
		conn.Close()
	}
	l.waiting, l.closed = nil, true
}

type pipe struct{ in, out *mailbox }

func (p pipe) Send(message []byte) error { return p.out.put(clone(message)) }
func (p pipe) Receive() ([]byte, error)  { return p.in.take() }
func (p pipe) Close()                    { p.in.end(ErrClosed); p.out.end(ErrClosed) }
