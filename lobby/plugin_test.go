package lobby

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/online"
)

// playingLobby is a connection whose one reply is a room with a match under way.
type playingLobby struct{ answered bool }

func (*playingLobby) Send([]byte) error { return nil }
func (*playingLobby) Close()            {}

func (l *playingLobby) Receive() ([]byte, error) {
	if l.answered {
		return nil, nil
	}
	l.answered = true
	return []byte(`{"room": {"code": "ABCDE", "playing": true, "matches": 1}, "pass": "P"}`), nil
}

// joinLog is a host that only notes the address and the token of each match that it is to join.
type joinLog struct {
	online.RoomHost
	joins [][2]string
}

func (h *joinLog) JoinRoom(address, token string) {
	h.joins = append(h.joins, [2]string{address, token})
}

func TestOnlyAMatchOnThePlayersOwnServerGetsTheToken(t *testing.T) {
	for server, want := range map[string][2]string{
		"":                 {"ws://127.0.0.1:2/match/P", ""},
		"ws://127.0.0.1:1": {"ws://127.0.0.1:1/match/P", "secret"},
	} {
		host := new(joinLog)
		f := &follower{Client: NewClient("duel", func(string) online.Conn { return new(playingLobby) }), host: host}
		f.Settings = Settings{Server: server, Token: "secret"}
		f.Join("ws://127.0.0.1:2#code=ABCDE")
		f.Update(0)
		f.follow(0)
		if !slices.Equal(host.joins, [][2]string{want}) {
			t.Errorf("with the server %q, it joined %q", server, host.joins)
		}
	}
}

func TestALinkedServerGetsOnlyTheLinksTokenAndTicket(t *testing.T) {
	const own, other = "ws://127.0.0.1:1", "ws://127.0.0.1:2"
	for server, want := range map[string]string{own: "own token, own ticket", other: "link's token, "} {
		c := NewClient("duel", func(string) online.Conn { return new(playingLobby) })
		c.Settings = Settings{Server: own, Token: "own token"}
		c.UseLinkedServer(server, "link's token", "")
		c.Ticket = "own ticket" // as after the player has logged in
		c.Quick(Options{})
		if got := c.stay.first.Token + ", " + c.stay.first.Ticket; got != want {
			t.Errorf("%s gets %q, want %q", server, got, want)
		}
	}
}
