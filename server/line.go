package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/shoal/shoal/lobby"
)

const (
	maxRequestBytes = 32 << 10
	// requestGap is the least time between two of a member's requests, each of which the whole room hears.
	requestGap = 50 * time.Millisecond
	// silenceTime is how long a client may take to answer a ping.
	silenceTime = 10 * time.Second
)

// line is a client's connection to the lobby. One goroutine writes to it, and another reads.
type line struct {
	conn    *websocket.Conn
	changed chan struct{}    // holds a value if the room has changed since it was last sent
	last    chan lobby.Reply // holds the last reply, once there is one
}

// nudge has the room sent again.
func (l *line) nudge() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// end has a reply sent, and the line closed. Of several the first counts.
func (l *line) end(last lobby.Reply) {
	select {
	case l.last <- last:
	default:
	}
}

func (l *line) read(ctx context.Context) (q lobby.Request, _ error) {
	_, data, err := l.conn.Read(ctx)
	if err == nil && json.Unmarshal(data, &q) != nil {
		err = errors.New("the request is not one of a lobby")
	}
	return q, err
}

func (l *line) write(reply lobby.Reply) error {
	data, _ := json.Marshal(reply) // strings, integers and booleans cannot fail
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	return l.conn.Write(ctx, websocket.MessageText, data)
}

// serveLobby answers a connection's first request, and stays for as long as the player is in a room.
func (s *Rooms) serveLobby(w http.ResponseWriter, r *http.Request, from caller, release func()) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin has been checked
	if err != nil {
		release()
		return // Accept has answered
	}
	conn.SetReadLimit(maxRequestBytes)
	l := &line{conn: conn, changed: make(chan struct{}, 1), last: make(chan lobby.Reply, 1)}
	m := s.greet(l, from)

	// A new goroutine lets go of the request, and of the stack that answering it has grown.
	go func() {
		defer release()
		s.speak(l, m)
	}()
}

// greet handles a line's first request. It returns the member that the line now belongs to, or
// nil once it has ended the line.
func (s *Rooms) greet(l *line, from caller) (own *member) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	v := &roomRequest{from: from}
	v.attach = func(m *member) {
		if m.line != nil {
			m.line.end(lobby.Reply{Error: "this player has joined from elsewhere"})
		}
		m.line = l
		own = m
	}
	var reply lobby.Reply
	var err error
	v.Request, err = l.read(ctx)
	if err == nil {
		reply, err = s.answerSafely(ctx, v)
	}
	if err != nil {
		s.meters.refused.Add(1)
		s.log.Warn("refused a request", "cause", err.Error())
		reply = lobby.Reply{Error: err.Error()}
	}
	if !v.placed {
		l.end(reply)
	}
	return own
}

// answerSafely is answer, but outlasts a panic in the game's check of a ticket.
func (s *Rooms) answerSafely(ctx context.Context, v *roomRequest) (_ lobby.Reply, err error) {
	defer func() {
		if r := recover(); r != nil {
			s.log.Error("a request has failed", "cause", fmt.Sprint(r))
			err = errors.New("the request has failed on the server")
		}
	}()
	return s.answer(ctx, v)
}

// speak writes to a line until it ends. The member is nil if there is only a last reply.
func (s *Rooms) speak(l *line, m *member) {
	defer l.conn.CloseNow() //nolint:errcheck // there is nobody left to tell
	if m != nil {
		go s.listen(l, m)
	}
	heartbeat := time.NewTicker(lobby.Heartbeat)
	defer heartbeat.Stop()
	for {
		var err error
		select {
		case last := <-l.last:
			if l.write(last) == nil {
				_ = l.conn.Close(websocket.StatusNormalClosure, "") // as above
			}
			return
		case <-l.changed:
			err = s.sendRoom(l, m)
		case <-heartbeat.C:
			// The client hears that the server is there, and its pong says the same of it.
			ctx, cancel := context.WithTimeout(context.Background(), silenceTime)
			err = errors.Join(s.sendRoom(l, m), l.conn.Ping(ctx))
			cancel()
		}
		if err != nil {
			return
		}
	}
}

func (s *Rooms) sendRoom(l *line, m *member) error {
	s.mu.Lock()
	current := m != nil && m.line == l && m.room.claimed
	var view lobby.Reply
	if current {
		view = m.room.view(m)
	}
	s.mu.Unlock()
	if !current {
		return nil
	}
	return l.write(view)
}

// listen handles a member's requests until the line ends.
func (s *Rooms) listen(l *line, m *member) {
	for {
		q, err := l.read(context.Background())
		if !s.hear(l, m, q, err) {
			l.end(lobby.Reply{})
			return
		}
		time.Sleep(requestGap)
	}
}

// hear handles a member's request, or the loss of the line. It reports whether the line goes on.
func (s *Rooms) hear(l *line, m *member, q lobby.Request, lost error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case m.line != l:
		return false
	case lost != nil:
		m.line = nil
	case q.Verb == lobby.VerbLeave:
		s.removeMember(m, lobby.Reply{})
	case q.Matches != m.room.matches:
	case q.Verb == lobby.VerbReady || q.Verb == lobby.VerbUnready:
		m.ready = q.Verb == lobby.VerbReady
	}
	s.changed(m.room)
	return m.line == l
}
