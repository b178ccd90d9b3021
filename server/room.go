package server

import (
	"crypto/rand"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/lobby"
)

const (
	// waitingLinger is how long a lost player's place is kept where no match is under way.
	waitingLinger = 10 * time.Second
	// matchGap is the least time between the starts of two matches in a room.
	matchGap = time.Second
)

var (
	errStopped  = errors.New("the server has stopped")
	errDraining = errors.New("the server is about to stop")
)

func stoppedReply() lobby.Reply { return lobby.Reply{Error: errStopped.Error(), Stopped: true} }

// room is players who play matches together. While they wait it has no app, and costs next to
// nothing. All that is here needs the server's lock.
type room struct {
	code    string
	options lobby.Options
	number  uint64 // counts the server's rooms
	named   bool   // a player chose its code
	release func() // gives it back to its opener's limit

	claimed bool // the directory has it; until then its members hear nothing
	chosen  bool // a player wants this very room, and not just a quick match
	closed  bool
	members []*member
	match   *match // nil between matches
	matches int    // that have begun
	begunAt time.Time
}

// member is a player's place in a room.
type member struct {
	room            *room
	name, key, pass string
	ready           bool
	lobbyless       bool        // it has no lobby, and so leaves when its match ends
	line            *line       // its connection to the lobby, or nil
	guest           *guest      // its latest connection to the match, or nil
	lostAt          time.Time   // zero unless it is away
	left            atomic.Bool // for the match's goroutine
}

func (m *member) isAway() bool {
	if m.lobbyless {
		return m.guest.ended.Load()
	}
	return m.line == nil
}

func (r *room) isPlaying() bool { return r.match != nil && r.match.playing }

func (r *room) listing() lobby.Listing {
	return lobby.Listing{Code: r.code, Options: r.options, Players: len(r.members), Playing: r.isPlaying()}
}

// view returns a room as one of its members sees it.
func (r *room) view(you *member) lobby.Reply {
	view := &lobby.Room{Listing: r.listing(), Matches: r.matches}
	for _, m := range r.members {
		view.Members = append(view.Members, lobby.Member{Name: m.name, Ready: m.ready, Away: m.isAway(), You: m == you})
	}
	return lobby.Reply{Room: view, Pass: you.pass}
}

// addMember gives a player a place in a room: the one that they were lost from, or a new one.
func (s *Rooms) addMember(r *room, q lobby.Request) (*member, error) {
	// Several clients on one machine may share a key, so it takes over only a place that is empty.
	for _, m := range r.members {
		if q.Key != "" && m.key == q.Key && m.isAway() {
			return m, nil
		}
	}
	if len(r.members) >= r.options.Size {
		return nil, errors.New("the room is full")
	}
	m := &member{room: r, name: s.options.Game.CleanName(q.Name, len(r.members)), key: q.Key, pass: rand.Text()}
	m.ready = !r.options.ReadyCheck && r.match == nil
	if m.key == "" {
		m.key = m.pass
	}
	r.members = append(r.members, m)
	s.members[m.pass] = m
	return m, nil
}

// removeMember frees a place. Call changed afterwards.
func (s *Rooms) removeMember(m *member, last lobby.Reply) {
	m.left.Store(true)
	m.room.members = slices.DeleteFunc(m.room.members, func(other *member) bool { return other == m })
	delete(s.members, m.pass)
	if m.line != nil {
		m.line.end(last)
		m.line = nil
	}
	if m.guest != nil {
		m.guest.Close()
	}
}

// dropLost frees the places of those who have been away for too long, or have quit with no lobby.
func (s *Rooms) dropLost(r *room, now time.Time) {
	linger := s.options.Game.Linger
	if r.match == nil {
		linger = min(linger, waitingLinger)
	}
	changed := false
	for _, m := range slices.Backward(r.members) {
		switch away := m.isAway(); {
		case away == m.lostAt.IsZero(): // it has gone, or come back, since the last sweep
			m.lostAt = time.Time{}
			if away {
				m.lostAt = now
			}
			changed = true
		case away && (m.lobbyless || now.Sub(m.lostAt) >= linger):
			s.removeMember(m, lobby.Reply{})
			changed = true
		}
	}
	if changed {
		s.changed(r)
	}
}

// changed acts on a change to a room, and tells its members.
func (s *Rooms) changed(r *room) {
	s.advance(r)
	if r.closed || !r.claimed {
		return
	}
	for _, m := range r.members {
		if m.line != nil {
			m.line.nudge()
		}
	}
}

// advance closes a room, or begins or ends its match, if it is time to.
func (s *Rooms) advance(r *room) {
	switch {
	case r.closed || !r.claimed:
	case len(r.members) == 0:
		s.closeRoom(r, lobby.Reply{})
	case s.draining && r.match == nil:
		s.closeRoom(r, stoppedReply())
	case s.draining || !r.isReady() || time.Since(r.begunAt) < matchGap:
	case r.match == nil:
		s.beginMatch(r)
	case r.match.playing: // all want a rematch
		r.match.stop.Store(true)
	}
}

// isReady reports whether enough players are there, and all of them want a match.
func (r *room) isReady() bool {
	present := 0
	for _, m := range r.members {
		if m.isAway() {
			continue
		}
		if !m.ready {
			return false
		}
		present++
	}
	return present >= r.options.MinPlayers
}

// closeRoom sends the members their last reply, and stops any match.
func (s *Rooms) closeRoom(r *room, last lobby.Reply) {
	if r.closed {
		return
	}
	r.closed = true
	for _, m := range slices.Backward(r.members) {
		if m.guest != nil && last.Error != "" {
			_ = m.guest.Send(s.options.Game.Farewell(last.Error)) // it may be gone already
		}
		s.removeMember(m, last)
	}
	if r.match != nil {
		r.match.stop.Store(true)
	}
	delete(s.rooms, r.code)
	r.release()
	if r.claimed {
		s.options.Directory.Release(r.code)
		s.log.Info("room closed", "room", r.label())
	}
}

// label names a room in logs. A private room's code is a secret, so they have only its start.
func (r *room) label() string {
	if r.options.Private && !r.named {
		return r.code[:3] + "…"
	}
	return r.code
}
