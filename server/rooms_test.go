package server_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/server"
)

func mode(name string) map[string]string { return map[string]string{"mode": name} }

func TestARoomIsJoinedByItsCodeAsPeopleTypeItOrByItsLink(t *testing.T) {
	r := start(t)
	host := r.opener("Ann", lobby.Options{})
	code := host.Room().Code
	host.Page = "https://example.org/game/#old"
	pageLink := host.Link()
	host.Page = ""

	typed, pasted, paged := r.client("Bo"), r.client("Cy"), r.client("Di")
	typed.Join(" " + strings.ToLower(code[:2]+"-"+code[2:]) + "\n")
	pasted.Server = ""
	pasted.Join(host.Link())
	paged.Server = ""
	paged.Join(pageLink)
	r.reach(lobby.Playing, typed, pasted, paged)
	r.await("all four", func() bool { return len(host.Room().Members) == 4 })
	if first := host.Room().Members[0]; first != (lobby.Member{Name: "Ann", You: true}) || r.matches.Load() != 1 {
		t.Errorf("the first member is %+v, in %d matches", first, r.matches.Load())
	}
	r.hear(r.play(pasted, "hello"), "hello")

	late := r.client("Ed")
	late.Join(code)
	r.refused(late, "the room is full")
	late.Join("ZZZZZ")
	r.refused(late, "no room with that code")
}

func TestAListHasOnlyPublicRoomsWithAPlace(t *testing.T) {
	r := start(t)
	race := r.opener("a", lobby.Options{Title: "<b>Race</b>", Properties: mode("race")})
	r.opener("b", lobby.Options{Properties: mode("duel")})
	r.opener("full", lobby.Options{Size: 1, Properties: mode("race")})
	hidden := r.opener("private", lobby.Options{Private: true, Properties: mode("race")})
	named := r.client("named")
	named.Enter("den", lobby.Options{Properties: mode("race")})
	r.reach(lobby.Playing, named)

	list := func(options lobby.Options) (rooms []lobby.Listing) {
		c := r.client("looker")
		c.List(options)
		r.await("a list", func() bool {
			var pending bool
			rooms, pending = c.Rooms()
			return !pending
		})
		return rooms
	}
	if got := list(lobby.Options{Properties: mode("race")}); len(got) != 1 || got[0].Code != race.Room().Code || got[0].Options.Title != "<b>Race</b>" {
		t.Errorf("the races are %+v", got)
	}
	if got := list(lobby.Options{Private: true}); len(got) != 2 || len(hidden.Room().Code) != 8 {
		t.Errorf("the rooms are %+v, and a private code is %q", got, hidden.Room().Code)
	}
}

func TestQuickMatchesGoByModeAndSize(t *testing.T) {
	r := start(t)
	wishes := []lobby.Options{{Size: 2, Properties: mode("duel")}, {Size: 2, Properties: mode("race")}, {Size: 3, Properties: mode("race")}}
	for i := range 18 {
		r.client(fmt.Sprint(i)).Quick(wishes[i%3])
	}
	r.reach(lobby.Playing, r.clients...)
	for i, c := range r.clients {
		room, wish := c.Room(), wishes[i%3]
		if room.Players != wish.Size || room.Options.Properties["mode"] != wish.Properties["mode"] {
			t.Errorf("a wish for %+v led to %+v", wish, room)
		}
	}
	if opened := r.Report().Opened; opened != 3+3+2 {
		t.Errorf("%d rooms were opened", opened)
	}
}

func TestAReadyCheckAndARematchWaitForEveryone(t *testing.T) {
	r := start(t)
	a := r.opener("a", lobby.Options{ReadyCheck: true, MinPlayers: 2})
	b := r.client("b")
	a.SetReady(true)
	b.Join(a.Room().Code)
	r.await("one to be ready", func() bool { return b.Room() != nil && b.Room().Members[0].Ready })
	if r.matches.Load() != 0 || b.State() != lobby.Waiting {
		t.Fatal("the match did not wait")
	}
	b.SetReady(true)
	r.play(a, "quit")
	r.reach(lobby.Waiting, a, b)

	// After a match, and then in the middle of one.
	for _, match := range []int{2, 3} {
		a.Rematch()
		r.await("one wish", func() bool { return b.Room().Members[0].Ready })
		if b.Room().Matches != match-1 {
			t.Fatal("the rematch did not wait")
		}
		b.Rematch()
		r.await("the rematch", func() bool { return a.Room().Matches == match && b.Room().Matches == match })
		r.hear(r.play(b, "again"), "again")
	}
}

