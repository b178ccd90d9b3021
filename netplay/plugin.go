package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/save"
)

// Mode is how the machines of a match keep the same game.
type Mode uint8

// The modes.
const (
	// Replication runs the rules on the server, which sends each client the state that it may see.
	Replication Mode = iota
	// Rollback runs the whole game on every machine, and sends only input. A client guesses the
	// others' input, and runs ticks again when it was wrong. Nothing is declared, and nothing can
	// be hidden from a player.
	Rollback
)

func (m Mode) String() string { return [...]string{"replicated", "rollback"}[m] }

// Options are a game's settings for play over a network. The zero value works.
type Options struct {
	// Game names the game and its version. A client that has another is refused.
	Game string
	// Mode is [Replication] unless it is set.
	Mode Mode
	// Players is the most that play at once, up to 1,024. Zero means 8 or, in a rollback match of
	// a game for several local players, as many as those.
	Players int
	// Spectators is the most that watch a rollback match, up to 1,024. Zero means 8, and -1 none.
	Spectators int
	// Delay is the number of ticks, up to 30, before a player's own input counts in a rollback
	// match. Each makes rollbacks a tick shorter.
	Delay int
	// Radius is how far a client sees from its [Avatar]. Zero is no limit.
	Radius float32
	// Interval is the number of ticks from one update to the next. Zero means 3.
	// In a rollback match it is that from one check of the hashes to the next, and zero means 1.
	Interval int
	// Budget is the size in bytes at which an update is full, up to 256 KiB. What is
	// left waits its turn. Zero means 8 KiB.
	Budget int
	// Linger is how long a player's place is kept after a lost connection. Zero
	// means a minute.
	Linger time.Duration
	// MaxLag is how far into the past the server of a replicated match judges a player's queries
	// and shots, up to a second. Zero means half a second, and below zero none. See [collision.Viewer].
	MaxLag time.Duration
	// UDP says where clients send datagrams. Empty means the host that they have joined, at the UDP
	// port with the server's number. Otherwise it is the server's public HOST:PORT, of which either may
	// be left out; or "stun:HOST:PORT", which the server asks for that; or "off".
	UDP string
}

// Replicated is the component that makes the server send an entity to clients: those
// of its components that are declared by [Component], its parent, and its labels. One
// that a client spawns itself, as a level does, is despawned when the tick ends.
type Replicated struct {
	// Everywhere sends it however far away it is, as for one with no position.
	Everywhere bool
}

// Owner is the component that says whose an entity is. Its owner always sees it,
// and alone sees its [OwnerOnly] components. In a rollback match, a camera that has an owner
// is shown on that player's machine alone, and fills its screen.
type Owner struct{ Player int }

// Avatar is the component for an entity that its [Owner] steers. That player's client
// sees what is near it, gets it unquantized, and predicts it. Other clients do not
// get the component, so a [Predicted] system that asks for it moves every avatar on
// the server, and only the player's own on a client.
type Avatar struct{}

// The names of the plugin's systems, to order others against.
const (
	// Admit keeps the [Roster] and sends [Joined] and [Left], in phase [app.PreTick].
	Admit = "netplay.admit"
	// Smooth places what a client interpolates, at the end of phase [app.Physics].
	Smooth = "netplay.smooth"

	predictedSet = online.Predicted
)

// match is what the parts of the package share. It is a resource outside the simulation.
type match struct {
	app     *app.App
	world   *ecs.World
	options Options
	session Session
	declarations
	bindings    *input.Map
	owners      *ecs.Reader[Owner]
	defaults    online.Options // for a match that a menu starts
	roster      *Roster
	locks       *seatLocks
	seeds       online.Seeds
	sceneStack  sceneStack
	kit         kit
	relations   *relations
	compensator compensator
	made        *asset.Made // nil before the first tick, and in a game without assets

	admitting bool // the system Admit has been set up
	begun     bool // the game has started, and the next three are set
	warned    bool // of an action that was declared after the match began

	start          *ecs.Snapshot // a client's world before its first tick
	startSeed      uint64
	startWasRandom bool // the game drew random numbers as it started

	closes      bool    // closing the app ends the match
	dismissing  bool    // a host has ended its match, and the roster has yet to lose the others
	socket      *socket // the last that a client has dialled
	lobbySocket *socket // the last that a lobby has dialled

	server  *server
	client  *client
	failure error // met between ticks, for the next to report
}

