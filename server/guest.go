package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/server/internal/socket"
)

// guest is a member's connection to a match: an [online.Guest].
type guest struct {
	*socket.Conn
	meters *meters
	member *member
	ended  atomic.Bool
}

func (g *guest) Identity() (name, key string) { return g.member.name, g.member.key }

func (g *guest) HasLeft() bool { return g.member.left.Load() }

func (g *guest) Send(message []byte) error {
	g.meters.sent.Add(uint64(len(message)))
	return g.Conn.Send(message)
}

func (g *guest) Receive() ([]byte, error) {
	message, err := g.Conn.Receive()
	if len(message) > 0 {
		g.meters.received.Add(uint64(len(message)))
	}
	return message, err
}

func (g *guest) Close() {
	g.ended.Store(true)
	g.Conn.Close()
}

func (s *Rooms) acceptGuest(w http.ResponseWriter, r *http.Request, release func()) *guest {
	conn, err := socket.Accept(w, r, s.options.Game.MaxMessage, release)
	if err != nil {
		return nil // it has been answered
	}
	return &guest{Conn: conn, meters: s.meters}
}

// turnAway tells a guest why it gets no match. A browser could not read an HTTP status.
func (s *Rooms) turnAway(g *guest, err error) {
	s.meters.refused.Add(1)
	_ = g.Send(s.options.Game.Farewell(err.Error())) // it may be gone already
	g.Close()
}

// serveMatch hands a member's connection to the room's match, in place of any earlier one.
func (s *Rooms) serveMatch(w http.ResponseWriter, r *http.Request, from caller, release func()) {
	g := s.acceptGuest(w, r, release)
	if g == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.members[r.PathValue("pass")]
	err := s.limits.try(from)
	if err != nil || m == nil || !m.room.isPlaying() {
		s.turnAway(g, cmp.Or(err, errors.New("the match is over")))
		return
	}
	if m.guest != nil {
		m.guest.Close()
	}
	g.member = m
	m.guest = g
	m.room.match.offer(g)
}

// serveWalkIn gives a quick match on this server to a client that joins it as it would a
// server of one match, and knows of no lobby.
func (s *Rooms) serveWalkIn(w http.ResponseWriter, r *http.Request, from caller, release func()) {
	g := s.acceptGuest(w, r, release)
	if g == nil {
		return
	}
	if s.options.Token != "" || s.options.CheckTicket != nil {
		s.turnAway(g, errors.New("this server has rooms: name one with --room"))
		return
	}
	v := &roomRequest{from: from, lobbyless: true, Request: lobby.Request{Verb: lobby.VerbQuick, Protocol: lobby.Protocol, Game: s.options.Game.Name}}
	v.attach = func(m *member) {
		g.member = m
		m.guest = g
		m.lobbyless = true
		m.name = "" // it gives these itself
		m.key = ""
		m.ready = m.room.match == nil
		if m.room.match != nil {
			m.room.match.offer(g)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	if _, err := s.answer(ctx, v); err != nil {
		s.turnAway(g, err)
	}
}
