package netplay

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"slices"
)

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
		p := newPeer(s, link.wrap(conn))
		if len(s.waiting) < maxWaiting {
			s.waiting = append(s.waiting, p)
		} else {
			s.refuse(p, dropped, "too many are joining at once")
		}
	}
}

// handshake reads a new connection's hello, and reports whether its wait is over.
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
	}
	if s.Token != "" && !sameSecret(h.Token, s.Token) {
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

// findSeat returns the seat that a client had, or else a free one, or else -1.
func (s *server) findSeat(h hello) int {
	hasKey := func(seat seat) bool { return h.Key != "" && sameSecret(seat.key, h.Key) }

	// Only a client that names its seat may take it from a connection that seems alive,
	// since several clients on one machine may share a key.
	if h.Player >= 0 && h.Player < len(s.seats) && hasKey(s.seats[h.Player]) {
		return h.Player
	}
	// A client that was started again knows only its key.
	if i := slices.IndexFunc(s.seats, func(seat seat) bool { return seat.Away && hasKey(seat) }); i >= 0 {
		return i
	}
	// A save holds no keys, so its seats go by name.
	for i, seat := range s.seats {
		if seat.saved && seat.Name == cleanName(h.Name, i) {
			return i
		}
	}
	// A seat is free only once the roster says so too: then the rules have heard of it.
	for i, seat := range s.seats {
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

// seat gives a client its seat and welcomes it, unless the match is full.
func (s *server) seat(p *peer, h hello) {
	p.player = s.findSeat(h)
	if p.player < 0 {
		s.refuse(p, refused, fmt.Sprintf("the match is full, with %d players", len(s.seats)))
		return
	}
	seat := &s.seats[p.player]
	back := seat.Taken
	knowsKey := 0
	if back && !seat.saved {
		knowsKey = 1
	}
	if seat.peer != nil {
		seat.peer.close(refused, "this player has joined from elsewhere")
		s.session.Clients--
	}
	if !back {
		seat.Name = cleanName(h.Name, p.player)
	}
	seat.Seat = Seat{Name: seat.Name, Taken: true}
	seat.saved = false
	seat.key = h.Key
	seat.peer = p
	p.lastHeard = s.now
	p.ackedAt = s.now
	s.session.Clients++
	s.Log.Info("player joined", "player", p.player, "name", seat.Name, "back", back)
	_ = p.write(encodeWelcome(p.player, s.options.Interval, knowsKey)) // the next read meets the fault too
}
