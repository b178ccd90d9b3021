package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/server"
)

// askVia sends a request as a proxy would for an address, and returns the error in the answer.
// The connection stays open until the test ends.
func (r *rig) askVia(forwarded string, q lobby.Request) string {
	r.Helper()
	header := http.Header{"X-Forwarded-For": {forwarded}}
	conn, response, err := websocket.Dial(context.Background(), r.Address()+lobby.Path, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // the library closes it
	if err != nil && response != nil {
		return response.Status
	} else if err != nil {
		return err.Error()
	}
	r.Cleanup(func() { _ = conn.CloseNow() })
	q.Protocol = lobby.Protocol
	q.Game = "echo"
	data, _ := json.Marshal(q)
	_ = conn.Write(context.Background(), websocket.MessageText, data)
	_, data, err = conn.Read(context.Background())
	var reply lobby.Reply
	if err != nil || json.Unmarshal(data, &reply) != nil {
		r.Fatalf("the answer is %q: %v", data, err)
	}
	if reply.Room == nil {
		_ = conn.CloseNow()
	}
	return reply.Error
}

func behindProxy(o *server.RoomsOptions) {
	o.Proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")}
}

func TestLimitsGoByThePlayersAddressBehindProxies(t *testing.T) {
	open := lobby.Request{Verb: lobby.VerbOpen}
	oneRoom := func(o *server.RoomsOptions) { o.PerAddress.Rooms = 1 }
	r := start(t, oneRoom, behindProxy)
	for _, c := range []struct {
		forwarded string
		refused   bool
	}{
		{"192.0.2.1", false}, {"192.0.2.2", false}, {"192.0.2.1", true},
		{"198.51.100.7, 192.0.2.1", true}, // what the player claims does not count
		{"192.0.2.1:4711, 10.1.2.3", true}, {"::ffff:192.0.2.1", true},
		{"2001:db8:0:1::1", false}, {"2001:db8:0:1::2", true}, {"2001:db8:0:2::1", false},
	} {
		if got := r.askVia(c.forwarded, open); strings.Contains(got, "too many rooms") != c.refused {
			t.Errorf("from %s: %q", c.forwarded, got)
		}
	}

	r = start(t, oneRoom)
	if first, second := r.askVia("192.0.2.1", open), r.askVia("192.0.2.2", open); first != "" || !strings.Contains(second, "too many rooms") {
		t.Errorf("with no proxy, the header was believed: %q, %q", first, second)
	}
}

func TestAClosedRoomNoLongerCountsAgainstItsOpener(t *testing.T) {
	r := start(t, func(o *server.RoomsOptions) { o.PerAddress.Rooms = 1 })
	first := r.opener("first", lobby.Options{})
	second := r.client("second")
	second.Open(lobby.Options{})
	r.refused(second, "too many rooms")
	first.Leave()
	r.await("the room to close", func() bool { return r.metric("rooms") == 0 })
	r.opener("third", lobby.Options{})
}

func TestConnectionsAndTriesAreLimited(t *testing.T) {
	r := start(t, behindProxy, func(o *server.RoomsOptions) { o.PerAddress.Connections = 2 })
	for i, want := range []string{"", "", "429 Too Many Requests"} {
		if got := r.askVia("192.0.2.1", lobby.Request{Verb: lobby.VerbOpen}); got != want {
			t.Errorf("connection %d: %q", i, got)
		}
	}
	r = start(t, behindProxy, func(o *server.RoomsOptions) { o.PerAddress.Tries = 1 })
	list := lobby.Request{Verb: lobby.VerbList}
	if r.askVia("192.0.2.1", list) != "" || !strings.Contains(r.askVia("192.0.2.1", list), "too many tries") || r.askVia("192.0.2.2", list) != "" {
		t.Error("tries are not counted by address")
	}
}

func TestAPrivateCodeCannotBeGuessedAtSpeed(t *testing.T) {
	for _, verb := range []lobby.Verb{lobby.VerbJoin, lobby.VerbEnter} {
		r := start(t, behindProxy)
		code := r.opener("host", lobby.Options{Private: true}).Room().Code
		answered := 0
		for i := range 30 {
			guess := fmt.Sprintf("AAAAAA%d%d", 2+i/8, 2+i%8)
			if !strings.Contains(r.askVia("192.0.2.1", lobby.Request{Verb: verb, Code: guess}), "too many tries") {
				answered++
			}
		}
		right := lobby.Request{Verb: verb, Code: code}
		if got := r.askVia("192.0.2.1", right); answered < 10 || answered > 15 || !strings.Contains(got, "too many tries") {
			t.Errorf("%s: %d guesses were answered, and then the right one with %q", verb, answered, got)
		}
		if got := r.askVia("192.0.2.2", right); got != "" {
			t.Errorf("%s: another address was told %q", verb, got)
		}
	}
}
