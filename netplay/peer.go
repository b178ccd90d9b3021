package netplay

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// A client's inputs wait in a jitter buffer, so that there is one for each tick though
// they arrive unevenly. These are counts of inputs, and so of ticks.
const (
	jitterBufferTarget = 3   // how many to gather before the first is used
	maxInputDelay      = 30  // a longer queue is cut at once, and the last input holds no longer
	trimEvery          = 120 // how often a queue that has stayed long is cut
)

var errTooFast = limitError{errors.New("the client sends too fast")}

// peer is the server's end of one connection. Times are values of server.now.
type peer struct {
	*server
	conn      Conn
	player    int
	lastHeard int
	hasSeed   bool          // it has been told the seed
	roundTrip time.Duration // as the client has measured it
	rollback  *rollbackPeer // nil in the replicated mode

	// Token buckets that limit the client's rate.
	messageAllowance, byteAllowance int

	queue        inputQueue   // the jitter buffer
	newest       input.Player // the last input received, which the next is a delta against
	current      input.Player // the input of this tick
	flowing      bool         // the queue has not run empty since it reached its target
	minQueued    int          // the queue's shortest length in the last trimTicks
	trimTicks    int
	paused       bool // the client has said that it sends no input for now
	starvedTicks int  // since an input was last used

	window  window
	ackedAt int
	inputLane
	view
}

func newPeer(s *server, conn Conn) *peer {
	return &peer{
		server:           s,
		conn:             conn,
		lastHeard:        s.now,
		messageAllowance: burstMessages,
		byteAllowance:    burstBytes,
		newest:           input.Player{Actions: make([]geom.Vec2, len(s.actionIndex))},
		current:          input.Player{Actions: make([]geom.Vec2, len(s.actionIndex))},
		minQueued:        math.MaxInt,
		window:           window{size: initialWindow, minRoundTrip: math.MaxInt32},
		view:             view{assets: newAssetStream(s.made), ghosts: make([]ghost, onEntity), epoch: s.now},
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

// receive handles each message that has arrived. An error drops the client.
func (p *peer) receive() error {
	p.messageAllowance = min(p.messageAllowance+messagesPerTick, burstMessages)
	p.byteAllowance = min(p.byteAllowance+bytesPerTick, burstBytes)
	for {
		data, ordered, err := receiveAny(p.conn)
		if err != nil {
			return err
		}
		if data == nil {
			return p.checkHealth()
		}
		p.session.Received += uint64(len(data))
		p.lastHeard = p.now
		p.messageAllowance--
		p.byteAllowance -= len(data)
		if len(data) > maxClientBytes {
			return errTooLarge
		}
		if p.messageAllowance < 0 || p.byteAllowance < 0 {
			return errTooFast
		}
		if !ordered && !mayBeDatagram(data) {
			return errMalformed
		}
		if len(data) == 1 && data[0] == leaveMessage {
			return errLeft
		}
		err = p.read(&wire.Reader{Data: data})
		if limit, ok := errors.AsType[limitError](err); ok {
			return limit
		}
		if err != nil {
			return errMalformed
		}
	}
}

func (p *peer) checkHealth() error {
	switch limit := p.ticks(silenceTime); {
	case p.now-p.lastHeard > limit:
		return fmt.Errorf("the client has been silent for %v", silenceTime)
	case p.now-p.ackedAt > limit || p.pendingBytes > maxQueuedBytes || p.rollback != nil && p.rollback.ticks.Bytes() > maxMailboxBytes:
		return errNotReading
	}
	return nil
}

func (p *peer) read(r *wire.Reader) error {
	messageType := r.Byte()
	if messageType == pauseMessage {
		p.ackedAt = p.now // a paused client acknowledges nothing, and is not dropped for it
		p.paused = true
		return r.End()
	}
	if messageType == pingMessage {
		return p.readPing(r)
	}
	if messageType == channelMessage {
		return nil // the transport has seen to it, if it can
	}
	if p.rollback != nil {
		return p.readRollback(messageType, r)
	}
	r.Check(messageType == inputMessage)
	return p.readInputBatch(r)
}

// nextInput returns the client's input for this tick. If none has come, the last
// one's actions hold for a while.
func (p *peer) nextInput() *input.Player {
	p.current.Commands = p.current.Commands[:0]

	// Once the buffer has run empty, it is not used until it has filled again.
	p.flowing = p.queue.n >= jitterBufferTarget+p.batchLeft || p.flowing && p.queue.n > 0
	if !p.flowing {
		p.minQueued = 0
		p.starve()
		return &p.current
	}
	n := 1 + p.surplus()
	p.takeInputs(n)
	p.takeLag(n)
	return &p.current
}

// starve holds the last actions for a tick that has no input, or after a while releases them.
func (p *peer) starve() {
	p.starvedTicks++
	if p.paused || p.starvedTicks > maxInputDelay {
		clear(p.current.Actions)
	}
}

// takeInputs makes the oldest n of the queue this tick's input. Those that are skipped are merged
// into the last, so that no command is lost, nor a button that was tapped within them.
func (p *peer) takeInputs(n int) {
	next := &p.queue.all[n-1]
	for _, skipped := range p.queue.all[:n] {
		p.current.Commands = append(p.current.Commands, skipped.Commands...)
		for i, was := range p.current.Actions {
			if was == (geom.Vec2{}) && next.Actions[i] == was {
				next.Actions[i] = skipped.Actions[i]
			}
		}
	}
	p.current.Actions = append(p.current.Actions[:0], next.Actions...)
	p.current.Pointer = next.Pointer
	p.queue.drop(n)
	p.starvedTicks = 0
}

// surplus returns how many inputs to skip, because they would only add delay.
func (p *peer) surplus() (n int) {
	p.minQueued = min(p.minQueued, p.queue.n)
	p.trimTicks++
	switch {
	case p.queue.n > maxInputDelay: // a burst, as after a stall
		n = p.queue.n - jitterBufferTarget
	case p.trimTicks < trimEvery:
		return 0
	case p.minQueued > 2*jitterBufferTarget: // jitter never drew on this many
		n = p.minQueued - jitterBufferTarget
	}
	p.minQueued = math.MaxInt
	p.trimTicks = 0
	return n
}
