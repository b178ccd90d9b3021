package netplay

import (
	"time"

	"github.com/shoal/shoal/geom"
)

// Link makes a connection behave as a worse one would. As on TCP, nothing is lost
// or overtaken: a late message holds up those behind it. The zero value changes
// nothing.
type Link struct {
	// Lag is added to a round trip, half each way.
	Lag time.Duration
	// Jitter is the most that chance adds to the way of one message.
	Jitter time.Duration
	// Stall is how long one direction stops, about once in StallEvery.
	Stall, StallEvery time.Duration
	// Seed decides the chances.
	Seed uint64
	// Now is the clock. Nil means the real one; a test can count ticks.
	Now func() time.Duration
}

// wrap returns conn as it is over the link. Messages move when its methods are
// called, and Close sends those that wait at once.
func (l Link) wrap(conn Conn) Conn {
	if l.Lag <= 0 && l.Jitter <= 0 && l.Stall <= 0 {
		return conn
	}
	if l.Now == nil {
		start := time.Now()
		l.Now = func() time.Duration { return time.Since(start) }
	}
	seed := geom.NewRand(l.Seed)
	return &linkConn{
		conn: conn,
		out:  delayQueue{Link: l, rand: seed.Fork(0)},
		in:   delayQueue{Link: l, rand: seed.Fork(1)},
	}
}

// delayQueue is one direction of a link.
type delayQueue struct {
	Link
	rand      geom.Rand
	messages  []delayedMessage
	bytes     int
	nextStall time.Duration
}

const delayedMessageBytes = 64 // the overhead of a delayedMessage

type delayedMessage struct {
	due     time.Duration
	message []byte
	err     error // in place of a message
}

func (l *delayQueue) randomUpTo(limit time.Duration) time.Duration {
	return time.Duration(l.rand.Float64() * float64(max(limit, 0)))
}

func (l *delayQueue) put(message []byte, err error) {
	now := l.Now()
	due := now + l.Lag/2 + l.randomUpTo(l.Jitter)
	if l.StallEvery > 0 && now >= l.nextStall {
		if l.nextStall > 0 { // the first message only schedules the first stall
			due += l.Stall
		}
		l.nextStall = now + l.StallEvery/2 + l.randomUpTo(l.StallEvery) + 1
	}
	if err == nil {
		message = append([]byte{}, message...) // never nil, which would be no message
	}
	l.messages = append(l.messages, delayedMessage{due, message, err})
	l.bytes += len(message) + delayedMessageBytes
}

// take returns the first message, if it is due. An error stays in the queue for good.
func (l *delayQueue) take() delayedMessage {
	if len(l.messages) == 0 || l.messages[0].due > l.Now() {
		return delayedMessage{}
	}
	first := l.messages[0]
	if first.err == nil {
		l.messages = l.messages[1:]
		l.bytes -= len(first.message) + delayedMessageBytes
	}
	return first
}

// linkConn is a [Conn] behind a [Link].
type linkConn struct {
	conn    Conn
	in, out delayQueue
	ended   bool // the error that ended conn is in the queue
	sendErr error
}

func (c *linkConn) Send(message []byte) error {
	if c.out.bytes > maxMailboxBytes {
		return errNotReading
	}
	c.out.put(message, nil)
	c.flush()
	return c.sendErr
}

// flushLink sends the messages that are due, if a connection is behind a [Link].
func flushLink(conn Conn) {
	if linked, ok := conn.(*linkConn); ok {
		linked.flush()
	}
}

func (c *linkConn) flush() {
	for p := c.out.take(); p.message != nil; p = c.out.take() {
		c.sendErr = c.conn.Send(p.message)
	}
}

func (c *linkConn) Receive() ([]byte, error) {
	c.flush()
	for !c.ended && c.in.bytes <= maxMailboxBytes {
		message, err := c.conn.Receive()
		if message == nil && err == nil {
			break
		}
		c.in.put(message, err)
		c.ended = err != nil
	}
	first := c.in.take()
	return first.message, first.err
}

func (c *linkConn) Close() {
	for _, p := range c.out.messages {
		c.sendErr = c.conn.Send(p.message)
	}
	c.out.messages = nil
	c.conn.Close()
}
