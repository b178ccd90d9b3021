package netplay

import (
	"slices"
	"time"

	"github.com/shoal/shoal/geom"
)

// Link makes a connection behave as a worse one would. On the ordered stream, as on TCP, a
// late message holds up those behind it, and a lost one is sent again a round trip later.
// The datagrams of a [DatagramConn] are lost for good, and overtake one another by their
// jitter. The zero value changes nothing.
type Link struct {
	// Lag is added to a round trip, half each way.
	Lag time.Duration
	// Jitter is the most that chance adds to the way of one message.
	Jitter time.Duration
	// Loss is the share of messages that are lost, each way, from 0 to 1.
	Loss float64
	// Duplication is the share of datagrams that come twice.
	Duplication float64
	// Reordering is the share of datagrams that are held up for long enough to be overtaken.
	Reordering float64
	// Stall is how long one direction stops, about once in StallEvery.
	Stall, StallEvery time.Duration
	// Seed decides the chances.
	Seed uint64
	// Now is the clock. Nil means the real one; a test can count ticks.
	Now func() time.Duration
}

// overtakingTime is about how long three further ticks take to send their messages. That is how
// long a datagram is held up, and how long TCP takes to notice a loss, besides a round trip.
const overtakingTime = 50 * time.Millisecond

// wrap returns conn as it is over the link. Messages move when its methods are
// called, and Close sends those that wait at once.
func (l Link) wrap(conn Conn) Conn {
	if max(l.Lag, l.Jitter, l.Stall) <= 0 && max(l.Loss, l.Duplication, l.Reordering) <= 0 {
		return conn
	}
	if l.Now == nil {
		start := time.Now()
		l.Now = func() time.Duration { return time.Since(start) }
	}
	seed := geom.NewRand(l.Seed)
	return &linkConn{
		conn: conn,
		out:  direction{Link: l, rand: seed.Fork(0)},
		in:   direction{Link: l, rand: seed.Fork(1)},
	}
}

// direction is one way of a link.
type direction struct {
	Link
	rand              geom.Rand
	stream, datagrams delayQueue
	nextStall         time.Duration
	stalledUntil      time.Duration
}

// delayQueue holds messages until they are due.
type delayQueue struct {
	messages []delayedMessage
	bytes    int
}

const delayedMessageBytes = 64 // the overhead of a delayedMessage

type delayedMessage struct {
	due     time.Duration
	message []byte
	err     error // in place of a message
}

func (d *direction) randomUpTo(limit time.Duration) time.Duration {
	return time.Duration(d.rand.Float64() * float64(max(limit, 0)))
}

func (d *direction) chance(share float64) bool { return share > 0 && d.rand.Float64() < share }

// arrival returns when a message that is sent now is due.
func (d *direction) arrival() time.Duration {
	now := d.Now()
	due := now + d.Lag/2 + d.randomUpTo(d.Jitter)
	if d.StallEvery > 0 && now >= d.nextStall {
		if d.nextStall > 0 { // the first message only schedules the first stall
			d.stalledUntil = due + d.Stall
		}
		d.nextStall = now + d.StallEvery/2 + d.randomUpTo(d.StallEvery) + 1
	}
	return max(due, d.stalledUntil)
}

// put queues a message of the ordered stream, or the error that ends it.
func (d *direction) put(message []byte, err error) {
	due := d.arrival()
	if d.chance(d.Loss) {
		due += d.Lag + overtakingTime
	}
	d.stream.insert(len(d.stream.messages), delayedMessage{due, message, err})
}

// putDatagram queues none, one or two copies of a datagram, each in order of its arrival.
func (d *direction) putDatagram(message []byte) {
	copies := 1
	if d.chance(d.Loss) || d.datagrams.isFull() {
		copies = 0
	} else if d.chance(d.Duplication) {
		copies = 2
	}
	for range copies {
		due := d.arrival()
		if d.chance(d.Reordering) {
			due += overtakingTime
		}
		at := len(d.datagrams.messages)
		for at > 0 && d.datagrams.messages[at-1].due > due {
			at--
		}
		d.datagrams.insert(at, delayedMessage{due: due, message: message})
	}
}

func (q *delayQueue) isFull() bool { return q.bytes > maxMailboxBytes }

func (q *delayQueue) insert(at int, m delayedMessage) {
	if m.err == nil {
		m.message = append([]byte{}, m.message...) // never nil, which would be no message
	}
	q.messages = slices.Insert(q.messages, at, m)
	q.bytes += len(m.message) + delayedMessageBytes
}

// take returns the first message, if it is due. An error stays in the queue for good.
func (q *delayQueue) take(now time.Duration) delayedMessage {
	if len(q.messages) == 0 || q.messages[0].due > now {
		return delayedMessage{}
	}
	first := q.messages[0]
	if first.err == nil {
		q.messages = q.messages[1:]
		q.bytes -= len(first.message) + delayedMessageBytes
	}
	return first
}

// linkConn is a [Conn] behind a [Link]. It has datagrams when that has.
type linkConn struct {
	conn    Conn
	in, out direction
	ended   bool // the error that ended conn is in the queue
	sendErr error
}

func (c *linkConn) Send(message []byte) error {
	if c.out.stream.isFull() {
		return errNotReading
	}
	c.out.put(message, nil)
	c.flush()
	return c.sendErr
}

func (c *linkConn) HasDatagrams() bool { return datagramsOf(c.conn) != nil }

func (c *linkConn) SendDatagram(message []byte) {
	c.out.putDatagram(message)
	c.flush()
}

// flushLink sends the messages that are due, if a connection is behind a [Link].
func flushLink(conn Conn) {
	if linked, ok := conn.(*linkConn); ok {
		linked.flush()
	}
}

func (c *linkConn) flush() {
	now := c.out.Now()
	for p := c.out.stream.take(now); p.message != nil; p = c.out.stream.take(now) {
		c.sendErr = c.conn.Send(p.message)
	}
	for p := c.out.datagrams.take(now); p.message != nil; p = c.out.datagrams.take(now) {
		if d := datagramsOf(c.conn); d != nil {
			d.SendDatagram(p.message)
		}
	}
}

func (c *linkConn) Receive() ([]byte, error) {
	c.flush()
	for !c.ended && !c.in.stream.isFull() {
		message, err := c.conn.Receive()
		if message == nil && err == nil {
			break
		}
		c.in.put(message, err)
		c.ended = err != nil
	}
	first := c.in.stream.take(c.in.Now())
	return first.message, first.err
}

func (c *linkConn) ReceiveDatagram() []byte {
	d, ok := c.conn.(DatagramConn)
	if !ok {
		return nil
	}
	for message := d.ReceiveDatagram(); message != nil; message = d.ReceiveDatagram() {
		c.in.putDatagram(message)
	}
	return c.in.datagrams.take(c.in.Now()).message
}

func (c *linkConn) Close() {
	for _, p := range c.out.stream.messages {
		c.sendErr = c.conn.Send(p.message)
	}
	c.out.stream = delayQueue{}
	c.conn.Close()
}
