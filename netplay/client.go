package netplay

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/wire"
)

const (
	redialTime     = 500 * time.Millisecond
	maxOutbox      = 4096
	maxReasonRunes = 1000
)

// JoinOptions configure [Join]. The zero value works.
type JoinOptions struct {
	// Name is what other players see.
	Name string
	// Token is the server's, if it has one.
	Token string
	// Key is a secret by which the server knows the player again. Keep it to get the
	// same seat in another run. If it is empty, one is made for this run.
	Key string
	// Patience is how long to try to reach the server: at first, and after losing it.
	// Zero means 5 seconds at first, and then [Options.Linger].
	Patience time.Duration
	// Link slows the connection.
	Link Link
	// Log hears how the connection does. Nil is silent.
	Log *slog.Logger
}

// Join makes an app a client, whose first local player plays on a server. It calls
// dial for a connection, and again whenever that is lost. Use it after the game's
// own plugins, and before the app runs.
//
// A tick fails if the server refuses the client, or cannot be reached in time. When
// the server stops, the app quits with the last state.
func Join(dial func() Conn, options JoinOptions) app.Plugin {
	return withMatch(func(m *match) error {
		if err := m.checkNotStarted(); err != nil {
			return err
		}
		options.Log, options.Key = cmp.Or(options.Log, slog.New(slog.DiscardHandler)), cmp.Or(options.Key, rand.Text())
		c := &client{match: m, JoinOptions: options, dial: dial}
		c.mirror, c.predictor = newMirror(m), newPredictor(m.world)
		m.client, m.session = c, Session{Role: Client, Player: -1}
		m.app.Add(app.Frame, keepAliveSystem, keepAlive(options.Log, c.idle))
		m.app.OnClose(c.disconnect)
		return nil
	})
}

type client struct {
	*match
	JoinOptions
	*mirror
	predictor

	dial      func() Conn
	conn      Conn
	now       int  // counts ticks
	lastHeard int  // when the server last spoke, or was dialled
	lostAt    int  // when the last good connection ended
	restored  bool // the world has been loaded or rewound

	unacked int             // updates
	last    input.Player    // as it was sent
	outbox  []input.Command // with the server's entities
	input   input.Player    // of this tick
	credit  int             // bytes of commands that it may send
	out     []byte
}

// byeError is a server's bye.
type byeError struct {
	code   byte
	reason string
}

func (f byeError) Error() string { return f.reason }

func (c *client) disconnect() {
	if c.conn != nil {
		c.conn.Close()
	}
	c.conn, c.session.Connected, c.session.Paused = nil, false, false
}

func (c *client) write(message []byte) {
	c.session.Sent += uint64(len(message))
	_ = c.conn.Send(message) // the next read meets the fault too
}

func (c *client) receive() {
	if c.now++; c.now == 1 {
		c.despawnClientSpawned()
	}
	if c.session.Stopped || c.failure != nil {
		return
	}
	if c.conn == nil && (c.now == 1 || c.now-c.lastHeard >= c.ticks(redialTime)) {
		h := c.hello()
		h.Token, h.Key, h.Name, h.Player = c.Token, c.Key, c.Name, c.session.Player
		c.conn, c.lastHeard = c.Link.wrap(c.dial()), c.now
		c.write(h.encode())
	}
	c.failure = c.catchUp()
}

// catchUp brings the world in line with what the server has sent.
func (c *client) catchUp() error {
	updates, disturbed := c.updates, c.restored
	if c.restored {
		c.restored, c.predictions = false, nil
		if err := c.resync(); err != nil {
			return err
		}
	}
	c.removeOffsets()
	if err := c.readAll(); err != nil {
		if c.handleLoss(err); c.failure != nil {
			return c.failure
		}
	}
	if c.scenes != nil {
		c.scenes.behind = c.scenes.behind || disturbed && c.scenes.known
		arrived, err := c.scenes.follow()
		if arrived { // a stacked scene has frozen what the server's did not
			disturbed, err = true, c.resync()
		}
		if err != nil {
			return err
		}
	}
	if c.updates == updates && !disturbed {
		return nil
	} else if err := c.respawnMissing(); err != nil {
		return err
	}
	return c.reconcile()
}

