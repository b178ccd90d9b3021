package netplay

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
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
		if m.session.Role = Host; options.Dedicated {
			m.session.Role, m.session.Player = Dedicated, -1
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

type server struct {
	*match
	ServeOptions
	listener Listener
	own      hello
	cache    *replicationCache // nil until the first tick
	locals   int
	seats    []seat // by player
	waiting  []*peer
	now      int // counts ticks, whatever the world's clock says
	accepted uint64
}

type seat struct {
	Seat
	key   string
	saved bool  // it comes from a save, and is for whoever has its name
	peer  *peer // nil for a local player, or one who is away
	since int   // when it was left
}

func (s *server) start() {
	s.own, s.cache = s.hello(), newReplicationCache(s)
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

// reserveSavedSeats holds the places of those who are in the world but not in the match, as
// after a load, so that they can come back to what is theirs.
func (s *server) reserveSavedSeats() {
	for player, theirs := range s.roster.Seats {
		if s.seats = grown(s.seats, player+1); theirs.Taken && !s.seats[player].Taken {
			s.seats[player] = seat{Seat: Seat{Name: theirs.Name, Taken: true, Away: true}, saved: true, since: s.now}
		}
	}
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
	for player := range s.seats {
		if old := s.seats[player]; old.Away && s.now-old.since > s.ticks(s.options.Linger) {
			s.Log.Info("seat freed", "player", player, "name", old.Name)
			s.seats[player] = seat{}
		}
	}
}

func (s *server) admitClients() {
	s.accept()
	s.waiting = slices.DeleteFunc(s.waiting, s.handshake)
}

func (s *server) accept() {
	for range maxWaiting {
		conn := s.listener.Accept()
		if conn == nil {
			return
		}
		link := s.Link
		link.Seed += s.accepted
		s.accepted++
		if p := newPeer(s, link.wrap(conn)); len(s.waiting) < maxWaiting {
			s.waiting = append(s.waiting, p)
		} else {
			s.refuse(p, dropped, "too many are joining at once")
		}
	}
}

// handshake hears a new connection's hello, and reports whether its wait is over.
func (s *server) handshake(p *peer) bool {
	data, err := p.conn.Receive()
	s.session.Received += uint64(len(data))
	var h hello
	switch {
	case err != nil:
		s.refuse(p, dropped, err.Error())
	case data == nil && s.now-p.lastHeard <= s.ticks(handshakeTime):
		return false
	case data == nil:
		s.refuse(p, dropped, fmt.Sprintf("there was no hello within %v", handshakeTime))
	case len(data) == 0 || len(data) > maxClientBytes || data[0] != helloMessage || json.Unmarshal(data[1:], &h) != nil:
		s.refuse(p, refused, "the first message is not a hello")
	default:
		if reason := s.refusalReason(h); reason != "" {
			s.refuse(p, refused, reason)
		} else {
			s.seat(p, h)
		}
	}
	return true
}

func (s *server) refusalReason(h hello) string {
	if h.Protocol != protocolVersion {
		return fmt.Sprintf("the server speaks protocol %d, and the client %d", protocolVersion, h.Protocol)
	} else if s.Token != "" && !sameSecret(h.Token, s.Token) {
		return "the token is wrong or missing"
	}
	return s.own.differences(h)
}

func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

func (s *server) refuse(p *peer, code byte, reason string) {
	s.session.Refused++
	s.Log.Warn("refused a client", "cause", reason)
	p.close(code, reason)
}

// findSeat returns the seat that a client had, or else a free one, or else -1. Only
// a client that names its seat may take it from a connection that seems alive, since
// several on one machine may share a key.
func (s *server) findSeat(h hello) int {
	theirs := func(seat seat) bool { return h.Key != "" && sameSecret(seat.key, h.Key) }
	if h.Player >= 0 && h.Player < len(s.seats) && theirs(s.seats[h.Player]) {
		return h.Player
	}
	if i := slices.IndexFunc(s.seats, func(seat seat) bool { return seat.Away && theirs(seat) }); i >= 0 {
		return i
	}
	for i, seat := range s.seats {
		if seat.saved && seat.Name == cleanName(h.Name, i) {
			return i
		}
	}
	for i, seat := range s.seats { // the rules hear that a seat is free before it is taken again
		if !seat.Taken && !s.roster.seat(i).Taken {
			return i
		}
	}
	if len(s.seats) >= s.options.Players {
		return -1
	}
	s.seats = append(s.seats, seat{})
	return len(s.seats) - 1
}

func (s *server) seat(p *peer, h hello) {
	if p.player = s.findSeat(h); p.player < 0 {
		s.refuse(p, refused, fmt.Sprintf("the match is full, with %d players", len(s.seats)))
		return
	}
	seat := &s.seats[p.player]
	back, knows := seat.Taken, 0
	if back && !seat.saved {
		knows = 1
	}
	if seat.peer != nil {
		seat.peer.close(refused, "this player has joined from elsewhere")
		s.session.Clients--
	}
	if !back {
		seat.Name = cleanName(h.Name, p.player)
	}
	seat.Taken, seat.Away, seat.saved, seat.key, seat.peer = true, false, false, h.Key, p
	p.lastHeard, p.ackedAt = s.now, s.now
	s.session.Clients++
	s.Log.Info("player joined", "player", p.player, "name", seat.Name, "back", back)
	_ = p.write(appendInt(appendInt(appendInt([]byte{welcomeMessage}, p.player), s.options.Interval), knows)) // the next read meets the fault too
}

// dropClient ends a player's connection, and keeps the seat.
func (s *server) dropClient(player int, cause error) {
	seat := &s.seats[player]
	if errors.Is(cause, ErrClosed) {
		s.Log.Info("player left", "player", player, "name", seat.Name)
	} else {
		s.session.Dropped++
		s.Log.Warn("dropped a client", "player", player, "name", seat.Name, "cause", cause.Error())
	}
	seat.peer.close(dropped, cause.Error())
	seat.peer, seat.Away, seat.since = nil, true, s.now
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
		s.announce(in, player, seat.Seat)
	}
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
			if err := p.update(); err != nil {
				s.dropClient(player, err)
			} else {
				more = more || p.partial || len(p.pending) > 0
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