func TestALostPlayerGetsThePlaceBackAndAnEmptyRoomCloses(t *testing.T) {
	r := start(t)
	var line online.Conn
	a := lobby.NewClient("echo", func(address string) online.Conn { line = dial(address); return line })
	a.Server = r.Address()
	r.clients = append(r.clients, a)
	a.Enter("den", lobby.Options{Size: 2})
	r.reach(lobby.Playing, a)
	b := r.client("b")
	b.Enter(" DEN", lobby.Options{})
	r.reach(lobby.Playing, b)

	// The same run resumes.
	address := a.MatchAddress()
	line.Close()
	r.await("a to be away", func() bool { return b.Room().Members[0].Away && a.Room().Members[0].Away })
	a.Update(time.Second)
	r.await("a to be back", func() bool { return !b.Room().Members[0].Away && !a.Room().Members[0].Away })

	// A new one is known by its key, and no other takes its place.
	a.Close()
	r.await("a to be away", func() bool { return b.Room().Members[0].Away })
	other := r.client("other")
	other.Enter("den", lobby.Options{})
	r.refused(other, "full")
	a.Enter("den", lobby.Options{})
	r.reach(lobby.Playing, a)
	if a.MatchAddress() != address {
		t.Error("it has another place")
	}

	a.Leave()
	b.Leave()
	r.await("the room to close", func() bool { return r.metric("rooms") == 0 && r.metric("matches") == 0 })
	conn := dial(address)
	defer conn.Close()
	r.hear(conn, "bye: the match is over")
}

func TestARoomWhosePlayersAreLostCloses(t *testing.T) {
	r := start(t, func(o *server.RoomsOptions) { o.Game.Linger = time.Millisecond })
	r.opener("a", lobby.Options{}).Close()
	r.await("the room to close", func() bool { return r.metric("rooms") == 0 })
}

func TestAFaultEndsOneRoomAlone(t *testing.T) {
	for _, fault := range []string{"fail", "panic", "loop", "hang"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			r := start(t, func(o *server.RoomsOptions) { o.MaxTick = time.Second })
			healthy := r.play(r.opener("healthy", lobby.Options{}), "before")
			r.hear(healthy, "before")
			victim := r.opener("victim", lobby.Options{})
			r.hear(r.play(victim, fault), "bye: the match has failed on the server")
			r.refused(victim, "the match has failed on the server")
			_ = healthy.Send([]byte("after"))
			r.hear(healthy, "after")
			r.await("the match to go", func() bool { return r.metric("matches") == 1 })
			if abandoned := r.metric("rooms_abandoned_total"); r.Report().Failed != 1 || (abandoned == 1) != (fault == "hang") {
				t.Errorf("%+v, and %v abandoned", r.Report(), abandoned)
			}
		})
	}
}

func TestAFullServerRefusesRoomsButNotPlayers(t *testing.T) {
	limits := map[string]func(*server.RoomsOptions){
		"rooms": func(o *server.RoomsOptions) { o.MaxRooms = 1 },
		"load":  func(o *server.RoomsOptions) { o.MaxLoad = 1.5 / float64(runtime.GOMAXPROCS(0)) },
	}
	for name, limit := range limits {
		t.Run(name, func(t *testing.T) {
			r := start(t, limit)
			heavy := lobby.Options{Properties: map[string]string{"cost": "5ms"}} // all of a CPU
			first := r.opener("first", heavy)
			r.await("a measure", func() bool { return r.metric("load") > 0 })
			second := r.client("second")
			second.Open(heavy)
			r.refused(second, "the server is full")
			second.Join(first.Room().Code)
			r.reach(lobby.Playing, second)
		})
	}
}

func TestBadRequestsAreToldWhy(t *testing.T) {
	r := start(t, func(o *server.RoomsOptions) { o.Token = "t" })
	c := r.client("c")
	c.Open(lobby.Options{})
	r.refused(c, "the token is wrong")
	c.Token = "t"
	for why, options := range map[string]lobby.Options{
		"1 to 4 players": {Size: 5}, "cannot wait for 3": {Size: 2, MinPlayers: 3}, "one line": {Title: "a\x1b[2Jb"},
		"up to 64": {Properties: mode(strings.Repeat("x", 65))}, "cannot be private": {Private: true},
	} {
		c.Quick(options)
		r.refused(c, why)
	}
	c.Join("  ")
	r.refused(c, "not a room's code")
	c.Server = "http://example.invalid"
	c.Open(lobby.Options{})
	r.refused(c, "not a server's address")

	other := lobby.NewClient("other", dial)
	other.Settings = lobby.Settings{Server: r.Address(), Token: "t"}
	r.clients = append(r.clients, other)
	other.Open(lobby.Options{})
	r.refused(other, `the server runs "echo", and the client "other"`)

	junk := dial(r.Address() + lobby.Path)
	defer junk.Close()
	_ = junk.Send([]byte{0xff})
	r.hear(junk, `{"error":"the request is not one of a lobby"}`)
}

