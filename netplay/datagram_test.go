package netplay

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

func badLink(loss float64, seed uint64) Link {
	return Link{Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: loss, Duplication: loss / 2, Reordering: loss / 2, Seed: seed}
}

// flakyConn is a client's connection whose datagrams can fail. It counts the updates that come in order.
type flakyConn struct {
	DatagramConn
	deaf, down bool // it loses what comes; it also knows so
	ordered    int
	heard      [][]byte // the datagrams
}

func (c *flakyConn) HasDatagrams() bool { return !c.down }

func (c *flakyConn) Receive() ([]byte, error) {
	data, err := c.DatagramConn.Receive()
	if isOfType(data, updateMessage) {
		c.ordered++
	}
	return data, err
}

func (c *flakyConn) ReceiveDatagram() []byte {
	for {
		data := c.DatagramConn.ReceiveDatagram()
		if data != nil {
			c.heard = append(c.heard, bytes.Clone(data))
		}
		if data == nil || !c.deaf {
			return data
		}
	}
}

func (r *rig) joinByDatagrams(link Link) (*node, *flakyConn) {
	flaky := new(flakyConn)
	r.hub.Datagrams = true
	r.through = func(conn Conn) Conn {
		flaky.DatagramConn = conn.(DatagramConn)
		return flaky
	}
	return r.join(JoinOptions{Link: link}), flaky
}

// cargoes is the plain model: the label and the purse of each of the server's entities that has a cargo.
func cargoes(n *node, toServer func(ecs.Entity) ecs.Entity) map[ecs.Entity]string {
	all := map[ecs.Entity]string{}
	for c := range ecs.NodesOf[entityNode](n.w, ecs.With[cargo]()).All() {
		has := ecs.ReaderOf[cargo](n.w).Get(c.Entity)
		all[toServer(c.Entity)] = fmt.Sprint(has.Label, len(has.Stops), ecs.ReaderOf[motion.Scale](n.w).Has(c.Entity))
	}
	return all
}

// churn makes one random change to the server's world.
func (r *rig) churn(dice *geom.Rand, things *[]ecs.Entity) {
	w := r.server.w
	if len(*things) == 0 || dice.IntN(5) == 0 {
		e := r.spawn(dice.Range(0, 99), 0)
		ecs.StoreOf[cargo](w).Set(e, cargo{Label: "new"})
		*things = append(*things, e)
		return
	}
	i := dice.IntN(len(*things))
	e := (*things)[i]
	switch dice.IntN(7) {
	case 0:
		w.Despawn(e)
		*things = slices.Delete(*things, i, i+1)
	case 1: // out of sight and back, into any slot
		get[motion.Position](r.server, e).Y = 5000 - get[motion.Position](r.server, e).Y
	case 2:
		ecs.StoreOf[motion.Scale](w).Set(e, motion.Scale{X: 2, Y: 2})
	case 3:
		ecs.StoreOf[motion.Scale](w).Remove(e)
	case 4:
		get[cargo](r.server, e).Stops = make([]stop, dice.IntN(3))
	default: // often back to what it was, and at times too large for one datagram
		get[cargo](r.server, e).Label = []string{"new", "tea", "team", strings.Repeat("a long label ", 100)}[dice.IntN(4)]
	}
}

