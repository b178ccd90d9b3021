// Package socket is the server's end of a WebSocket (RFC 6455) that is polled.
//
// A match reads each player once a tick, and never waits. A library that blocks needs two
// goroutines for that, and waking them for each message costs more than a small game's whole
// tick. Here a tick's read is one system call, and so is its write.
package socket

import (
	"crypto/sha1" //nolint:gosec // the protocol asks for it, and it guards nothing
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	firstBuffer = 256
	maxSpare    = 16 << 10 // a larger buffer is not kept after a burst
	maxUnsent   = 4 << 20
	maxReads    = 8 // in one Receive, so that a flood cannot hold a tick up

	closeTime = 2 * time.Second // for a closed connection to send what is left
	closePoll = 10 * time.Millisecond
)

var errNotReading = errors.New("the other end has stopped reading")

// stream is bytes both ways. No method waits: read and write return 0 when they would.
type stream interface {
	read(into []byte) (int, error)
	write(data []byte) (int, error)
	close()
}

// Conn is one connection. It is safe for concurrent use, but only one goroutine may Receive.
type Conn struct {
	mu      sync.Mutex
	stream  stream
	in      []byte // what has been read, of which in[at:] is not yet parsed
	at      int
	drained bool // the last read emptied the stream
	out     []byte
	err     error // why nothing more can be received
	closed  bool

	limit      int    // of a message
	fragments  []byte // of the message under way
	fragmented bool
	heardClose bool
	done       func()
}

// Accept answers a request for a WebSocket whose messages are of up to limit bytes. It calls
// done once, when the connection has been closed and let go, or has failed to open.
func Accept(w http.ResponseWriter, r *http.Request, limit int, done func()) (*Conn, error) {
	key := r.Header.Get("Sec-WebSocket-Key")
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") || r.Header.Get("Sec-WebSocket-Version") != "13" || key == "" {
		done()
		http.Error(w, "this address is for a WebSocket, of version 13", http.StatusUpgradeRequired)
		return nil, errors.New("the request is not for a WebSocket")
	}
	raw, buffers, err := http.NewResponseController(w).Hijack()
	if err != nil {
		done()
		return nil, err
	}
	_ = raw.SetDeadline(time.Time{})                    // a broken connection fails its first read too
	early, _ := buffers.Peek(buffers.Reader.Buffered()) // which is there
	c := &Conn{stream: streamOf(raw), in: append(make([]byte, 0, firstBuffer), early...), limit: limit, done: done}

	proof := sha1.Sum([]byte(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")) //nolint:gosec // as above
	c.out = fmt.Appendf(nil, "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
		base64.StdEncoding.EncodeToString(proof[:]))
	c.flush()
	return c, nil
}

// Send writes a binary message, or queues what does not fit. It fails with [io.EOF] once the
// connection has ended.
func (c *Conn) Send(message []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.send(opBinary, message)
	}
	return c.err
}

func (c *Conn) send(op opcode, payload []byte) {
	if len(c.out) > maxUnsent {
		c.out = nil
		c.err = errNotReading
		return
	}
	c.out = appendFrame(c.out, op, payload)
	c.flush()
}

// flush writes as much as the stream takes. A failure is left for a read to meet, after
// what has come.
func (c *Conn) flush() {
	n, err := c.stream.write(c.out)
	if err != nil {
		n = len(c.out)
	}
	c.out = slices.Delete(c.out, 0, n)
	if len(c.out) == 0 && cap(c.out) > maxSpare {
		c.out = nil
	}
}

// Receive returns the next message, or nil if none has come. The slice is good until the next
// call. After the last it fails: with [io.EOF], unless the other end is at fault.
func (c *Conn) Receive() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.out) > 0 && !c.closed {
		c.flush()
	}
	for reads := 0; c.err == nil; reads++ {
		if message := c.nextMessage(); message != nil {
			return message, nil
		}
		// A caller asks until there is none, so a read that came up short is not tried again at once.
		if c.drained || reads == maxReads || c.err != nil {
			c.drained = false
			break
		}
		c.fill()
	}
	return nil, c.err
}

// fill reads once, after what is not yet parsed.
func (c *Conn) fill() {
	c.in = c.in[:copy(c.in, c.in[c.at:])]
	c.at = 0
	if len(c.in) == 0 && cap(c.in) > maxSpare {
		c.in = nil
	}
	c.in = slices.Grow(c.in, max(len(c.in), firstBuffer/2))
	room := c.in[len(c.in):cap(c.in)]
	n, err := c.stream.read(room)
	c.in = c.in[:len(c.in)+n]
	c.drained = n < len(room)
	if err != nil {
		c.err = io.EOF
	}
}

// Close ends the connection once what was sent has gone, or after two seconds.
func (c *Conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	c.closed = true
	c.send(opClose, []byte{normalClosure >> 8, normalClosure & 0xff})
	c.err = io.EOF
	go c.linger()
}

// linger owns the stream from Close on. It reads until the other end has closed too, since
// closing over unread bytes resets the connection, and the last messages may then be lost.
func (c *Conn) linger() {
	defer c.done()
	defer c.stream.close()
	discard := make([]byte, 4<<10)
	for range closeTime / closePoll {
		c.mu.Lock()
		c.flush()
		answered := c.heardClose && len(c.out) == 0
		c.mu.Unlock()
		if _, err := c.stream.read(discard); err != nil || answered {
			return
		}
		time.Sleep(closePoll)
	}
}
