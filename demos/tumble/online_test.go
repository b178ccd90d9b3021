package tumble_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/tumble"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/online"
)

// roomApp is the game in a room.
type roomApp struct{ *app.App }

func (r roomApp) Run() (ticks int, over bool, _ error) { return 1, false, r.Play() }
func (r roomApp) Close(bool) (string, error)           { r.App.Close(); return "", nil }
func (roomApp) Abandon() (string, error)               { return "", nil }

func hostOf(a *app.App) online.RoomHost { return online.MatchOf(a.World()).(online.RoomHost) }

func serveRooms(t *testing.T) (address string) {
	log, logged := io.Pipe()
	options := online.RoomsOptions{MaxRooms: 4, MaxLoad: 1000, MaxTick: time.Hour}
	options.Address = "127.0.0.1:0"
	options.Log = slog.New(slog.NewJSONHandler(logged, nil))
	options.NewMatch = func(room online.RoomSetup) (online.RoomMatch, error) {
		a, err := shoal.New(tumble.Game(demos.Options{}), app.Config{Seed: 7, Workers: 1})
		if err != nil {
			return nil, err
		}
		return roomApp{a}, hostOf(a).ServeRoom(room, online.Options{})
	}
	host := hostOf(start(t, 1))
	stopped := make(chan error)
	go func() {
		_, err := host.ServeRooms(t.Context(), options)
		logged.Close()
		stopped <- err
	}()
	t.Cleanup(func() { simtest.Must(t, <-stopped) })
	var first struct{ Address string }
	simtest.Must(t, json.NewDecoder(log).Decode(&first))
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return first.Address
}

func TestTheMenusHostJoinByCodeAndFindAQuickMatch(t *testing.T) {
	address := serveRooms(t)
	host, guest := start(t, 1), start(t, 1)
	both := []*app.App{host, guest}
	await := func(what string, holds func(*app.App) bool) {
		t.Helper()
		for began := time.Now(); !holds(host) || !holds(guest); time.Sleep(time.Second / 60) {
			if time.Since(began) > 2*time.Minute {
				t.Fatalf("waited in vain for %s: %v, %v", what, lobby.Of(host.World()).Failure(), lobby.Of(guest.World()).Failure())
			}
			play(t, host, 1)
			play(t, guest, 1)
		}
	}
	inRoom := func(a *app.App) bool { return lobby.Of(a.World()).Room() != nil }
	agree := func(a *app.App) bool {
		session := ecs.ReadResource[netplay.Session](a.World())
		return session.Role == netplay.Client && session.Checks > 5 && session.Desyncs == 0
	}
	for _, a := range both {
		lobby.Of(a.World()).Server = address
		click(t, a, "Online")
	}

	click(t, host, "Host")
	await("a code", func(*app.App) bool { return inRoom(host) })
	click(t, guest, "Code")
	ecs.ResourceOf[input.Devices](guest.World()).Commit(lobby.Of(host.World()).Room().Code)
	tap(t, guest, input.KeyEnter)
	click(t, guest, "Join by code")
	await("the room", inRoom)
	for _, a := range both {
		click(t, a, "Ready")
	}
	await("the match", agree)

	for _, a := range both {
		tap(t, a, input.KeyEscape)
		click(t, a, "Leave", "Quick match")
	}
	await("the quick match", agree)
	if a, b := lobby.Of(host.World()).Room(), lobby.Of(guest.World()).Room(); a.Code != b.Code || a.Options.Private {
		t.Errorf("they are in %+v and %+v", a, b)
	}
}
