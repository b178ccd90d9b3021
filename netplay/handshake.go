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
		if len(s.waiting) == maxWaiting {
			s.makeRoom()
		}
		s.waiting = append(s.waiting, p)
	}
}

// makeRoom ends the wait of the oldest silent connection, or else of the oldest. So those
// that say nothing cannot keep a player out.
func (s *server) makeRoom() {
	s.waiting = slices.DeleteFunc(s.waiting, s.handshake)
	if len(s.waiting) < maxWaiting {
		return
	}
	oldest := max(slices.IndexFunc(s.waiting, func(p *peer) bool { return !p.hasSeed }), 0)
	s.refuse(s.waiting[oldest], dropped, "too many are joining at once")
	s.waiting = slices.Delete(s.waiting, oldest, oldest+1)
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
		return s.answer(p, h)
	}
	return true
}

// answer refuses a hello, tells the seed or gives a seat. It reports whether the wait is over.
func (s *server) answer(p *peer, h hello) bool {
	switch reason := s.refusalReason(h); {
	case reason != "":
		s.refuse(p, refused, reason)
	case !h.AsksSeed && h.Spectate:
		s.seatSpectator(p, h)
	case !h.AsksSeed:
		s.seat(p, h)
	case p.hasSeed:
		s.refuse(p, refused, "the seed has been told already")
	default:
		p.hasSeed = true
		p.lastHeard = s.now
		_ = p.write(encodeSeed(s.seeds.Level())) // the next read meets the fault too
		return false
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
