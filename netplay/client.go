package netplay

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

const (
	redialTime     = 500 * time.Millisecond // between attempts to connect
	maxOutbox      = 4096                   // commands that wait to be sent
	maxReasonRunes = 1000                   // of a bye's reason
)

// JoinOptions configure [Join]. The zero value works.
type JoinOptions struct {
	// Name is what other players see.
	Name string
	// Token is the server's, if it has one.
	Token string
	// Key is a secret by which the server knows the player again. Keep it to get the
	// same seat in another run. If it is empty, one is made for this run.
	// Saves hold its hash, so make it long and random.
	Key string
	// Claim is the code for a saved seat whose key the server does not know. It logs one
	// for each such seat.
	Claim string
	// Patience is how long to try to reach the server: at first, and after losing it.
	// Zero means 5 seconds at first, and then [Options.Linger].
	Patience time.Duration
	// Spectate makes the client watch a rollback match, with no seat.
	Spectate bool
	// Link slows the connection.
	Link Link
	// Log hears how the connection does. Nil is silent.
	Log *slog.Logger
}

// Join makes an app a client, whose first local player plays on a server. It calls
// dial for a connection, and again whenever that is lost. Use it after the game's
// own plugins, and before the app runs.
//
// The app does not start until it has the server's seed: see [app.App.Await]. Running it
// fails if the server refuses the client, or cannot be reached in time. When the server
// stops, the app quits with the last state. Closing an app that has quit gives up its seat.
func Join(dial func() Conn, options JoinOptions) app.Plugin {
	return withMatch(func(m *match) error {
		if err := m.checkNotStarted(); err != nil {
			return err
		}
		m.join(dial, options)
		m.app.Await(m.client.awaitSeed)
		return nil
	})
}

func (m *match) join(dial func() Conn, options JoinOptions) {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.Key = cmp.Or(options.Key, rand.Text())
	c := &client{match: m, JoinOptions: options, dial: dial}
	m.client = c
	m.session = Session{Role: Client, Player: -1, Rollback: m.session.Rollback, Spectating: options.Spectate}
	if m.session.Rollback {
		c.rollback = newFollower(c)
	} else {
		c.mirror = newMirror(m)
		c.predictor = newPredictor(m.world)
		c.source = c.supplyHistory
	}
	m.closeWithApp()
}

// client is the state of an app that has joined a server. Before each tick it applies
// the server's updates (receive), then sends the tick's input (supply).
type client struct {
	*match
	JoinOptions
	*mirror // nil in the rollback mode
	predictor
	rollback *follower     // nil in the replicated mode
	before   *ecs.Snapshot // the world as a menu joined; nil for a client of the plugin Join
	pinger   pinger

	dial      func() Conn
	conn      Conn // nil between attempts to connect
	now       int  // counts ticks, whatever the world's clock says
	lastHeard int  // when the server last sent something, or was dialled
	lostAt    int  // when the last established connection ended
	restored  bool // the world has been loaded or rewound

	waited          time.Duration // for the seed
	lastLoss        error         // why the last connection ended
	seeded, started bool
	admitted        bool // it has been let in, on this connection or an earlier one
	mayGreet        bool // this connection has told the seed, and waits for the hello
	keepsSeat       bool // the app was stopped from outside, so its player did not mean to leave

	assetBytes []byte // the pieces so far of the assets that are on their way

	exchange
	last   input.Player    // the last input sent, which the next is a delta against
	outbox []input.Command // commands yet to be sent, with the server's entities
	input  input.Player    // this tick's input
	credit int             // bytes of commands that may still be sent
	out    wire.Writer     // the message being built
}

// byeError is a bye message from the server.
type byeError struct {
	code   byte // refused, dropped, stopped or kickedOut
	reason string
}

func (e byeError) Error() string { return e.reason }

// close gives up the seat if the player has quit.
func (c *client) close() {
	if c.rollback != nil {
		_ = c.rollback.finish() // so that a save which waits is made; there is nobody to tell of a failure
	}
	if c.app.Done() && !c.keepsSeat && c.conn != nil {
		c.write([]byte{leaveMessage})
	}
	c.disconnect()
}

