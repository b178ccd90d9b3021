// Package rtc carries datagrams on a WebRTC data channel that is unordered and never resends.
//
// A client makes a [Channel] with [Dial], and passes its offer to the server by other means. The
// server's [Port] accepts it, and its answer goes back the same way. Natively the protocols are
// pion's. A browser uses its own, and links none of pion.
//
// A server is an ICE-lite agent (RFC 8445, section 2.5). An offer holds no address, and the server
// only ever replies to where a packet with its password came from. So a client behind NAT needs no
// STUN server, and cannot point the server at anyone else.
package rtc

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"regexp"
	"strconv"
	"sync"
	"time"
)

const (
	// MaxDatagram is the size of the largest datagram. With all headers it is within IPv6's least MTU.
	MaxDatagram = 1100

	// Each message on the channel starts with a byte that says whether its sender hears the other
	// end. An end with nothing to say sends that alone, so each soon knows of a failure either way.
	heartbeatEvery = 250 * time.Millisecond
	silenceTime    = time.Second

	setUpTime = 15 * time.Second
	maxInbox  = 512      // datagrams that wait to be read
	maxUnsent = 64 << 10 // bytes that wait to be sent
)

// offer is what a client tells the server.
type offer struct {
	Fingerprint string `json:"fingerprint"` // the SHA-256 of its certificate, as SDP writes it
}

// answer is what the server replies.
type answer struct {
	Fingerprint string `json:"fingerprint"`
	Host        string `json:"host"` // empty for the one that the client has dialled
	Port        uint16 `json:"port"`
	Ufrag       string `json:"ufrag"`
	Password    string `json:"password"`
}

var errMalformed = errors.New("the description of the data channel is malformed")

// decodeAnswer checks each field, since a browser puts them into SDP.
func decodeAnswer(data []byte, dialled string) (a answer, err error) {
	if json.Unmarshal(data, &a) != nil {
		return a, errMalformed
	}
	if a.Host == "" {
		a.Host = dialled
	}
	word := regexp.MustCompile(`^[\w.:-]{1,255}$`)
	for _, field := range []string{a.Fingerprint, a.Host, a.Ufrag, a.Password} {
		if !word.MatchString(field) {
			return a, errMalformed
		}
	}
	return a, nil
}

func (a answer) address() string { return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port))) }

// Channel is one end of a data channel. One goroutine uses it, and no method waits.
type Channel struct {
	ctx     context.Context // it ends with the channel
	cancel  context.CancelFunc
	signals chan []byte // this end's description, once it is ready
	answers chan []byte // the server's, for a client

	mu      sync.Mutex
	write   func([]byte) // nil until the channel is open
	out     []byte
	sentAt  time.Time
	heardAt time.Time
	isHeard bool     // the other end's last message said so
	inbox   [][]byte // the datagrams that have come, and then spare buffers
	waiting int      // how many of those are datagrams
	taken   []byte   // the last that Receive returned
}

func newChannel() *Channel {
	c := &Channel{signals: make(chan []byte, 1), answers: make(chan []byte, 1)}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

// Dial starts a client's end. The host is that of the server, unless its answer names another.
func Dial(host string) *Channel {
	c := newChannel()
	go func() {
		defer c.Close()
		_ = c.dial(host) // after a failure the channel is never up, which is all that its user needs to know
	}()
	return c
}

// Signal returns this end's offer or answer, once, when it is ready. Otherwise it returns nil.
func (c *Channel) Signal() []byte {
	select {
	case description := <-c.signals:
		return description
	default:
		return nil
	}
}

// Answer gives a client's end the server's answer. Only the first counts.
func (c *Channel) Answer(description []byte) {
	select {
	case c.answers <- append([]byte{}, description...):
	default:
	}
}

func (c *Channel) describe(description any) {
	data, _ := json.Marshal(description) // strings and numbers cannot fail
	c.signals <- data
}

// negotiate makes a client's offer, and waits for the answer.
func (c *Channel) negotiate(fingerprint, host string) (answer, error) {
	c.describe(offer{fingerprint})
	select {
	case data := <-c.answers:
		return decodeAnswer(data, host)
	case <-c.ctx.Done():
		return answer{}, c.ctx.Err()
	case <-time.After(setUpTime):
		return answer{}, context.DeadlineExceeded
	}
}

// IsUp reports whether datagrams have lately passed both ways. A channel that is down may come up again.
func (c *Channel) IsUp() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.write != nil && c.isHeard && time.Since(c.heardAt) < silenceTime
}

// Send sends a datagram of up to [MaxDatagram] bytes, or loses it.
func (c *Channel) Send(datagram []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.send(datagram)
}

func (c *Channel) send(datagram []byte) {
	if c.write == nil {
		return
	}
	c.sentAt = time.Now()
	var hears byte
	if c.sentAt.Sub(c.heardAt) < silenceTime {
		hears = 1
	}
	c.out = append(c.out[:0], hears)
	c.out = append(c.out, datagram...)
	c.write(c.out)
}

// Receive returns a datagram that has come, or nil. The slice is good until the next call.
func (c *Channel) Receive() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == 0 {
		return nil
	}
	spare := c.taken
	c.taken = c.inbox[0]
	c.waiting--
	copy(c.inbox, c.inbox[1:1+c.waiting])
	c.inbox[c.waiting] = spare
	return c.taken
}

// Close ends the channel.
func (c *Channel) Close() { c.cancel() }

// deliver takes a message from the other end. What does not fit is lost, as on the way.
func (c *Channel) deliver(message []byte) {
	if len(message) == 0 || len(message) > 1+MaxDatagram {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heardAt = time.Now()
	c.isHeard = message[0] == 1
	if len(message) == 1 || c.waiting == maxInbox {
		return
	}
	if c.waiting == len(c.inbox) {
		c.inbox = append(c.inbox, nil)
	}
	c.inbox[c.waiting] = append(c.inbox[c.waiting][:0], message[1:]...)
	c.waiting++
}

// keepOpen lets datagrams go through write, and sends heartbeats, until the channel ends.
func (c *Channel) keepOpen(write func([]byte)) {
	ticker := time.NewTicker(heartbeatEvery)
	defer ticker.Stop()
	for c.ctx.Err() == nil {
		c.mu.Lock()
		c.write = write
		if time.Since(c.sentAt) > heartbeatEvery/2 {
			c.send(nil)
		}
		c.mu.Unlock()
		select {
		case <-ticker.C:
		case <-c.ctx.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.write = nil
}
