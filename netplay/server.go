package netplay

import (
	"cmp"
	"errors"
	"iter"
	"log/slog"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// ServeOptions configure [Serve]. The zero value works.
type ServeOptions struct {
	// Dedicated leaves out this machine's own players, who otherwise come first.
	Dedicated bool
	// Name is that of the first of those.
	Name string
	// Token, unless empty, is what a client must give to be let in.
	Token string
	// Repeatable makes the ticks' random numbers follow from the world's seed, as a test may
	// need. A client can then work them out. Otherwise they follow from a new secret.
	Repeatable bool
	// Properties reach the rules through the [Roster], in the first tick.
	Properties []Property
	// Link slows each connection.
	Link Link
	// Log hears who comes and goes. Nil is silent.
	Log *slog.Logger
}

// Serve makes an app the server for the clients that a listener brings. Use it after
// the game's own plugins, and before the app runs. Closing the app sends the last
// state, tells the clients, and closes the listener.
func Serve(listener Listener, options ServeOptions) app.Plugin {
	return withMatch(func(m *match) error {
		if err := m.checkNotStarted(); err != nil {
			return err
		}
		m.serve(listener, options)
		return nil
	})
}

func (m *match) serve(listener Listener, options ServeOptions) {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	m.server = &server{match: m, ServeOptions: options, listener: listener}
	m.session.Role = Host
	if options.Dedicated {
		m.session.Role = Dedicated
		m.session.Player = -1
	}
	m.closeWithApp()
	if m.begun { // the game may be paused under its menu, and lets players in all the same
		m.seal(m.bindings, m.kit.flying)
		m.server.open()
	}
}

// closeWithApp has the match end as the app is closed, before any of the game's plugins does.
func (m *match) closeWithApp() {
	if m.closes {
		return
	}
	m.closes = true
	m.app.OnClose(func() {
		if m.server != nil {
			m.server.stop()
		}
		if m.client != nil {
			m.client.close()
		}
	})
}

func (m *match) checkNotStarted() error {
	if m.begun || m.session.Role != Alone {
		return errors.New("netplay: use one of Serve and Join, once, before the first tick; or later, a Connector")
	}
	return nil
}

// server is the state of an app that serves clients. Before each tick it reads their
// input (receive), and after it sends updates (send). Its seats lead the [Roster], which
// follows through commands in the next tick's input.
type server struct {
	*match
	ServeOptions
	listener      Listener
	own           hello             // what a client's hello must agree with
	cache         *replicationCache // in the replicated mode, from the first tick on
	relay         *relay            // in the rollback mode, from the first tick on
	seed          uint64            // the level seed, as the clients know it
	locals        int               // players on this machine, who have the first seats
	seats         []seat            // by player
	waiting       []*peer           // connections that have yet to say hello
	spectators    []*peer
	kicks         []kick
	notices       []input.Command // scratch
	out, batch    wire.Writer     // scratch
	stopListening func()          // closes the port, if the server has opened one
	now           int             // counts ticks, whatever the world's clock says
	batchLeft     int             // how many ticks run at once after this one: see RunBatch
	accepted      uint64          // counts connections, to give each link its own seed
}

func (s *server) isOpen() bool { return s.cache != nil || s.relay != nil }

// open makes the server ready for clients, once the game has started.
func (s *server) open() {
	s.own = s.hello()
	s.seed = s.seeds.Level()
	if !s.Dedicated {
		s.locals = s.bindings.Players()
	}
	if s.session.Rollback {
		s.relay = newRelay(s)
		s.locals = min(s.locals, 1) // the game's other local players are the clients' seats
	} else {
		s.cache = newReplicationCache(s)
	}
	for player := range s.locals {
		s.seats = append(s.seats, seat{Seat: Seat{Name: defaultName(player), Taken: true}})
	}
	if s.locals > 0 {
		s.seats[0].Name = cleanName(s.Name, 0)
	}
	if s.dismissing { // the roster still has the players of the last match
		s.seats = grown(s.seats, len(s.roster.Seats))
	} else {
		s.reserveSavedSeats()
	}
	s.dismissing = false
}

// peers yields the clients that have been let in. One may be dropped meanwhile.
func (s *server) peers() iter.Seq[*peer] {
	return func(yield func(*peer) bool) {
		for player := range s.seats {
			if p := s.seats[player].peer; p != nil && !yield(p) {
				return
			}
		}
		for i := len(s.spectators) - 1; i >= 0; i-- {
			if !yield(s.spectators[i]) {
				return
			}
		}
	}
}

func cleanName(name string, player int) string {
	return cmp.Or(strings.TrimSpace(sanitize(name, maxNameRunes)), defaultName(player))
}

func (s *server) receive() {
	if !s.isOpen() {
		s.open()
	}
	s.now++
	for p := range s.peers() {
		if err := p.receive(); err != nil {
			s.dropPeer(p, err)
		}
	}
	s.kickPlayers()
	s.admitClients()
	s.freeSeats()
	if s.relay != nil {
		s.relay.beforeTick()
	}
}

// dropPeer ends the connection of a player or a spectator.
func (s *server) dropPeer(p *peer, cause error) {
	if p.player >= 0 {
		s.dropClient(p.player, cause)
		return
	}
	if !errors.Is(cause, ErrClosed) {
		s.session.Dropped++
	}
	s.Log.Info("spectator left", "cause", cause.Error())
	p.close(dropped, cause.Error())
	s.spectators = slices.DeleteFunc(s.spectators, func(other *peer) bool { return other == p })
	s.session.Clients--
}

// dropClient ends a player's connection, and keeps the seat unless the player has quit.
func (s *server) dropClient(player int, cause error) {
	seat := &s.seats[player]
	if errors.Is(cause, ErrClosed) {
		s.Log.Info("player left", "player", player, "name", seat.Name)
	} else {
		s.session.Dropped++
		s.Log.Warn("dropped a client", "player", player, "name", seat.Name, "cause", cause.Error())
	}
	seat.peer.close(dropped, cause.Error())
	seat.peer = nil
	seat.Away = true
	seat.until = s.now + s.ticks(s.options.Linger)
	if errors.Is(cause, errLeft) {
		seat.until = s.now // for this one tick, so that the rules hear both events
	}
	s.session.Clients--
}

func (s *server) supply(in *input.Tick) {
	// A dedicated server has no player, but its notices still count.
	s.notices = s.notices[:0]
	if s.Dedicated && len(in.Players) > 0 {
		s.notices = append(s.notices, in.Players[0].Commands...)
		s.notices = slices.DeleteFunc(s.notices, func(c input.Command) bool { return !s.bindings.IsNotice(c) })
	}

	resizePlayers(in, min(s.locals, len(in.Players)), max(len(s.seats), len(s.roster.Seats), min(len(s.notices), 1)))
	if s.relay != nil {
		s.relay.delayHost(in)
	}
	room := maxTickCommandBytes
	for player := range in.Players {
		var seat seat
		if player < len(s.seats) {
			seat = s.seats[player]
		}
		switch {
		case seat.peer == nil:
		case s.relay != nil:
			copyInput(&in.Players[player], seat.peer.inputOfFrame(&room))
		default:
			copyInput(&in.Players[player], seat.peer.nextInput())
		}
		s.announce(in, player, seating{seat.Seat, seat.lock})
	}
	if len(s.notices) > 0 {
		in.Players[0].Commands = append(in.Players[0].Commands, s.notices...)
	}
	s.supplySecret(in)
	if s.relay != nil {
		s.relay.fix(in)
	}
}

func (s *server) send() {
	if s.relay != nil {
		s.relay.afterTick()
		return
	}
	s.cache.readEvents()
	if s.now%s.options.Interval == 0 {
		s.update(false)
	}
}

// update sends what has changed to each client whose window is open, and reports
// whether any has more to come. The last updates go to a slow client too.
func (s *server) update(last bool) (more bool) {
	if s.session.Clients == 0 {
		return false
	}
	s.cache.scan()
	for player := range s.seats {
		if p := s.seats[player].peer; p != nil && p.window.isOpen(last) {
			more = more || p.assets.waiting != nil // the update that waits is out of date
			err := p.update(last)
			if errors.Is(err, ErrClosed) {
				continue // the next read meets that too, after the client's last words
			}
			if err != nil {
				s.dropClient(player, err)
			} else {
				more = more || p.partial || p.hasUnsentMessages() || len(p.maps.unsent) > 0 || p.assets.waiting != nil
			}
		}
	}
	return more
}

func (s *server) stop() {
	if s.stopListening != nil {
		s.stopListening()
	}
	for more := s.cache != nil; more; {
		more = s.update(true)
	}
	if s.cache != nil {
		s.cache.observer.Close()
	}
	for p := range s.peers() {
		if s.relay != nil {
			_ = p.flush() // it may be gone already
		}
		s.waiting = append(s.waiting, p)
	}
	for _, p := range s.waiting {
		p.close(stopped, "the server has stopped")
	}
	if s.app.Running() { // the game goes on, and must not wait for slow connections
		go s.listener.Close()
	} else {
		s.listener.Close()
	}
}
