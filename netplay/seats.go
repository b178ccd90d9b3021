package netplay

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"
)

// claimTime is the least time for which a saved seat with no lock waits to be claimed.
const claimTime = time.Hour

var errReseated = errors.New("a saved game has been loaded, in which the seats are others")

// seat is a [Seat] as the server keeps it.
type seat struct {
	Seat
	lock  string // of its player's key; empty for a local player
	claim string // the code that opens a saved seat which has no lock
	saved bool   // it comes from a save, and its player has yet to come back
	peer  *peer  // nil for a local player, or one who is away
	until int    // the last tick for which it is kept, while its player is away
}

// seatLocks is the resource that keeps each seat's lock in saves. It is sent to no client.
type seatLocks struct{ Locks []string }

func (seatLocks) StableName() string { return "netplay.locks" }

func (l *seatLocks) of(player int) string {
	if player >= 0 && player < len(l.Locks) {
		return l.Locks[player]
	}
	return ""
}

// lockOf returns what recognises a key. It is a one-way hash, so whoever reads it in a
// save or a recording cannot join with it. With no key, the lock is one that none opens.
func lockOf(key string) string {
	if key == "" {
		key = rand.Text()
	}
	sum := sha256.Sum256([]byte("shoal seat " + key))
	return hex.EncodeToString(sum[:])
}

// reserveSavedSeats makes the seats agree with a world that has been loaded or rewound.
// Each of its seats is held for the player whose it is there. A client that sits in
// another's, or has its own elsewhere, is dropped before it is sent anything, and rejoins.
func (s *server) reserveSavedSeats() {
	s.seats = grown(s.seats, len(s.roster.Seats))
	for player := s.locals; player < len(s.roster.Seats); player++ {
		saved := s.roster.Seats[player]
		lock := s.locks.of(player)
		if !saved.Taken || s.wasLocal(player) || s.seats[player].Taken && s.seats[player].lock == lock {
			continue
		}
		s.vacate(player)
		s.seats[player] = s.savedSeat(player, saved.Name, lock)
	}
	for player := s.locals; player < len(s.seats); player++ {
		lock := s.seats[player].lock
		hasOwn := slices.ContainsFunc(s.seats, func(other seat) bool { return other.saved && other.lock == lock })
		if hasOwn && !s.roster.seat(player).Taken {
			s.vacate(player)
		}
	}
}

// wasLocal reports whether a seat of a rollback match has had no client. It is then anyone's,
// since such a game has nothing to hide.
func (s *server) wasLocal(player int) bool { return s.session.Rollback && s.locks.of(player) == "" }

// noticeSeed drops the clients if a load has brought another seed. Each then finds out,
// as it rejoins, whether what it made at its start still holds.
func (s *server) noticeSeed() {
	if s.seed == s.seeds.Level() {
		return
	}
	s.seed = s.seeds.Level()
	for player := range s.seats {
		if s.seats[player].peer != nil {
			s.dropClient(player, fmt.Errorf("a game with another seed has been loaded, so %w", ErrClosed))
		}
	}
}

func (s *server) savedSeat(player int, name, lock string) seat {
	held := seat{Seat: Seat{Name: name, Taken: true, Away: true}, lock: lock, saved: true, until: s.now + s.ticks(s.options.Linger)}
	if lock == "" {
		held.claim = rand.Text()
		held.until = max(held.until, s.now+s.ticks(claimTime))
		s.Log.Warn("the save does not say whose a seat is: its player can join with --claim",
			"player", player, "name", name, "claim", held.claim)
	}
	return held
}

// vacate empties a seat. A client in it may come back for another.
func (s *server) vacate(player int) {
	if p := s.seats[player].peer; p != nil {
		p.close(dropped, errReseated.Error())
		s.session.Clients--
	}
	s.seats[player] = seat{}
}

// freeSeats frees those whose players have been away for too long.
func (s *server) freeSeats() {
	for player, old := range s.seats {
		if old.Away && s.now > old.until {
			s.Log.Info("seat freed", "player", player, "name", old.Name)
			s.vacate(player)
		}
	}
}