// Plugin makes a game one that can be played over a network. Until [Serve] or
// [Join] is used it plays alone, and its local players join in the first tick.
// Using it again replaces the options, but Game and Interval are fixed during a match, and
// Mode once the game has started.
//
// It declares these components: [motion.Position], [motion.Rotation], [motion.Scale]
// and [motion.Local], interpolated and quantized; [motion.Velocity], quantized;
// [collision.Collider], [collision.Solid], [ecs.Frozen] and [Owner]; and for the owner
// alone, [collision.Body] and [Avatar].
// It also declares what other plugins have shared through package online, such as the
// gameplay kit. It is the source [input.FromNetwork].
func Plugin(options Options) app.Plugin {
	return func(a *app.App) error {
		if err := options.check(); err != nil {
			return err
		}
		if !ecs.HasResource[match](a.World()) {
			if err := install(a); err != nil {
				return err
			}
		}
		m := ecs.ResourceOf[match](a.World())
		options := options.withDefaults()
		if m.sealed && (options.Game != m.options.Game || options.Interval != m.options.Interval) {
			return errors.New("the game's name and its interval cannot change once the match has begun: start the game again")
		}
		if (m.begun || m.session.Role != Alone) && options.Mode != m.options.Mode {
			return errors.New("the network's mode cannot change once the game has started: start it again")
		}
		m.options = options
		m.session.Rollback = options.Mode == Rollback
		if m.session.Rollback {
			return save.Plugin(a) // which encodes snapshots
		}
		return nil
	}
}

func (o Options) check() error {
	valid := o.Players >= 0 && o.Players <= maxPlayers &&
		o.Budget >= 0 && o.Budget <= maxBudget &&
		o.Interval >= 0 && o.Interval <= maxInterval &&
		o.Radius >= 0 && o.Radius <= math.MaxFloat32/2 && // finite even with the hysteresis
		o.Linger >= 0
	switch {
	case o.Mode > Rollback:
		return fmt.Errorf("the network's mode %d is neither Replication nor Rollback", o.Mode)
	case o.Delay < 0 || o.Delay > maxDelay:
		return fmt.Errorf("an input delay of %d ticks is out of range: it is from 0 to %d", o.Delay, maxDelay)
	case o.Spectators < -1 || o.Spectators > maxPlayers:
		return fmt.Errorf("%d spectators are out of range: the most are %d, and -1 means none", o.Spectators, maxPlayers)
	case o.MaxLag > maxMaxLag:
		return fmt.Errorf("a lag of %v is more than the %v that can be compensated", o.MaxLag, maxMaxLag)
	case o.Mode != Rollback && (o.Delay != 0 || o.Spectators > 0):
		return errors.New("only the rollback mode has an input delay and spectators")
	}
	if !valid {
		return fmt.Errorf("the network's options %+v are out of range: none may be negative, and the most are %d players, "+
			"a budget of %d and an interval of %d", o, maxPlayers, maxBudget, maxInterval)
	}
	return online.CheckUDP(o.UDP)
}

func (o Options) withDefaults() Options {
	if o.Mode == Rollback {
		o.Interval = cmp.Or(o.Interval, 1)
	}
	o.Spectators = cmp.Or(o.Spectators, 8)
	o.Interval = cmp.Or(o.Interval, 3)
	o.Budget = cmp.Or(o.Budget, 8<<10)
	o.MaxLag = cmp.Or(o.MaxLag, defaultMaxLag)
	o.Linger = cmp.Or(o.Linger, time.Minute)
	return o
}

// seatCount returns the most that play at once.
func (m *match) seatCount() int {
	if m.options.Players == 0 && m.session.Rollback && m.bindings.Players() > 1 {
		return m.bindings.Players()
	}
	return cmp.Or(m.options.Players, 8)
}