func TestAGameChecksTickets(t *testing.T) {
	r := start(t, func(o *server.RoomsOptions) {
		o.CheckTicket = func(_ context.Context, ticket online.Ticket) error {
			if ticket.Text == "panic" {
				panic("in the hook")
			}
			if ticket.Text != "for "+ticket.Name || !ticket.Address.IsLoopback() {
				return errors.New("log in first")
			}
			return nil
		}
	})
	c := r.client("Ann")
	for ticket, why := range map[string]string{"for Bo": "log in first", "panic": "failed on the server"} {
		c.Ticket = ticket
		c.Quick(lobby.Options{})
		r.refused(c, why)
	}
	c.Ticket = "for Ann"
	c.Quick(lobby.Options{})
	r.reach(lobby.Playing, c)

	lobbyless := dial(r.Address())
	defer lobbyless.Close()
	r.hear(lobbyless, "bye: this server has rooms: name one with --room")
}

func TestClientsThatKnowNoLobbyShareARoom(t *testing.T) {
	r := start(t)
	conns := []online.Conn{dial(r.Address()), dial(r.Address())}
	for _, conn := range conns {
		_ = conn.Send([]byte("hi"))
		r.hear(conn, "hi")
	}
	if rooms := r.metric("rooms"); rooms != 1 {
		t.Errorf("they have %v rooms", rooms)
	}
	conns[0].Close()
	conns[1].Close()
	r.await("the room to close", func() bool { return r.metric("rooms") == 0 })
}

func TestMetricsHaveTheirOwnAddress(t *testing.T) {
	r := start(t)
	r.hear(r.play(r.opener("a", lobby.Options{}), "12345"), "12345")
	if status, _ := r.get(r.Address() + "/metrics"); status != http.StatusNotFound {
		t.Errorf("the players' port answers /metrics with %d", status)
	}
	if !strings.HasPrefix(r.MetricsAddress(), "http://127.0.0.1:") || r.metric("clients") != 1 || r.metric("received_bytes_total") != 5 {
		t.Errorf("the metrics at %s are wrong", r.MetricsAddress())
	}
}

func TestADrainLetsMatchesEnd(t *testing.T) {
	r := start(t)
	waiting := r.opener("waiting", lobby.Options{MinPlayers: 2})
	playing := r.opener("playing", lobby.Options{})
	conn := r.play(playing, "before")
	r.hear(conn, "before")
	drained := make(chan struct{})
	go func() { r.Drain(t.Context()); close(drained) }()

	r.refused(waiting, "the server has stopped")
	waiting.Open(lobby.Options{})
	r.refused(waiting, "about to stop")
	if status, _ := r.get(r.Address() + "/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("its health is %d", status)
	}
	_ = conn.Send([]byte("during"))
	r.hear(conn, "during")
	_ = conn.Send([]byte("quit"))
	<-drained
	r.refused(playing, "the server has stopped")
	if !errors.Is(playing.Failure(), lobby.ErrStopped) {
		t.Error("a stop counts as a fault")
	}
}

func TestClosedRoomsLeaveNoMemoryOrGoroutines(t *testing.T) {
	r := start(t)
	clients := []*lobby.Client{r.client("a"), r.client("b"), r.client("c"), r.client("d")}
	churn := func(rounds int) (heap uint64) {
		for range rounds {
			for _, c := range clients {
				c.Open(lobby.Options{})
			}
			r.reach(lobby.Playing, clients...)
			conn := dial(clients[0].MatchAddress())
			_ = conn.Send([]byte("hi"))
			r.hear(conn, "hi")
			conn.Close()
		}
		for _, c := range clients {
			c.Leave()
		}
		r.await("the goroutines to end", func() bool {
			stacks := make([]byte, 1<<20)
			text := string(stacks[:runtime.Stack(stacks, true)])
			return strings.Count(text, "created by github.com/shoal/shoal/server.") == 2 && !strings.Contains(text, "socket.(*Conn)")
		})
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := churn(20)
	churn(100)
	r.await("the heap to be as it was", func() bool { return churn(0) < before+50<<10 }) // 128 bytes a room
	if opened := r.Report().Opened; opened != 480 {
		t.Errorf("%d rooms were opened", opened)
	}
}
