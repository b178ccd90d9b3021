package server_test

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/server"
	"github.com/shoal/shoal/server/fleet"
)

// onNATS puts a server in a fleet, with a lease that no slow machine lets lapse.
func onNATS(nats *testtool.NATS) func(*server.RoomsOptions) {
	return func(o *server.RoomsOptions) {
		o.Directory = fleet.New(fleet.Options{URL: nats.URL, Game: o.Game.Name, Lease: time.Minute})
	}
}

// startFleet starts servers that have heard of each other.
func startFleet(t *testing.T, n int, change ...func(*server.RoomsOptions)) (servers []*rig) {
	var directories []server.Directory
	note := func(o *server.RoomsOptions) { directories = append(directories, o.Directory) }
	for range n {
		servers = append(servers, start(t, append(slices.Clone(change), note)...))
	}
	for _, d := range directories {
		servers[0].await("the fleet", func() bool { return len(d.Ask(t.Context(), server.Wish{})) == n })
	}
	return servers
}

// eachDirectory runs a test on three servers in one process, and on three that NATS joins.
func eachDirectory(t *testing.T, test func(*testing.T, []*rig), change ...func(*server.RoomsOptions)) {
	t.Run("memory", func(t *testing.T) {
		directory := new(server.MemoryDirectory)
		test(t, startFleet(t, 3, append(change, func(o *server.RoomsOptions) { o.Directory = directory })...))
	})
	t.Run("NATS", func(t *testing.T) {
		test(t, startFleet(t, 3, append(change, onNATS(testtool.StartNATS(t, "-js")))...))
	})
}

func serverOf(c *lobby.Client) string {
	address, _, _ := strings.Cut(c.MatchAddress(), lobby.MatchPath)
	return address
}

// clientAt returns a client that this rig updates, and that knocks at another.
func (r *rig) clientAt(other *rig) *lobby.Client {
	c := r.client("guest")
	c.Server = other.Address()
	return c
}

func TestNewRoomsGoToTheLeastLoadedAndAreFoundFromAnyServer(t *testing.T) {
	eachDirectory(t, func(t *testing.T, servers []*rig) {
		r := servers[0]
		var public []string
		for i := range 6 {
			host := r.opener("host", lobby.Options{Private: i%2 == 0})
			if i%2 == 1 {
				public = append(public, host.Room().Code)
			}
			for _, s := range servers {
				c := r.clientAt(s)
				c.Join(host.Room().Code)
				r.hear(r.play(c, "found"), "found")
				if serverOf(c) != serverOf(host) {
					t.Fatalf("a guest is on %s, and its host on %s", serverOf(c), serverOf(host))
				}
				c.Leave()
			}
		}
		for _, s := range servers {
			if opened := s.Report().Opened; opened != 2 {
				t.Errorf("a server has opened %d of 6 rooms", opened)
			}
		}

		slices.Sort(public)
		looker := r.clientAt(servers[2])
		r.await("a list of the public rooms", func() bool {
			rooms, listing := looker.Rooms()
			if !listing {
				looker.List(lobby.Options{})
			}
			return slices.EqualFunc(rooms, public, func(l lobby.Listing, code string) bool { return l.Code == code })
		})
	})
}

func TestTwoServersThatOpenOneNameAtOnceMakeOneRoom(t *testing.T) {
	eachDirectory(t, func(t *testing.T, servers []*rig) {
		r := servers[0]
		for round := range 10 {
			var party []*lobby.Client
			for _, s := range servers {
				party = append(party, r.clientAt(s))
				party[len(party)-1].Enter(fmt.Sprint("den *.> ", round), lobby.Options{MinPlayers: 3})
			}
			r.reach(lobby.Playing, party...)
			if serverOf(party[0]) != serverOf(party[1]) || serverOf(party[1]) != serverOf(party[2]) {
				t.Fatal("the party is on several servers")
			}
		}
	})
}