// findSeat returns the seat that a client had, or else a free one, or else the reason
// why it gets none.
func (s *server) findSeat(h hello, lock string) (player int, reason string) {
	// Only a client that names its seat may take it from a connection that seems alive,
	// since several clients on one machine may share a key.
	if h.Player >= 0 && h.Player < len(s.seats) && s.seats[h.Player].lock == lock {
		return h.Player, ""
	}
	if i := slices.IndexFunc(s.seats, func(seat seat) bool { return seat.claim != "" && sameSecret(seat.claim, h.Claim) }); i >= 0 {
		return i, ""
	}
	// A client that was started again knows only its key.
	if i := slices.IndexFunc(s.seats, func(seat seat) bool { return seat.Away && seat.lock == lock }); i >= 0 {
		return i, ""
	}
	if h.Claim != "" && h.Player < 0 {
		return -1, "no seat waits for this claim: the server's log has the codes"
	}
	// A seat is free only once the roster says so too: then the rules have heard of it.
	for i, seat := range s.seats {
		isHeld := s.roster.seat(i).Taken && !s.wasLocal(i)
		if !seat.Taken && !isHeld && i < s.seatCount() {
			return i, ""
		}
	}
	if len(s.seats) >= s.seatCount() {
		return -1, fmt.Sprintf("the match is full, with %d players", len(s.seats))
	}
	s.seats = append(s.seats, seat{})
	return len(s.seats) - 1, ""
}

// seat gives a client its seat and welcomes it, unless there is none for it.
func (s *server) seat(p *peer, h hello) {
	lock := lockOf(h.Key)
	player, reason := s.findSeat(h, lock)
	if player < 0 {
		s.refuse(p, refused, reason)
		return
	}
	old := s.seats[player]
	if old.peer != nil {
		old.peer.close(refused, "this player has joined from elsewhere")
		s.session.Clients--
	}
	name := old.Name
	if !old.Taken {
		name = cleanName(h.Name, player)
	}
	s.seats[player] = seat{Seat: Seat{Name: name, Taken: true}, lock: lock, peer: p}
	s.Log.Info("player joined", "player", player, "name", name, "back", old.Taken)

	knowsKey := 0
	if old.Taken && !old.saved {
		knowsKey = 1
	}
	s.welcome(p, player, knowsKey)
}

// seatSpectator lets a client watch, unless there is no room.
func (s *server) seatSpectator(p *peer, h hello) {
	switch {
	case !s.session.Rollback:
		s.refuse(p, refused, "only a rollback match has spectators")
	case len(s.spectators) >= s.options.Spectators:
		s.refuse(p, refused, fmt.Sprintf("the match has no room for another spectator, with %d", len(s.spectators)))
	default:
		s.Log.Info("spectator joined", "name", sanitize(h.Name, maxNameRunes))
		s.spectators = append(s.spectators, p)
		s.welcome(p, -1, 0)
	}
}

// welcome lets a client in, as a player or, with -1, as a spectator.
func (s *server) welcome(p *peer, player, knowsKey int) {
	p.player = player
	p.lastHeard = s.now
	p.ackedAt = s.now
	if s.relay != nil {
		p.startRollback()
	}
	s.session.Clients++
	_ = p.write(encodeWelcome(max(player, 0), s.options.Interval, knowsKey)) // the next read meets the fault too
}

// kick is a request to send a player away.
type kick struct {
	player int
	reason string
}

// kickPlayers carries out the requests. A seat is kept for one more tick, so that the rules hear
// of it as of any player who quits.
func (s *server) kickPlayers() {
	for _, k := range s.kicks {
		if k.player < s.locals || k.player >= len(s.seats) || !s.seats[k.player].Taken {
			continue
		}
		kicked := &s.seats[k.player]
		s.Log.Info("player kicked", "player", k.player, "name", kicked.Name, "reason", k.reason)
		if kicked.peer != nil {
			kicked.peer.close(kickedOut, k.reason)
			s.session.Clients--
		}
		*kicked = seat{Seat: Seat{Name: kicked.Name, Taken: true, Away: true}, lock: kicked.lock, until: s.now}
	}
	s.kicks = s.kicks[:0]
}
