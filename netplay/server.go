package netplay

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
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
		options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
		m.server = &server{match: m, ServeOptions: options, listener: listener}
		m.app.Add(app.Frame, keepAliveSystem, keepAlive(options.Log, m.server.idle))
		m.session.Role = Host
		if options.Dedicated {
			m.session.Role = Dedicated
			m.session.Player = -1
		}
		m.app.OnClose(m.server.stop)
		return nil
	})
}

func (m *match) checkNotStarted() error {
	if m.begun || m.session.Role != Alone {
		return errors.New("netplay: use one of Serve and Join, once, before the first tick")
	}
	return nil
}

// server is the state of an app that serves clients. Before each tick it reads their
// input (receive), and after it sends updates (send). Its seats lead the [Roster], which
// follows through commands in the next tick's input.
type server struct {
	*match
	ServeOptions
	listener Listener
	own      hello             // what a client's hello must agree with
	cache    *replicationCache // nil until the first tick
	seed     uint64            // the level seed, as the clients know it
	locals   int               // players on this machine, who have the first seats
	seats    []seat            // by player
	waiting  []*peer           // connections that have yet to say hello
	now      int               // counts ticks, whatever the world's clock says
	accepted uint64            // counts connections, to give each link its own seed
}

func (s *server) start() {
	s.own = s.hello()
	s.seed = s.seeds.Level()
	s.cache = newReplicationCache(s)
	if !s.Dedicated {
		s.locals = ecs.ResourceOf[input.Map](s.world).Players()
	}
	for player := range s.locals {
		s.seats = append(s.seats, seat{Seat: Seat{Name: defaultName(player), Taken: true}})
	}
	if s.locals > 0 {
		s.seats[0].Name = cleanName(s.Name, 0)
	}
	s.reserveSavedSeats()
}

func cleanName(name string, player int) string {
	return cmp.Or(strings.TrimSpace(sanitize(name, maxNameRunes)), defaultName(player))
}

func (s *server) receive() {
	if s.cache == nil {
		s.start()
	}
	s.now++
	for player := range s.seats {
		if p := s.seats[player].peer; p != nil {
			if err := p.receive(); err != nil {
				s.dropClient(player, err)
			}
		}
	}
	s.admitClients()
	s.freeSeats()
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
	resizePlayers(in, min(s.locals, len(in.Players)), max(len(s.seats), len(s.roster.Seats)))
	for player := range in.Players {
		var seat seat
		if player < len(s.seats) {
			seat = s.seats[player]
		}
		if seat.peer != nil {
			copyInput(&in.Players[player], seat.peer.nextInput())
		}
		s.announce(in, player, seating{seat.Seat, seat.lock})
	}
	s.supplySecret(in)
}

func (s *server) send() {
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
			err := p.update()
			if errors.Is(err, ErrClosed) {
				continue // the next read meets that too, after the client's last words
			}
			if err != nil {
				s.dropClient(player, err)
			} else {
				more = more || p.partial || len(p.pending) > 0 || len(p.maps.unsent) > 0 || p.assets.waiting != nil
			}
		}
	}
	return more
}

func (s *server) stop() {
	for more := true; more; {
		more = s.update(true)
	}
	for _, seat := range s.seats {
		if seat.peer != nil {
			s.waiting = append(s.waiting, seat.peer)
		}
	}
	for _, p := range s.waiting {
		p.close(stopped, "the server has stopped")
	}
	s.listener.Close()
}