func TestABurstOfQuickMatchesIsSpreadAndLeavesNobodyWaiting(t *testing.T) {
	eachDirectory(t, func(t *testing.T, servers []*rig) {
		r := servers[0]
		for range 40 {
			for range 3 { // so that one waits, and draws more than can get in
				r.client("player").Quick(lobby.Options{Size: 2})
			}
			r.await("their rooms", func() bool {
				return !slices.ContainsFunc(r.clients, func(c *lobby.Client) bool { return c.State() == lobby.Connecting })
			})
		}
		r.reach(lobby.Playing, r.clients...)
		for _, s := range servers {
			if rooms := s.metric("rooms"); rooms < 12 {
				t.Errorf("a server has %v of 60 rooms", rooms)
			}
		}
	})
}

// deaf is a directory whose server can be cut off from the others' offers.
type deaf struct {
	server.Directory
	cut *atomic.Bool
}

func (d deaf) Ask(ctx context.Context, wish server.Wish) []server.Offer {
	if d.cut.Load() {
		return nil
	}
	return d.Directory.Ask(ctx, wish)
}

func TestPlayersWhoWaitOnDifferentServersAreBroughtTogether(t *testing.T) {
	directory := deaf{new(server.MemoryDirectory), new(atomic.Bool)}
	servers := startFleet(t, 3, func(o *server.RoomsOptions) { o.Directory = directory })
	r := servers[0]
	directory.cut.Store(true)
	options := lobby.Options{Size: 3, ReadyCheck: true}
	var party []*lobby.Client
	for _, s := range servers {
		c := r.clientAt(s)
		c.Quick(options)
		r.reach(lobby.Waiting, c)
		c.SetReady(true)
		party = append(party, c)
	}
	host := r.opener("host", lobby.Options{Size: 2, MinPlayers: 2})
	other := r.clientAt(servers[1])
	other.Open(lobby.Options{Size: 2, MinPlayers: 2})
	r.reach(lobby.Waiting, other)

	directory.cut.Store(false)
	r.reach(lobby.Playing, party...)
	if host.State() != lobby.Waiting || serverOf(host) == serverOf(other) {
		t.Error("players who opened rooms of their own were moved")
	}
}

func TestAnAddressHasOneSetOfLimitsInAFleet(t *testing.T) {
	fewRooms := func(o *server.RoomsOptions) { o.PerAddress.Rooms = 2 }
	eachDirectory(t, func(t *testing.T, servers []*rig) {
		// A client that says it was sent on picks its server, but gains no rooms by that.
		for i, s := range servers {
			got := s.askVia("192.0.2.1", lobby.Request{Verb: lobby.VerbOpen, Hops: 2})
			if strings.Contains(got, "too many rooms") != (i == 2) {
				t.Errorf("room %d: %q", i+1, got)
			}
		}

		// Wrong codes at one server use up the tries at another. Time gives one back now and then.
		code := servers[0].opener("host", lobby.Options{Private: true}).Room().Code
		join := func(s *rig, from, code string) string {
			return s.askVia(from, lobby.Request{Verb: lobby.VerbJoin, Code: code})
		}
		for _, s := range servers[1:] {
			s.await("a refusal of the right code", func() bool {
				join(servers[0], "192.0.2.2", "22222222")
				return strings.Contains(join(s, "192.0.2.2", code), "too many tries")
			})
		}
		if got := join(servers[1], "192.0.2.3", code); got != "" {
			t.Errorf("another address was told %q", got)
		}
	}, behindProxy, fewRooms, func(o *server.RoomsOptions) { o.PerAddress.Tries = 1 << 20 })
}

func TestADrainingServerSendsPlayersToTheOthers(t *testing.T) {
	eachDirectory(t, func(t *testing.T, servers []*rig) {
		r := servers[0]
		r.Drain(t.Context())
		for range 4 {
			if serverOf(r.opener("host", lobby.Options{})) == r.Address() {
				t.Error("it has opened a room")
			}
		}
	})
}