func (c *client) readAll() error {
	for c.conn != nil {
		data, err := c.conn.Receive()
		if err != nil {
			return err
		} else if data == nil {
			if c.now-c.lastHeard > c.ticks(silenceTime) {
				return fmt.Errorf("it has been silent for %v", silenceTime)
			} else if c.session.Connected && c.history.n > 2*c.ticks(silenceTime) {
				return errNotReading
			}
			break
		}
		c.lastHeard, c.session.Received = c.now, c.session.Received+uint64(len(data))
		if err := c.read(&wire.Reader{Data: data}); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) read(r *wire.Reader) error {
	switch what := r.Byte(); {
	case what == byeMessage:
		return byeError{r.Byte(), sanitize(string(r.Data), maxReasonRunes)}
	case what == welcomeMessage && !c.session.Connected:
		player, interval, known := r.UpTo(maxPlayers-1), r.UpTo(60), r.UpTo(1)
		if r.End() == nil {
			c.welcome(player, interval, known == 1)
		}
	case what == pauseMessage && c.session.Connected:
		c.session.Paused = true
		return r.End()
	case what == updateMessage && c.session.Connected:
		flags, ticks, used := r.Byte(), r.UpTo(1<<30), r.UpTo(c.history.n-1)
		c.history.drop(used)
		c.unacked, c.session.Paused = c.unacked+1, false
		c.session.Delay = time.Duration(c.history.n) * time.Second / time.Duration(c.app.TickRate())
		return c.apply(r, ticks, flags)
	default:
		r.Fail()
	}
	return r.Err
}

func (c *client) welcome(player, interval int, known bool) {
	c.Log.Info("joined", "player", player)
	c.session.Player, c.session.Connected = player, true
	c.unacked, c.last, c.history.n = 0, input.Player{}, 0
	c.history.push(&c.last)
	c.reset(interval, known)
}

func (c *client) handleLoss(cause error) {
	if c.session.Connected {
		c.lostAt = c.now
	}
	patience := cmp.Or(c.Patience, c.options.Linger)
	if c.session.Player < 0 {
		patience = cmp.Or(c.Patience, handshakeTime)
	}
	switch f, told := errors.AsType[byeError](cause); {
	case told && f.code == stopped:
		c.Log.Info(f.reason)
		c.session.Stopped = true
	case told && f.code == refused || errors.Is(cause, errRejected):
		c.failure = fmt.Errorf("the server refused to let this client in: %w", cause)
	case errors.Is(cause, wire.ErrMalformed):
		c.failure = fmt.Errorf("the server cannot be understood: %w", cause)
	case c.now-c.lostAt >= c.ticks(patience):
		c.failure = fmt.Errorf("cannot reach the server: %w", cause)
	case c.session.Connected:
		c.Log.Warn("lost the server, and will try again", "cause", cause.Error())
	}
	c.disconnect()
	c.lastHeard = c.now
}

// supply sends the first local player's input, and gives it the server's number.
func (c *client) supply(in *input.Tick) {
	mine := &c.input
	copyInput(mine, &in.Players[0])
	for i, v := range mine.Actions {
		mine.Actions[i] = clampAction(v)
	}
	mine.Pointer = finiteOrZero(mine.Pointer)
	for _, command := range mine.Commands {
		c.enqueue(command)
	}
	if c.sceneStack.Darkness > 0 { // the server's rules see no action during a fade
		clear(mine.Actions)
	}
	if c.isPlaying() {
		c.sendInput(mine)
		c.history.push(mine)
	} else {
		clear(mine.Actions)
	}
	if c.seatInput(in, mine); c.scenes != nil && c.session.Player > 0 {
		c.scenes.forwardRequests(mine, &in.Players[0])
	}
}

func (c *client) isPlaying() bool { return c.session.Connected && !c.session.Paused }

func (c *client) seatInput(in *input.Tick, mine *input.Player) {
	seat := max(c.session.Player, 0)
	resizePlayers(in, 0, seat+1)
	copyInput(&in.Players[seat], mine)
}

func (c *client) commandIndex(name string) int {
	return slices.IndexFunc(c.commands, func(k *commandKind) bool { return k.name == name })
}

func (c *client) enqueue(command input.Command) {
	index := c.commandIndex(command.Type)
	if index < 0 {
		return
	}
	text, ok := c.commands[index].rewrite(command.JSON, c.toServer)
	if !ok || len(text) > maxCommandBytes || len(c.outbox) == maxOutbox {
		c.Log.Warn("a command was not sent", "command", command.Type, "bytes", len(text),
			"most bytes", maxCommandBytes, "waiting", len(c.outbox))
		return
	}
	c.outbox = append(c.outbox, input.Command{Type: command.Type, JSON: text})
}

func (c *client) sendInput(mine *input.Player) {
	c.out = c.appendInput(appendInt(append(c.out[:0], inputMessage), c.unacked), &c.last, mine)
	copyInput(&c.last, mine)
	n := 0
	// It keeps to half its allowance, and commands beyond that wait.
	for c.credit = min(c.credit+bytesPerTick/2, burstBytes/8); n < min(len(c.outbox), maxCommands) && c.credit > 0; n++ {
		c.credit -= len(c.outbox[n].JSON)
	}
	c.out = appendInt(c.out, n)
	for _, command := range c.outbox[:n] {
		c.out = wire.AppendText(appendInt(c.out, c.commandIndex(command.Type)), command.JSON)
	}
	c.outbox, c.unacked = slices.Delete(c.outbox, 0, n), 0
	c.write(c.out)
}

// afterTick follows a tick. Once the server has stopped, it ends the game on its last state.
func (c *client) afterTick() {
	if c.despawnClientSpawned(); c.session.Stopped {
		for _, r := range c.replicas {
			if r != nil {
				_ = c.store(r, r.has) // each has been stored before
			}
		}
		c.app.Quit()
	}
}