func TestEachUpdateThatArrivesLeavesTheClientAsTheServerThenWas(t *testing.T) {
	for seed, loss := range []float64{0, 0.05, 0.2, 0.5} {
		r := newRig(t, Options{Radius: 1000})
		c, flaky := r.joinByDatagrams(badLink(loss, uint64(seed)))
		heard := collect[news](c)
		r.run(120)
		p := r.server.match().server.seats[0].peer
		mirror := c.match().client.mirror

		dice := geom.NewRand(uint64(seed))
		var things []ecs.Entity
		models := map[int]map[ecs.Entity]string{}
		const ticks = 900
		for tick := range ticks {
			flaky.deaf = tick/100 == 4 // the channel dies in mid-match, and comes back
			for range 2 {
				r.churn(&dice, &things)
			}
			ecs.SenderOf[news](r.server.w).Send(news{N: tick, To: -1})
			before := p.number
			r.run(1)
			if p.number > before && !p.partial {
				models[p.number] = cargoes(r.server, func(e ecs.Entity) ecs.Entity { return e })
				maps.DeleteFunc(models[p.number], func(e ecs.Entity, _ string) bool { return get[motion.Position](r.server, e).Y != 0 })
			}
			if want, ok := models[mirror.applied]; ok && !maps.Equal(cargoes(c, mirror.toServer), want) {
				t.Fatalf("with a loss of %v, the client differs after update %d", loss, mirror.applied)
			}
		}
		r.run(200)
		inOrder := slices.IsSortedFunc(*heard, func(a, b news) int { return a.N - b.N })
		if len(slices.Compact(*heard)) != ticks || !inOrder || r.server.Dropped > 0 {
			t.Errorf("with a loss of %v, %d of %d messages came, in order: %v", loss, len(*heard), ticks, inOrder)
		}
		fragments := slices.ContainsFunc(flaky.heard, func(data []byte) bool { return data[0] == fragmentMessage })
		if loss < 0.1 && (flaky.ordered > p.number/10 || !fragments) {
			t.Errorf("with a loss of %v, %d of %d updates went in order; fragments: %v", loss, flaky.ordered, p.number, fragments)
		}
	}
}

func TestALostDatagramStallsNothing(t *testing.T) {
	// play returns the ticks in which a mover stood still on the client's screen, and the corrections.
	play := func(datagrams bool) (stalls int, corrections uint64) {
		r := newRig(t, Options{})
		r.hub.Datagrams = datagrams
		mover := r.spawn(0, 0)
		ecs.StoreOf[motion.Velocity](r.server.w).Set(mover, motion.Velocity{X: 60})
		c := r.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond, Loss: 0.05, Duplication: 0.01, Reordering: 0.01, Seed: 3}})
		r.run(120)
		corrections = c.Corrections
		for tick := range 1800 {
			c.hold([]input.Control{input.KeyLeft, input.KeyUp}[tick/20%2])
			before := *get[motion.Position](c, c.copyOf(mover))
			r.run(1)
			if *get[motion.Position](c, c.copyOf(mover)) == before {
				stalls++
			}
		}
		return stalls, c.Corrections - corrections
	}
	stalls, corrections := play(true)
	orderedStalls, orderedCorrections := play(false)
	t.Logf("by datagrams %d stalls and %d corrections; in order %d and %d", stalls, corrections, orderedStalls, orderedCorrections)
	if stalls > 3 || corrections > 3 || orderedStalls <= stalls {
		t.Fail()
	}
}

func TestCommandsComeOnceAndInOrderAsDatagramsComeAndGo(t *testing.T) {
	var got []string
	r := newRig(t, Options{}, func(a *app.App) error {
		a.Add(app.Tick, "listen", func(s *app.Setup) func() {
			pokes := input.CommandsOf[poke](s)
			return func() {
				for _, p := range pokes.All() {
					got = append(got, p.Text)
				}
			}
		}, OnServer())
		return nil
	})
	c, flaky := r.joinByDatagrams(badLink(0.3, 1))
	r.run(200)
	var sent []string
	for tick := range 400 {
		flaky.down = tick/50%3 == 1
		sent = append(sent, fmt.Sprint(tick, strings.Repeat("!", tick%40/39*3000)))
		must(t, input.SenderOf[poke](c.w).Send(poke{Text: sent[tick]}))
		r.run(1)
	}
	r.run(200)
	if !slices.Equal(got, sent) || r.server.Dropped > 0 {
		t.Errorf("%d of %d came", len(got), len(sent))
	}
}

