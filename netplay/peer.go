package netplay

import (
	"errors"
	"fmt"
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// A client's inputs wait in a queue, so that one is there for each tick though they
// come unevenly.
const (
	jitterBufferTarget = 3  // how many to gather before the first is used
	maxInputDelay      = 30 // more than this are skipped at once, and the last holds no longer
	trimEvery          = 120
)

// peer is the server's end of one connection.
type peer struct {
	*server
	conn      Conn
	player    int
	lastHeard int // when it last spoke

	messageAllowance, byteAllowance int

	queue                inputQueue
	newest, current      input.Player
	flowing              bool // the queue has not run dry since it was filled
	minQueued, trimTicks int  // the queue's least length over so many ticks
	used                 int  // inputs since the last update
	paused               bool // it has said that no more will come
	starvedTicks         int  // ticks since the last was used

	window  window
	ackedAt int
	view
}

func newPeer(s *server, conn Conn) *peer {
	return &peer{
		server: s, conn: conn, lastHeard: s.now, messageAllowance: burstMessages, byteAllowance: burstBytes,
		newest: input.Player{Actions: make([]geom.Vec2, len(s.actionIndex))}, current: input.Player{Actions: make([]geom.Vec2, len(s.actionIndex))},
		minQueued: math.MaxInt, window: window{size: initialWindow, minRoundTrip: math.MaxInt32}, view: view{ghosts: make([]ghost, onEntity), sentAt: s.now},
	}
}

func (p *peer) write(message []byte) error {
	p.session.Sent += uint64(len(message))
	return p.conn.Send(message)
}

func (p *peer) close(code byte, reason string) {
	_ = p.write(bye(code, reason)) // it may be gone already
	p.conn.Close()
}

func (p *peer) receive() error {
	p.messageAllowance = min(p.messageAllowance+messagesPerTick, burstMessages)
	p.byteAllowance = min(p.byteAllowance+bytesPerTick, burstBytes)
	for {
		data, err := p.conn.Receive()
		if err != nil {
			return err
		} else if data == nil {
			return p.checkHealth()
		}
		p.session.Received += uint64(len(data))
		p.lastHeard, p.messageAllowance, p.byteAllowance = p.now, p.messageAllowance-1, p.byteAllowance-len(data)
		if len(data) > maxClientBytes {
			return errTooLarge
		} else if p.messageAllowance < 0 || p.byteAllowance < 0 {
			return errors.New("the client sends too fast")
		} else if err := p.read(&wire.Reader{Data: data}); err != nil {
			return err
		}
	}
}

func (p *peer) checkHealth() error {
	switch limit := p.ticks(silenceTime); {
	case p.now-p.lastHeard > limit:
		return fmt.Errorf("the client has been silent for %v", silenceTime)
	case p.now-p.ackedAt > limit || p.pendingBytes > maxQueuedBytes:
		return errNotReading
	}
	return nil
}

func (p *peer) read(r *wire.Reader) error {
	if what := r.Byte(); what == pauseMessage {
		p.ackedAt, p.paused = p.now, true
		return r.End()
	} else if what != inputMessage {
		r.Fail()
	}
	if acks := r.UpTo(len(p.window.unacked)); acks > 0 {
		p.ackedAt = p.now
		p.window.acknowledge(acks, p.now, p.options.Interval, p.ticks(maxBacklog))
	}
	p.readInput(r, &p.newest)
	p.newest.Commands, p.paused = p.newest.Commands[:0], false
	for range r.UpTo(maxCommands) {
		index, text := r.UpTo(len(p.commands)-1), r.Text()
		if r.Err != nil || len(text) > maxCommandBytes {
			return wire.ErrMalformed
		}
		text, ok := p.commands[index].rewrite(text, nil)
		if !ok {
			return wire.ErrMalformed
		}
		p.newest.Commands = append(p.newest.Commands, input.Command{Type: p.commands[index].name, JSON: text})
	}
	if r.End() == nil {
		p.queue.push(&p.newest)
	}
	return r.Err
}

// nextInput returns the client's input for this tick. If none has come, the last
// one's actions hold for a while.
func (p *peer) nextInput() *input.Player {
	p.current.Commands = p.current.Commands[:0]
	if p.flowing = p.queue.n >= jitterBufferTarget || p.flowing && p.queue.n > 0; !p.flowing {
		if p.minQueued, p.starvedTicks = 0, p.starvedTicks+1; p.paused || p.starvedTicks > maxInputDelay {
			clear(p.current.Actions)
		}
		return &p.current
	}
	n := 1 + p.surplus()
	next := &p.queue.all[n-1]
	for _, skipped := range p.queue.all[:n] {
		p.current.Commands = append(p.current.Commands, skipped.Commands...)
		for i, was := range p.current.Actions {
			if was == (geom.Vec2{}) && next.Actions[i] == was {
				next.Actions[i] = skipped.Actions[i] // a tap is not lost
			}
		}
	}
	p.current.Actions, p.current.Pointer = append(p.current.Actions[:0], next.Actions...), next.Pointer
	p.queue.drop(n)
	p.used, p.starvedTicks = p.used+n, 0
	return &p.current
}

// surplus returns how many inputs to skip, because they would only add delay.
func (p *peer) surplus() (n int) {
	p.minQueued = min(p.minQueued, p.queue.n)
	p.trimTicks++
	switch {
	case p.queue.n > maxInputDelay:
		n = p.queue.n - jitterBufferTarget
	case p.trimTicks < trimEvery:
		return 0
	case p.minQueued > 2*jitterBufferTarget:
		n = p.minQueued - jitterBufferTarget
	}
	p.minQueued, p.trimTicks = math.MaxInt, 0
	return n
}
