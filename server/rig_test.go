package server_test

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/server"
)

// echo is a match that sends each message back, but for a few that it obeys.
type echo struct {
	room   online.RoomSetup
	guests []online.Guest
	stuck  chan struct{}
}

func (e *echo) Run() (ticks int, over bool, err error) {
	over, err = e.tick()
	return 1, over, err
}

func (e *echo) tick() (over bool, _ error) {
	if cost, err := time.ParseDuration(e.room.Properties["cost"]); err == nil {
		time.Sleep(cost)
	}
	for g := e.room.Accept(); g != nil; g = e.room.Accept() {
		e.guests = append(e.guests, g)
	}
	for _, g := range e.guests {
		message, err := g.Receive()
		for ; message != nil; message, err = g.Receive() {
			switch string(message) {
			case "quit":
				return true, nil
			case "fail":
				return false, errors.New("a secret cause")
			case "panic":
				panic("a secret cause")
			case "hang":
				<-e.stuck
			case "loop":
				for ; err == nil; err = e.room.Poll() {
					time.Sleep(time.Millisecond)
				}
				return false, err
			}
			_ = g.Send(message)
		}
		if err != nil {
			g.Close()
		}
	}
	return false, nil
}

func (e *echo) Close(bool) (string, error) { return "", nil }
func (e *echo) Abandon() (string, error)   { return "", nil }

// rig is a server of echoes, and its clients.
type rig struct {
	*testing.T
	*server.Rooms
	clients []*lobby.Client
	matches atomic.Int64
	elapsed time.Duration // what each update stands for; with zero no client ever gives up
}

func start(t *testing.T, change ...func(*server.RoomsOptions)) *rig {
	r := &rig{T: t}
	stuck := make(chan struct{})
	options := server.RoomsOptions{Game: server.Game{
		Name: "echo", TickRate: 200, Players: 4, Linger: time.Hour, MaxMessage: 1 << 10,
		Allows:    func(r *http.Request) bool { return r.Header.Get("Origin") == "" },
		CleanName: func(name string, _ int) string { return cmp.Or(name, "anon") },
		Farewell:  func(reason string) []byte { return []byte("bye: " + reason) },
	}}
	options.Address = "127.0.0.1:0"
	options.MaxRooms = 100
	options.MaxLoad = 1000
	options.MaxTick = time.Hour
	options.NewMatch = func(room online.RoomSetup) (online.RoomMatch, error) {
		r.matches.Add(1)
		return &echo{room: room, stuck: stuck}, nil
	}
	for _, c := range change {
		c(&options)
	}
	var err error
	r.Rooms, err = server.StartRooms(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		close(stuck)
		for _, c := range r.clients {
			c.Close()
		}
		r.Close()
	})
	return r
}

func dial(address string) online.Conn { return netplay.Dial(address) }

func (r *rig) client(name string) *lobby.Client {
	c := lobby.NewClient("echo", dial)
	c.Server = r.Address()
	c.Name = name
	r.clients = append(r.clients, c)
	return c
}

func (r *rig) await(what string, holds func() bool) {
	r.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			r.Fatalf("waited in vain for %s", what)
		}
		for _, c := range r.clients {
			c.Update(r.elapsed)
		}
	}
}

// reach waits until the clients are in a state. None may have failed.
func (r *rig) reach(state lobby.State, clients ...*lobby.Client) {
	r.Helper()
	for _, c := range clients {
		r.await(c.Name+" to be "+state.String(), func() bool { return c.State() == state || c.Failure() != nil })
		if c.Failure() != nil {
			r.Fatalf("%s: %v", c.Name, c.Failure())
		}
	}
}

func (r *rig) refused(c *lobby.Client, why string) {
	r.Helper()
	r.await(c.Name+" to be refused", func() bool { return c.State() == lobby.Idle })
	if c.Failure() == nil || !strings.Contains(c.Failure().Error(), why) {
		r.Fatalf("%s failed with %v, want %q", c.Name, c.Failure(), why)
	}
}

// opener returns a client that is in a room of its own.
func (r *rig) opener(name string, options lobby.Options) *lobby.Client {
	r.Helper()
	c := r.client(name)
	c.Open(options)
	r.await("a room", func() bool { return c.Room() != nil || c.Failure() != nil })
	if c.Failure() != nil {
		r.Fatal(c.Failure())
	}
	return c
}

// play connects to a client's match, and says something.
func (r *rig) play(c *lobby.Client, words string) online.Conn {
	r.Helper()
	r.reach(lobby.Playing, c)
	conn := dial(c.MatchAddress())
	r.Cleanup(conn.Close)
	_ = conn.Send([]byte(words))
	return conn
}

func (r *rig) hear(conn online.Conn, want string) {
	r.Helper()
	var got []byte
	var err error
	r.await(want, func() bool {
		got, err = conn.Receive()
		return got != nil || err != nil
	})
	if string(got) != want {
		r.Fatalf("heard %q (%v), want %q", got, err, want)
	}
}

func (r *rig) get(address string) (status int, body string) {
	r.Helper()
	response, err := http.Get(strings.Replace(address, "ws", "http", 1))
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (r *rig) metric(name string) float64 {
	r.Helper()
	_, text := r.get(r.MetricsAddress())
	found := regexp.MustCompile(`(?m)^shoal_` + name + ` (.*)$`).FindStringSubmatch(text)
	if found == nil {
		r.Fatalf("there is no metric %s", name)
	}
	n, _ := strconv.ParseFloat(found[1], 64)
	return n
}