func TestATeleportIsShownOnceThoughUpdatesRepeatIt(t *testing.T) {
	r := newRig(t, Options{})
	e := r.spawn(0, 0)
	ecs.StoreOf[motion.Velocity](r.server.w).Set(e, motion.Velocity{Y: 60})
	c, flaky := r.joinByDatagrams(Link{Lag: 150 * time.Millisecond})
	r.run(90)
	jumps := collect[motion.Teleported](c)
	get[motion.Position](r.server, e).X = 500
	ecs.SenderOf[motion.Teleported](r.server.w).Send(motion.Teleported{Entity: e})
	for tick := range 60 {
		flaky.deaf = tick < 3
		r.run(1)
		if x := get[motion.Position](c, c.copyOf(e)).X; x != 0 && x != 500 {
			t.Fatalf("it slid through %v", x)
		}
	}
	if len(*jumps) != 1 {
		t.Errorf("it jumped %d times", len(*jumps))
	}
}

func TestAClientGainsDatagramsOverTheSocketAndDoesWithout(t *testing.T) {
	for _, mode := range []Mode{Replication, Rollback} {
		server := newNode(t, yard(Options{Mode: mode}))
		must(t, online.MatchOf(server.w).Serve(online.Options{Address: "127.0.0.1:0", Dedicated: true}))
		join := func(udp string) *node {
			c := newNode(t, yard(Options{Mode: mode, UDP: udp}))
			must(t, online.MatchOf(c.w).Join(online.Options{Address: server.Address}))
			return c
		}
		r := &rig{t: t, server: server, clients: []*node{join(""), join("off")}}
		playUntil := func(what string, done func() bool) {
			t.Helper()
			for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
				r.run(1)
				if time.Now().After(deadline) {
					t.Fatalf("in the %v mode, gave up waiting for %s", mode, what)
				}
			}
		}
		c, without := r.clients[0], r.clients[1]
		playUntil("datagrams", func() bool { return c.Datagrams && without.Connected })
		c.hold(input.KeyLeft)
		playUntil("a move", func() bool { return server.heroOf(c.Player).Position.X < -30 && c.Datagrams })

		server.match().server.seats[c.Player].peer.conn.(*channelConn).channel.Close()
		c.hold(input.KeyUp)
		playUntil("a move without", func() bool { return !c.Datagrams && server.heroOf(c.Player).Position.Y < -30 })
		if without.Datagrams || server.Dropped > 0 || server.Clients != 2 {
			t.Errorf("%+v", *server.Session)
		}
	}
}

func TestASettingForUDPIsChecked(t *testing.T) {
	for _, good := range []string{"", "off", ":7000", "example.org", "example.org:1", "127.0.0.1:7777", "::1", "[::1]:7", "stun:example.org:3478"} {
		must(t, online.CheckUDP(good))
	}
	for _, bad := range []string{"ws://example.org", "a:70000", "a:0", "a b", "stun:", "stun:example.org", "stun::3478", "a:"} {
		if online.CheckUDP(bad) == nil {
			t.Errorf("%q is taken", bad)
		}
	}
}

func FuzzClientDatagrams(f *testing.F) {
	r := newRig(f, Options{})
	e := r.spawn(3, 4)
	ecs.StoreOf[motion.Velocity](r.server.w).Set(e, motion.Velocity{X: 60})
	ecs.StoreOf[cargo](r.server.w).Set(e, cargo{Label: strings.Repeat("tea", 400), Target: e})
	_, flaky := r.joinByDatagrams(Link{})
	r.run(8)
	r.server.w.Despawn(e)
	r.run(8)
	f.Add(flaky.heard[0], flaky.heard[1], flaky.heard[2])
	f.Add(flaky.heard[1], flaky.heard[0], flaky.heard[len(flaky.heard)-1])
	f.Fuzz(func(t *testing.T, first, second, third []byte) {
		hub := Loopback{Datagrams: true}
		c := newNode(t, yard(Options{}), Join(hub.Dial, JoinOptions{}))
		must(t, c.Step(1))
		server := hub.Accept().(DatagramConn)
		for _, message := range [][]byte{encodeSeed(0), encodeWelcome(0, 3, 0)} {
			_ = server.Send(message)
			must(t, c.Step(4))
		}
		if !c.Connected {
			t.Fatal("the client is not in")
		}
		for _, message := range [][]byte{first, second, third, second} {
			server.SendDatagram(message)
			if err := c.Step(4); err != nil && strings.Contains(err.Error(), "panicked") {
				t.Fatal(err)
			}
		}
	})
}