func (c *client) disconnect() {
	if c.conn != nil {
		c.conn.Close()
	}
	c.conn = nil
	c.mayGreet = false
	c.session.Connected = false
	c.session.Paused = false
}

func (c *client) write(message []byte) {
	c.session.Sent += uint64(len(message))
	_ = c.conn.Send(message) // the next read meets the fault too
}

// receive runs before each tick. It connects if need be, and applies what has arrived.
func (c *client) receive() {
	c.despawnClientSpawned()
	c.converse(c.now+1, c.catchUp)
}

// poll is receive for a rollback client, whose messages change nothing in the world.
func (c *client) poll(now int) {
	c.converse(c.ticks(c.waited)+1+now, func() error {
		if err := c.readAll(); err != nil && !errors.Is(err, errSnapshotArrived) {
			c.handleLoss(err)
		}
		return c.failure
	})
}

// converse takes the handshake a step further, and calls read to handle what has arrived.
func (c *client) converse(now int, read func() error) {
	c.now = now
	if !c.started {
		c.started = true
		c.lostAt = c.now // the start may have taken longer than the server waits
	}
	if c.session.Stopped || c.failure != nil {
		return
	}
	c.redial()
	c.session.Datagrams = datagramsOf(c.conn) != nil
	c.failure = read()
	if c.mayGreet {
		c.mayGreet = false
		c.greet(c.hello())
	}
	c.ping()
}

// redial connects if it is time to, and asks for the seed.
func (c *client) redial() {
	if c.conn != nil || c.lastLoss != nil && c.now-c.lastHeard < c.ticks(redialTime) {
		return
	}
	c.conn = c.Link.wrap(c.dial())
	h := c.bareHello()
	h.AsksSeed = true
	c.greet(h)
}

func (c *client) greet(h hello) {
	h.Token = c.Token
	h.Key = c.Key
	h.Claim = c.Claim
	h.Name = c.Name
	h.Spectate = c.Spectate
	h.Player = c.session.Player
	c.lastHeard = c.now
	c.write(h.encode())
}

// catchUp brings the world in line with what the server has sent.
func (c *client) catchUp() error {
	updatesBefore := c.updates

	// A load or a rewind has replaced the replicas: put the server's state back.
	resynced := c.restored
	if c.restored {
		c.restored = false
		c.predictions = nil
		if err := c.resync(); err != nil {
			return err
		}
	}

	// Apply the updates, with the avatars at their true positions.
	c.removeOffsets()
	if err := c.readAll(); err != nil {
		c.handleLoss(err)
		if c.failure != nil {
			return c.failure
		}
	}

	// Take one step towards the server's scenes.
	if c.scenes != nil {
		if resynced && c.scenes.known {
			c.scenes.behind = true
		}
		arrived, err := c.scenes.follow()
		if arrived { // a pushed scene may have frozen entities that the server's did not
			resynced = true
			err = c.resync()
		}
		if err != nil {
			return err
		}
	}

	// If the server's state has been written, predict forward from it.
	if c.updates == updatesBefore && !resynced {
		return nil
	}
	if err := c.respawnMissing(); err != nil {
		return err
	}
	return c.reconcile()
}

