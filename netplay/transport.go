package netplay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Conn carries messages both ways: whole, once each, and in order. One goroutine uses
// it. No method waits, which is why Close has no error to give.
type Conn interface {
	// Send queues a message, and does not keep the slice. It fails if the connection
	// has ended, or too much is waiting.
	Send(message []byte) error
	// Receive returns the next message, or nil if none has come. The slice is good
	// until the next call. After the last it gives the error that ended the connection.
	Receive() ([]byte, error)
	// Close ends the connection once what was sent has gone.
	Close()
}

// Listener brings a server its connections.
type Listener interface {
	// Accept returns a new connection, or nil if there is none. It does not wait.
	Accept() Conn
	// Close takes no more, and gives those that were closed a moment to finish. When a menu
	// ends the match, another goroutine calls it.
	Close()
}

// ErrClosed is, or is wrapped by, the error of a connection that either end has
// closed or lost.
var ErrClosed = errors.New("the connection is closed")

// ErrRejected is wrapped by the error of a connection that the server has turned away, so that
// dialling again would not help.
var ErrRejected = errors.New("it turned the connection away")

var (
	errMalformed  = errors.New("a message is malformed")
	errNotReading = errors.New("the other end has stopped reading")
	errTooLarge   = fmt.Errorf("a message is over the limit of %d bytes", maxClientBytes)
	errLeft       = fmt.Errorf("the player has quit, and %w", ErrClosed)
)

// mailbox is a bounded queue of messages from one goroutine to another. They lie end
// to end, each after its length, in two buffers: one fills while the other is read.
type mailbox struct {
	mu               sync.Mutex
	filling, reading []byte
	at               int // in reading
	err              error
}

const (
	maxMailboxBytes = 4 << 20
	maxSpare        = 64 << 10 // a larger buffer is not kept after a burst
	lengthBytes     = 4
)

func (m *mailbox) held() int { return len(m.filling) + len(m.reading) - m.at }

// put copies a message in. A mailbox that overflows is ended.
func (m *mailbox) put(message []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil && m.held() > maxMailboxBytes {
		m.filling, m.reading = nil, nil
		m.at = 0
		m.err = errNotReading
	}
	if m.err == nil {
		m.filling = binary.LittleEndian.AppendUint32(m.filling, uint32(len(message)))
		m.filling = append(m.filling, message...)
	}
	return m.err
}

// take is [Conn.Receive].
func (m *mailbox) take() ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.at == len(m.reading) { // all is read: swap the buffers
		if len(m.filling) == 0 {
			return nil, m.err
		}
		if cap(m.reading) > maxSpare {
			m.reading = nil
		}
		m.filling, m.reading = m.reading[:0], m.filling
		m.at = 0
	}
	start := m.at + lengthBytes
	m.at = start + int(binary.LittleEndian.Uint32(m.reading[m.at:]))
	return m.reading[start:m.at:m.at], nil
}

// end takes no more messages. Of several errors the first counts.
func (m *mailbox) end(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil {
		m.err = err
	}
}

// acceptQueue holds a listener's connections until they are accepted.
type acceptQueue struct {
	mu      sync.Mutex
	waiting []Conn
	closed  bool
}

// offer reports whether there was room. If so it has called taken, before any close.
func (q *acceptQueue) offer(conn Conn, limit int, taken func()) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || len(q.waiting) >= limit {
		return false
	}
	q.waiting = append(q.waiting, conn)
	taken()
	return true
}

func (q *acceptQueue) accept() (conn Conn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) > 0 {
		conn = q.waiting[0]
		q.waiting = slices.Delete(q.waiting, 0, 1)
	}
	return conn
}

func (q *acceptQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, conn := range q.waiting {
		conn.Close()
	}
	q.waiting = nil
	q.closed = true
}

// Loopback is a [Listener] that connects apps in one process, with no socket. Its
// zero value works, and it is safe for concurrent use.
type Loopback struct {
	// Datagrams makes each connection a [DatagramConn].
	Datagrams bool

	queue acceptQueue
}

// Dial returns a client's end of a new connection.
func (l *Loopback) Dial() Conn {
	nearPipe, farPipe := newPipes()
	var near, far Conn = nearPipe, farPipe
	if l.Datagrams {
		nearDatagrams, farDatagrams := newPipes()
		near, far = datagramPipe{nearPipe, nearDatagrams}, datagramPipe{farPipe, farDatagrams}
	}
	if !l.queue.offer(far, maxPlayers, func() {}) {
		far.Close()
	}
	return near
}

// Accept is [Listener.Accept].
func (l *Loopback) Accept() Conn { return l.queue.accept() }

// Close is [Listener.Close].
func (l *Loopback) Close() { l.queue.close() }

// pipe is one end of a [Loopback] connection.
type pipe struct{ in, out *mailbox }

func newPipes() (near, far pipe) {
	up, down := new(mailbox), new(mailbox)
	return pipe{in: down, out: up}, pipe{in: up, out: down}
}

func (p pipe) Send(message []byte) error { return p.out.put(message) }
func (p pipe) Receive() ([]byte, error)  { return p.in.take() }
func (p pipe) Close() {
	p.in.end(ErrClosed)
	p.out.end(ErrClosed)
}
