package netplay

import (
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
)

func (n *node) connector() *Connector { return ConnectorOf(n.w) }

func forEachMode(t *testing.T, test func(t *testing.T, game app.Plugin)) {
	t.Run("replicated", func(t *testing.T) { test(t, yard(Options{})) })
	t.Run("rollback", func(t *testing.T) { test(t, arena(Options{})) })
}

func TestMenusHostJoinKickAndLeaveWhileTheGameRuns(t *testing.T) {
	forEachMode(t, func(t *testing.T, game app.Plugin) {
		host, guest := newNode(t, game), newNode(t, game)
		r := &rig{t: t, server: host, clients: []*node{guest}}
		guest.hold(input.KeyLeft)
		r.run(50)
		guest.hold()
		lefts := collect[Left](host)

		// Each round ends in another way, and the next starts afresh.
		for _, round := range []struct {
			end     func()
			failure string
		}{
			{func() { host.connector().Kick(1, "no\x1b cheating") }, "sent this player away: no cheating"},
			{func() { guest.connector().Leave() }, ""},
			{func() { host.connector().Leave() }, "the server has stopped"},
		} {
			hub := new(Loopback)
			host.connector().HostBy(hub, ServeOptions{Name: "Ann"})
			guest.connector().JoinBy(hub.Dial, JoinOptions{Name: "Bo", Link: Link{Lag: 100 * time.Millisecond, Now: r.now}})
			tick, at := guest.tick(), *guest.heroOf(0).Position
			r.run(200)
			seats := guest.match().roster.Seats
			if host.Role != Host || guest.Player != 1 || len(seats) != 2 || seats[0].Name != "Ann" || guest.heroOf(1).Position == nil {
				t.Fatalf("the host is %+v, and the guest %+v, with the seats %v", *host.Session, *guest.Session, seats)
			}
			for _, trip := range []time.Duration{guest.RoundTrip, host.connector().RoundTrip(1)} {
				if trip < 100*time.Millisecond || trip > 170*time.Millisecond {
					t.Errorf("a round trip of 100 ms reads as %v", trip)
				}
			}

			*lefts = nil
			round.end()
			for waited := 0; guest.Role != Alone && waited < 60; waited++ {
				r.run(1)
			}
			if guest.Role != Alone || guest.Done() || !strings.HasSuffix(guest.Failure, round.failure) || (guest.Failure == "") != (round.failure == "") {
				t.Fatalf("the guest ended as %+v", *guest.Session)
			}
			if guest.tick() > tick+1 || guest.heroOf(1).Position != nil || guest.heroOf(0).Position.X < at.X-5 || guest.heroOf(0).Position.X > at.X+5 {
				t.Errorf("the guest is at tick %d, and joined at %d", guest.tick(), tick)
			}
			r.run(30)
			if n := len(*lefts); n == 0 || (*lefts)[n-1] != (Left{1, true}) || host.heroOf(1).Position != nil {
				t.Errorf("the host heard %v", *lefts)
			}
		}
	})
}

func TestAMenuIsToldWhyItCouldNotJoinOrHostAndTheGameGoesOn(t *testing.T) {
	forEachMode(t, func(t *testing.T, game app.Plugin) {
		hub, closed := new(Loopback), new(Loopback)
		closed.Close()
		guest := newNode(t, game)
		r := &rig{t: t, server: newNode(t, game, Serve(hub, ServeOptions{Token: "right"})), clients: []*node{guest}}
		c := guest.connector()
		for want, request := range map[string]func(){
			"the token is wrong":      func() { c.JoinBy(hub.Dial, JoinOptions{Token: "wrong"}) },
			"cannot reach the server": func() { c.JoinBy(closed.Dial, JoinOptions{Patience: time.Second}) },
			"it needs an address":     func() { c.Join("http://a b", JoinOptions{}) },
			"cannot host at":          func() { c.Host("127.0.0.1:port", ServeOptions{}) },
		} {
			request()
			r.run(120)
			before := guest.tick()
			r.run(1)
			if guest.Role != Alone || !strings.Contains(guest.Failure, want) || guest.tick() != before+1 {
				t.Errorf("wanted %q, and got %+v", want, *guest.Session)
			}
		}
	})
}

func TestAMenuHostsOnARealPortAndFreesIt(t *testing.T) {
	host, guest := newNode(t, arena(Options{})), newNode(t, arena(Options{}))
	r := &rig{t: t, server: host, clients: []*node{guest}}
	until := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
			r.run(1)
			if time.Now().After(deadline) {
				t.Fatalf("waited for %s: %+v and %+v", what, *host.Session, *guest.Session)
			}
		}
	}
	address := ":0"
	for range 2 {
		host.connector().Host(address, ServeOptions{})
		r.run(1)
		address = strings.TrimPrefix(host.Address, "ws://")
		guest.connector().Host(address, ServeOptions{})
		r.run(1)
		if !strings.HasPrefix(address, "127.0.0.1:") || !strings.Contains(guest.Failure, "cannot serve") {
			t.Fatalf("at %q, a second host got %q", address, guest.Failure)
		}
		guest.connector().Join(" "+address+"\n", JoinOptions{Patience: time.Hour})
		until("the guest", func() bool { return guest.Checks > 10 })
		host.connector().Leave()
		until("the end", func() bool { return guest.Role == Alone })
	}
}

func TestAddressesAreTakenAsPlayersTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"10.0.0.2": "ws://10.0.0.2:7777", " host:81 ": "ws://host:81", "[::1]": "ws://[::1]:7777", "WSS://host/a?b": "wss://host/a?b", "": "", "ftp://host": "",
	} {
		if got, err := joiningAddress(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("to join, %q gave %q, %v", typed, got, err)
		}
	}
	for typed, want := range map[string]string{"": "127.0.0.1:7777", "81": "127.0.0.1:81", "0.0.0.0": "0.0.0.0:7777", ":99999": ""} {
		if got, err := listeningAddress(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("to host, %q gave %q, %v", typed, got, err)
		}
	}
}

func TestALocalGamesPlayersBecomeTheSeatsOfItsRollbackMatch(t *testing.T) {
	party := func(a *app.App) error {
		err := a.Use(arena(Options{}))
		ecs.ResourceOf[input.Map](a.World()).SetPlayers(3)
		return err
	}
	r := &rig{t: t, server: newNode(t, party)}
	r.run(10)
	r.server.Pace().Paused = true // as under a menu that waits for players
	r.server.connector().HostBy(&r.hub, ServeOptions{})
	second, third := r.join(JoinOptions{}, party), r.join(JoinOptions{}, party)
	r.run(30)
	r.server.Pace().Paused = false
	r.run(30)
	r.join(JoinOptions{}, party)
	if err := r.try(10); second.Player != 1 || third.Player != 2 || third.Checks == 0 || err == nil || !strings.Contains(err.Error(), "full, with 3") {
		t.Errorf("the seats are %d and %d, and a fourth got %v", second.Player, third.Player, err)
	}
}
