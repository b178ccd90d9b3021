package netplay

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
)

// Roster is the replicated resource that lists the players. It is for reading.
type Roster struct {
	// Seats is indexed by player.
	Seats []Seat
	// Properties are those of the match's room, such as its mode. They come in the first tick.
	Properties []Property
}

// Property is one setting of a match.
type Property struct{ Name, Value string }

// Property returns the value of a property, and whether the match has it.
func (r *Roster) Property(name string) (value string, ok bool) {
	for _, p := range r.Properties {
		if p.Name == name {
			return p.Value, true
		}
	}
	return "", false
}

// Seat is one player's place in a match.
type Seat struct {
	// Name is plain text of up to 24 characters, with no control characters.
	Name string
	// Taken says that the seat has a player, and Away that the connection is lost.
	Taken, Away bool
}

// IsRemote reports whether a seat's player plays, or last played, from another machine than
// the server. That is part of the world, so a tick may ask.
func IsRemote(s ecs.Scope, player int) bool { return ecs.ReadResource[seatLocks](s).of(player) != "" }

// Joined is the event, where the rules run, for a player who has come in.
type Joined struct {
	Player int
	Name   string
	// Back says that the player was only away, and so has been set up before.
	Back bool
}

// StableName keeps the name clear of a game's own.
func (Joined) StableName() string { return "PlayerJoined" }

// Left is the event, where the rules run, for a player whose connection is lost. It
// comes again with ForGood when [Options.Linger] has passed, or on the next tick if the
// player has quit. Then the player's number
// is free for another, and the entities with that [Owner] are despawned.
type Left struct {
	Player  int
	ForGood bool
}

// StableName keeps the name clear of a game's own.
func (Left) StableName() string { return "PlayerLeft" }

// seating is the command that changes a seat. Comings and goings are part of a
// tick's input, so a server's recording plays back with no network.
type seating struct {
	Seat
	Lock string `json:",omitempty"`
}

func (seating) StableName() string { return "netplay.seating" }

func defaultName(player int) string { return "Player " + strconv.Itoa(player+1) }

// announce adds the command for a seat to a tick's input, unless the roster has it so.
func (m *match) announce(in *input.Tick, player int, seat seating) {
	if m.roster.seat(player) != seat.Seat || m.locks.of(player) != seat.Lock {
		data, _ := json.Marshal(seat) // strings and booleans cannot fail
		p := &in.Players[player]
		p.Commands = append(p.Commands, input.Command{Type: seating{}.StableName(), JSON: string(data)})
	}
}

// seatLocals is the input of a game with no network. Any other players come from a
// save, and are away, or from a match that this machine has ended, and are gone.
func (m *match) seatLocals(in *input.Tick) {
	locals := len(in.Players)
	for player := range locals {
		m.announce(in, player, seating{Seat: Seat{Name: defaultName(player), Taken: true}})
	}
	for player, seat := range m.roster.Seats {
		if player < locals || !seat.Taken || seat.Away && !m.dismissing {
			continue
		}
		var now seating
		if !m.dismissing {
			now = seating{Seat{Name: seat.Name, Taken: true, Away: true}, m.locks.of(player)}
		}
		resizePlayers(in, len(in.Players), player+1)
		m.announce(in, player, now)
	}
	m.dismissing = false
}

func (r *Roster) seat(player int) Seat {
	if player < len(r.Seats) {
		return r.Seats[player]
	}
	return Seat{}
}

type owned struct {
	Entity ecs.Entity
	Owner  *Owner `ecs:"read"`
}

// admit is the system [Admit].
func (m *match) admit(s *app.Setup) func() {
	roster, changes := ecs.ResourceOf[Roster](s), input.CommandsOf[seating](s)
	joins, leaves := ecs.SenderOf[Joined](s), ecs.SenderOf[Left](s)
	locks := ecs.ResourceOf[seatLocks](s)
	ownedEntities := ecs.NodesOf[owned](s)
	change := func(player int, now seating) bool {
		was := roster.seat(player)
		roster.Seats = grown(roster.Seats, player+1)
		roster.Seats[player] = now.Seat
		if locks.of(player) != now.Lock {
			locks.Locks = grown(locks.Locks, player+1)
			locks.Locks[player] = now.Lock
		}
		if was == now.Seat {
			return true
		}
		// A fade hides commands, so a player may come and go within one. Such a player
		// both joins and leaves now.
		if now.Taken && (!now.Away || !was.Taken) {
			joins.Send(Joined{Player: player, Name: now.Name, Back: was.Taken})
		}
		if now.Taken && !now.Away {
			return true
		}
		leaves.Send(Left{Player: player, ForGood: !now.Taken})
		for n := range ownedEntities.All() {
			if !now.Taken && n.Owner.Player == player {
				s.Despawn(n.Entity)
			}
		}
		return true
	}
	var perPlayer []perPlayerResource
	for _, k := range m.kinds {
		if k.perPlayer != nil {
			perPlayer = append(perPlayer, k.perPlayer(s))
		}
	}
	m.admitting = true
	if !m.session.Rollback && m.session.Role != Dedicated { // a menu may join a server with another seed
		m.app.KeepStart()
	}
	forEachChange := changes.All() // made once, so that a tick allocates nothing
	return func() {
		if m.client == nil || m.client.rollback == nil { // whose pacer reports it, between ticks
			s.Fail(m.failure)
		}
		forEachChange(change)
		if m.session.Decides() {
			for _, resource := range perPlayer {
				resource.fit(roster.Seats)
			}
		}
	}
}

// sanitize returns up to limit characters of a text, as valid UTF-8, and without those
// that control a terminal or the direction of writing.
func sanitize(text string, limit int) string {
	return strings.Map(func(r rune) rune {
		if limit == 0 || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return -1
		}
		limit--
		return r
	}, strings.ToValidUTF8(text, ""))
}

// grown returns s with zeros added, if it is shorter than n.
func grown[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}