func TestMatchesGoOnWhileNATSIsDownAndItIsFilledAgain(t *testing.T) {
	nats := testtool.StartNATS(t, "-js")
	servers := startFleet(t, 2, onNATS(nats))
	r := servers[0]
	named := r.client("named")
	named.Enter("den", lobby.Options{})
	match := r.play(named, "before")
	r.hear(match, "before")

	nats.Kill()
	_ = match.Send([]byte("during"))
	r.hear(match, "during")
	local := r.opener("local", lobby.Options{})
	c := r.client("guest")
	c.Enter("another den", lobby.Options{})
	r.refused(c, "cannot be reached")

	// From the first moment that a server answers again, the name is not opened a second time.
	nats.Start()
	for _, s := range servers {
		for _, host := range []*lobby.Client{named, local} {
			c := r.clientAt(s)
			r.await("the room to be found", func() bool {
				if c.State() == lobby.Idle {
					c.Enter(host.Room().Code, lobby.Options{})
				}
				return c.State() == lobby.Playing
			})
			if serverOf(c) != serverOf(host) || c.Room().Players < 2 {
				t.Errorf("%s was opened again", host.Room().Code)
			}
		}
	}
	if r.matches.Load()+servers[1].matches.Load() != 2 {
		t.Error("a match was begun again")
	}
}

// idleHost is a server that has only an address.
type idleHost string

func (h idleHost) Offer(server.Wish) server.Offer { return server.Offer{Server: string(h)} }
func (idleHost) CountMiss(netip.Prefix)           {}

func attach(t *testing.T, nats *testtool.NATS, game, address string) (*fleet.Directory, func()) {
	t.Helper()
	d := fleet.New(fleet.Options{URL: nats.URL, Game: game, Lease: time.Minute})
	detach, err := d.Attach(idleHost(address))
	if err != nil {
		t.Fatal(err)
	}
	detach = sync.OnceFunc(detach)
	t.Cleanup(detach)
	return d, detach
}

func TestOfClaimsAtOnceOneWinsWhetherTheNameIsNewFreedOrLeftByTheDead(t *testing.T) {
	nats := testtool.StartNATS(t, "-js")
	var all []*fleet.Directory
	for i := range 4 {
		d, _ := attach(t, nats, "game", fmt.Sprint("ws://", i))
		all = append(all, d)
	}
	gone, detach := attach(t, nats, "game", "ws://gone")
	otherGame, _ := attach(t, nats, "other game", "ws://other")
	const names = 30
	for i := range names {
		e := server.Entry{Code: fmt.Sprint(i), Named: true}
		_, _ = otherGame.Claim(t.Context(), e)
		if i%3 > 0 {
			_, _ = gone.Claim(t.Context(), e)
		}
		if i%3 == 1 {
			gone.Release(e.Code)
		}
	}
	detach()
	attach(t, nats, "game", "ws://gone") // a new run at that address inherits nothing

	for i := range names {
		holders := make([]string, len(all))
		var claiming sync.WaitGroup
		for j, d := range all {
			claiming.Go(func() { holders[j], _ = d.Claim(t.Context(), server.Entry{Code: fmt.Sprint(i), Named: true}) })
		}
		claiming.Wait()
		found, err := all[0].Find(t.Context(), fmt.Sprint(i))
		if len(found) != len("ws://0") || !slices.Equal(slices.Compact(holders), []string{found}) {
			t.Errorf("name %d is held by %q, and found at %q (%v)", i, holders, found, err)
		}
	}
}

func TestAFleetThatCannotBeJoinedSaysWhy(t *testing.T) {
	nats := testtool.StartNATS(t, "-js", "--user", "ann", "--pass", "sesame")
	bare := testtool.StartNATS(t)
	stopped := testtool.StartNATS(t)
	stopped.Kill()
	anonymous := nats.URL
	nats.URL = strings.Replace(anonymous, "//", "//ann:sesame@", 1)
	attach(t, nats, "game", "ws://one")
	for url, want := range map[string]string{
		nats.URL:                        "another server advertises ws://one",
		anonymous:                       "Authorization Violation",
		bare.URL:                        "nats-server -js",
		stopped.URL:                     "cannot connect",
		"nats://ann:sesame@127.0.0.1:x": "needs an address",
	} {
		_, err := fleet.New(fleet.Options{URL: url, Game: "game", Lease: time.Minute}).Attach(idleHost("ws://one"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v, want %q", url, err, want)
		}
	}
}