func install(a *app.App) error {
	if err := a.Use(input.Plugin, collision.Plugin); err != nil {
		return err
	}
	w := a.World()
	m := &match{app: a, world: w, session: Session{Connected: true}, roster: ecs.ResourceOf[Roster](w)}
	m.locks = ecs.ResourceOf[seatLocks](w)
	m.owners = ecs.ReaderOf[Owner](w)
	m.seeds = online.SeedsOf(w)
	ecs.Provide(w, m)
	ecs.Provide(w, &m.session)
	online.Provide(w, onlineMatch{m})
	ecs.Register[Replicated](w)
	m.bindings = ecs.ResourceOf[input.Map](w)
	m.bindings.SetSource(input.FromNetwork, m.supply)
	connector := &Connector{m: m}
	ecs.Provide(w, connector)
	a.Add(app.Poll, "netplay.connect", connector.connect)
	a.Add(app.Frame, "netplay.pause", m.keepAlive)
	a.OnClose(m.awaitLastWords)
	a.Add(app.PreTick, "netplay.secret", m.hideSeed, app.After(input.BeginTick), app.Before(Admit), app.If(hasSecret))
	a.Add(app.PreTick, Admit, m.admit, app.After(input.BeginTick))
	// Prediction runs only the predicted systems, so this moves the avatars meanwhile.
	a.Add(app.Physics, "netplay.advance", collision.MoveOnly(ecs.With[Avatar]()),
		app.After(motion.Move), app.Before(collision.Move), Predicted(),
		app.If(func(s *app.Setup) func() bool { return func() bool { return s.Pass() == app.PartialPass } }))
	a.Add(app.Physics, Smooth, m.smooth, app.After(collision.Move))
	event.Subscribe(a.Bus(), func(app.Ticking) { m.beforeTick() })
	event.Subscribe(a.Bus(), func(app.Ticked) { m.afterTick() })
	event.Subscribe(a.Bus(), func(app.Restored) { m.afterRestore() })
	event.Subscribe(a.Bus(), m.noticeEdit)
	return a.Use(
		Component[motion.Position](Interpolated(), Quantized(1.0/16)),
		Component[motion.Rotation](Interpolated(), Quantized(1.0/256)),
		Component[motion.Scale](Interpolated(), Quantized(1.0/256)),
		Component[motion.Local](Interpolated(), Quantized(1.0/256)),
		Component[motion.Velocity](Quantized(1.0/4)),
		Component[collision.Collider](), Component[collision.Solid](), Component[ecs.Frozen](), Component[Owner](),
		Component[collision.Body](OwnerOnly()), Component[Avatar](OwnerOnly()),
		input.Notice[secret], Resource[Roster](), withMatch(declareRelations), withMatch(declareScenes), withMatch(takeOffers),
		withMatch(compensateLag),
	)
}

// withMatch makes a plugin that needs [Plugin] to have been used.
func withMatch(use func(*match) error) app.Plugin {
	return func(a *app.App) error {
		if !ecs.HasResource[match](a.World()) {
			return online.ErrNoPlugin
		}
		return use(ecs.ResourceOf[match](a.World()))
	}
}

func (m *match) beforeTick() {
	m.keepStart()
	if m.session.Role != Alone {
		m.seal(m.bindings, m.kit.flying)
	}
	switch {
	case m.server != nil:
		m.server.receive()
	case !m.session.Decides():
		m.client.receive()
		m.leaveIfOver()
	}
}

func (m *match) supply(tick uint64, in *input.Tick) {
	if m.sealed && !m.warned && len(in.Players) > 0 && len(in.Players[0].Actions) > len(m.actions) {
		m.app.Logger().Warn("an action that is declared once the match has begun is not sent: start the game again")
		m.warned = true
	}
	switch {
	case m.server != nil:
		m.server.supply(in)
		m.announceLags(in)
	case m.client != nil && m.session.Rollback:
		m.client.rollback.supply(tick, in)
	case m.client != nil:
		m.client.supply(in)
	default:
		m.seatLocals(in)
		m.announceLags(in) // of the players in a save
	}
}

func (m *match) afterTick() {
	switch {
	case m.server != nil:
		m.server.send()
	case m.client != nil && m.session.Rollback:
		m.client.rollback.afterTick()
	case m.client != nil:
		m.client.afterTick()
	}
}

func (m *match) afterRestore() {
	switch {
	case m.server != nil && m.server.relay != nil:
		m.server.reserveSavedSeats()
		m.server.relay.replaced = true
	case m.server != nil && m.server.cache != nil:
		m.server.noticeSeed()
		m.server.reserveSavedSeats()
		m.server.cache.jumpAll()
	case m.client != nil && m.session.Rollback:
		m.client.rollback.abandon()
	case m.client != nil:
		m.client.restored = true // until the next tick, a rewind can be looked at
	}
}

// ticks returns the number of ticks in a time.
func (m *match) ticks(d time.Duration) int { return int(d.Seconds() * float64(m.app.TickRate())) }