// readAll handles each message that has arrived. An error ends the connection.
func (c *client) readAll() error {
	for c.conn != nil {
		data, ordered, err := receiveAny(c.conn)
		if err != nil {
			return err
		}
		if data == nil {
			return c.checkHealth()
		}
		c.lastHeard = c.now
		c.session.Received += uint64(len(data))
		if !ordered && (!mayBeDatagram(data) || !c.session.Connected) {
			continue // it may have overtaken the welcome
		}
		if err := c.read(&wire.Reader{Data: data}); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) checkHealth() error {
	switch limit := c.ticks(silenceTime); {
	case c.now-c.lastHeard > limit:
		return fmt.Errorf("it has been silent for %v", silenceTime)
	case c.session.Connected && c.history.n > 2*limit:
		return errNotReading
	}
	return nil
}

func (c *client) read(r *wire.Reader) error {
	messageType := r.Byte()
	switch {
	case messageType == byeMessage:
		code := r.Byte()
		return byeError{code, sanitize(string(r.Data), maxReasonRunes)}
	case messageType == seedMessage && !c.session.Connected:
		if err := c.restartForSeed(*r); err != nil {
			return err
		}
		return c.readSeed(r)
	case messageType == welcomeMessage && c.started && !c.session.Connected:
		player := r.Below(maxPlayers)
		interval := r.Below(maxInterval + 1)
		knowsKey := r.Below(2) == 1
		if r.End() == nil {
			c.welcome(player, interval, knowsKey)
		}
	case messageType == pauseMessage && c.session.Connected:
		c.session.Paused = true
		c.pinger.spoiled = true
		return r.End()
	case messageType == pingMessage && c.session.Connected:
		return c.readPong(r)
	case messageType == channelMessage && c.session.Connected: // the transport has seen to it
	case c.rollback != nil && c.session.Connected:
		return c.rollback.read(messageType, r)
	case messageType == assetMessage && c.session.Connected:
		return c.readAssetPiece(r)
	case messageType == updateMessage && c.session.Connected:
		return c.readUpdate(r)
	case messageType == fragmentMessage && c.session.Connected:
		return c.readFragment(r)
	default:
		r.Fail(wire.ErrMalformed)
	}
	return r.Err
}

// welcome starts a connection afresh. A server that knows the key is the same match.
func (c *client) welcome(player, interval int, knowsKey bool) {
	if c.Spectate {
		player = -1
	}
	c.Log.Info("joined", "player", player)
	c.session.Player = player
	c.session.Connected = true
	c.admitted = true
	c.pinger = pinger{}
	c.last = input.Player{}
	if c.rollback != nil {
		c.rollback.welcome(interval)
		return
	}
	c.exchange = exchange{}
	c.assetBytes = nil
	c.history.n = 0
	c.history.push(&c.last)
	c.reset(interval, knowsKey)
}

// handleLoss ends the connection, and sets the failure unless dialling again may help.
func (c *client) handleLoss(cause error) {
	if c.session.Connected {
		c.lostAt = c.now
	}
	patience := cmp.Or(c.Patience, c.options.Linger)
	if !c.admitted {
		patience = cmp.Or(c.Patience, handshakeTime)
	}
	bye, isBye := errors.AsType[byeError](cause)
	switch {
	case errors.Is(cause, errOtherSeed) || errors.As(cause, new(startError)):
		c.failure = cause
	case isBye && bye.code == stopped && !c.admitted:
		c.failure = fmt.Errorf("this client never got in: %w", cause)
	case isBye && bye.code == stopped:
		c.Log.Info(bye.reason)
		c.session.Stopped = true
	case isBye && bye.code == kickedOut:
		c.failure = errors.New(strings.TrimSuffix("the server has sent this player away: "+bye.reason, ": "))
	case isBye && bye.code == refused || errors.Is(cause, ErrRejected):
		c.failure = fmt.Errorf("the server refused to let this client in: %w", cause)
	case errors.Is(cause, wire.ErrMalformed):
		c.failure = fmt.Errorf("the server cannot be understood: %w", errMalformed)
	case c.now-c.lostAt >= c.ticks(patience):
		c.failure = fmt.Errorf("cannot reach the server: %w", cause)
	case c.session.Connected:
		c.Log.Warn("lost the server, and will try again", "cause", cause.Error())
	}
	c.disconnect()
	c.lastLoss = cause
	c.lastHeard = c.now
}

// afterTick quits once the server has stopped, with its last state in the world.
func (c *client) afterTick() {
	c.despawnClientSpawned()
	c.failure = cmp.Or(c.failure, c.settle())
	if c.leaveIfOver() || !c.session.Stopped {
		return
	}
	for _, r := range c.replicas {
		if r != nil {
			_ = c.store(r, r.has) // these values have been stored before without error
		}
	}
	c.app.Quit()
}
