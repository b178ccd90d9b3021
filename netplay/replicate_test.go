package netplay

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

func TestValuesAndReferencesMapAcross(t *testing.T) {
	r := newRig(t, Options{Radius: 200})
	c := r.join(JoinOptions{})
	ecs.BundleOf[thing](c.w).SpawnN(5, thing{}) // a client's own go, and shift its ids
	near, far := r.spawn(10.03, 20), r.spawn(900, 0)
	ecs.StoreOf[cargo](r.server.w).Set(near, cargo{"tea", far, []stop{{near, -3}, {far, 7}}, map[int]int{1: 1}})
	ecs.ResourceOf[score](r.server.w).Points = -5
	want := func(far ecs.Entity) {
		t.Helper()
		r.run(20)
		mine := c.copyOf(near)
		if got, want := *get[cargo](c, mine), (cargo{"tea", far, []stop{{mine, -3}, {far, 7}}, nil}); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
	want(ecs.Entity{})
	if at, points := *get[motion.Position](c, c.copyOf(near)), ecs.ReadResource[score](c.w).Points; at.X != 10 || points != -5 || c.w.Len() != 4 {
		t.Fatalf("at %v, with %d points and %d entities", at, points, c.w.Len())
	}
	for _, step := range []struct {
		x    float32
		seen bool
	}{{210, false}, {190, true}, {210, true}, {230, false}, {0, true}} {
		get[motion.Position](r.server, far).X = step.x
		r.run(6)
		if seen := c.w.Alive(c.copyOf(far)); seen != step.seen {
			t.Fatalf("at %v, seen is %v", step.x, seen)
		}
		want(c.copyOf(far))
	}
	ecs.StoreOf[cargo](r.server.w).Remove(near)
	if r.run(6); get[cargo](c, c.copyOf(near)) != nil {
		t.Fatal("a removed component stayed")
	}
}

func TestOwnerOnlyStateReachesItsOwnerAlone(t *testing.T) {
	r := newRig(t, Options{})
	a, b := r.join(JoinOptions{}), r.join(JoinOptions{})
	r.run(10)
	e := r.server.heroOf(0).Entity
	for _, turn := range [][2]*node{{a, b}, {b, a}} {
		owner, other := turn[0], turn[1]
		get[Owner](r.server, e).Player = owner.Player
		r.run(6)
		if p := get[purse](owner, owner.copyOf(e)); p == nil || p.Coins != 10 || get[purse](other, other.copyOf(e)) != nil {
			t.Fatalf("owner %d has %v, and the other %v", owner.Player, p, get[purse](other, other.copyOf(e)))
		}
	}
}

// The worlds are compared value by value, with no use of Hash or of the codec.
func TestRandomChangesConvergeOverABadLinkAndATightBudget(t *testing.T) {
	for seed := range uint64(6) {
		r, rand := newRig(t, Options{Budget: 10 << (2 * seed)}), geom.NewRand(seed)
		link := Link{Lag: 150 * time.Millisecond, Jitter: 80 * time.Millisecond, Stall: 700 * time.Millisecond, StallEvery: 2 * time.Second, Seed: seed}
		cargos, all := ecs.StoreOf[cargo](r.server.w), []ecs.Entity{r.spawn(0, 0)}
		for tick := range 600 {
			if tick%200 == 0 {
				r.join(JoinOptions{Link: link})
			}
			e := all[rand.IntN(len(all))]
			switch c := r.clients[rand.IntN(len(r.clients))]; rand.IntN(8) {
			case 0, 1:
				all = append(all, r.spawn(float32(rand.IntN(999)), 0))
			case 2:
				r.server.w.Despawn(e)
			case 3:
				cargos.Set(e, cargo{Label: fmt.Sprint(tick), Target: all[rand.IntN(len(all))]})
			case 4:
				cargos.Remove(e)
			case 5:
				c.hold(input.KeyLeft + input.Control(rand.IntN(4)))
			case 6:
				ecs.StoreOf[motion.Position](r.server.w).Set(e, motion.Position{Y: float32(rand.IntN(999))})
			case 7:
				if rand.IntN(25) == 0 && c.conn != nil {
					c.conn.Close()
				}
			}
			r.run(1)
		}
		for _, c := range r.clients {
			c.hold()
		}
		r.run(900)
		r.mustAgree()
		for _, c := range r.clients {
			for _, e := range slices.DeleteFunc(all, func(e ecs.Entity) bool { return !r.server.w.Alive(e) }) {
				theirs, ours := get[cargo](c, c.copyOf(e)), cargos.Get(e)
				if *get[motion.Position](c, c.copyOf(e)) != *get[motion.Position](r.server, e) || (theirs == nil) != (ours == nil) ||
					ours != nil && (theirs.Label != ours.Label || theirs.Target != c.copyOf(ours.Target)) {
					t.Fatalf("seed %d: %v differs", seed, e)
				}
			}
		}
	}
}

func TestAnEntityAtRestCostsNothingAndASteadyTickAllocatesNothing(t *testing.T) {
	cost := func(resting, moving int) (uint64, *rig) {
		r := newRig(t, Options{Radius: 5000})
		c := r.join(JoinOptions{})
		for i := range resting + moving {
			if e := r.spawn(float32(i), 9); i < moving {
				ecs.StoreOf[motion.Velocity](r.server.w).Set(e, motion.Velocity{X: 100, Y: -100})
			}
		}
		r.run(30)
		before := c.Received
		r.run(30)
		return (c.Received - before) / 10, r
	}
	idle, _ := cost(0, 0)
	resting, _ := cost(300, 0)
	moving, r := cost(0, 300)
	if resting != idle || moving-idle > 8*300 || moving-idle < 300 {
		t.Errorf("an update takes %d bytes, %d with 300 at rest and %d with 300 moving", idle, resting, moving)
	}
	if n := testing.AllocsPerRun(20, func() { _ = r.try(3) }); n != 0 || r.server.Clients != 1 {
		t.Errorf("three ticks of the server and a client allocate %v times", n)
	}
}

func TestMessagesComeOnceInOrderAndAfterTheirState(t *testing.T) {
	r := newRig(t, Options{Budget: 200})
	link := Link{Lag: 100 * time.Millisecond, Jitter: 100 * time.Millisecond}
	a, b := r.join(JoinOptions{Link: link}), r.join(JoinOptions{Link: link})
	heard := map[*node][]int{}
	for _, c := range r.clients {
		receiver := ecs.ReceiverOf[news](c.w)
		event.Subscribe(c.Bus(), func(app.Ticked) {
			for _, n := range receiver.Read() {
				if heard[c] = append(heard[c], n.N); ecs.ReadResource[score](c.w).Points < n.Points || get[motion.Position](c, n.About).X != float32(n.N) {
					t.Errorf("%+v came before its state", n)
				}
			}
		})
	}
	r.run(30)
	ecs.BundleOf[thing](r.server.w).SpawnN(2000, thing{}) // a backlog
	var all, even []int
	for i := range 100 {
		ecs.ResourceOf[score](r.server.w).Points = i
		n := news{r.spawn(float32(i), 0), i, i, a.Player}
		if all = append(all, i); i%2 == 0 {
			n.To, even = -1, append(even, i)
		}
		ecs.SenderOf[news](r.server.w).Send(n)
		r.run(1)
	}
	if r.run(60); !slices.Equal(heard[a], all) || !slices.Equal(heard[b], even) {
		t.Errorf("heard %v and %v", heard[a], heard[b])
	}
}

func TestAClientSendsOnlyItsOwnDeclaredCommandsAndTextStaysText(t *testing.T) {
	type cheat struct{ Points int }
	r := newRig(t, Options{})
	r.join(JoinOptions{})
	c, e := r.join(JoinOptions{Name: " \x1b[2J<b>Zoë\n\u202e" + strings.Repeat("x", 50)}), r.spawn(1, 1)
	ecs.BundleOf[struct{ P motion.Position }](c.w).SpawnN(5, struct{ P motion.Position }{})
	var got []input.Command
	var from []int
	event.Subscribe(r.server.Bus(), func(app.Ticked) {
		for player, p := range ecs.ReadResource[input.State](r.server.w).Now.Players {
			for _, command := range p.Commands {
				if command.Type != lag(0).StableName() { // which is the server's own
					got, from = append(got, command), append(from, player)
				}
			}
		}
	})
	r.run(10)
	got, from = nil, nil
	for i := range 10 { // more than fit in one input
		_ = input.SenderOf[poke](c.w).Send(poke{c.copyOf(e), fmt.Sprint("hi\x1b\n", i)})
	}
	_ = input.SenderOf[cheat](c.w).Send(cheat{99})
	_ = input.SenderOf[seating](c.w).Send(seating{Seat: Seat{Name: "boss", Taken: true}})
	get[purse](c, c.heroOf(1).Entity).Coins = 1000
	r.run(10)
	if len(got) != 10 || slices.Contains(from, 0) || got[9].JSON != fmt.Sprintf(`{"Target":"%v","Text":"hi9"}`, e) {
		t.Errorf("the server got %v from %v", got, from)
	}
	name := ecs.ReadResource[Roster](r.clients[0].w).Seats[1].Name
	if coins := get[purse](r.server, r.server.heroOf(1).Entity).Coins; coins != 11 || name != "[2J<b>Zoë"+strings.Repeat("x", 14) {
		t.Errorf("%q has %d coins", name, coins)
	}
}

func TestOnChangeWorksOnAClientAndAlone(t *testing.T) {
	var log []string
	watch := func(a *app.App) error {
		return a.Use(OnChange(func(_ ecs.Entity, s *score) { log = append(log, fmt.Sprint("score ", *s)) }),
			OnChange(func(_ ecs.Entity, p *purse) { log = append(log, fmt.Sprint("purse ", p)) }))
	}
	networked, alone := newRig(t, Options{}), &rig{t: t, server: newNode(t, yard(Options{}), watch)}
	networked.join(JoinOptions{}, yard(Options{}), watch)
	for _, r := range []*rig{networked, alone} {
		log = nil
		r.run(10)
		e := r.server.heroOf(0).Entity
		ecs.ResourceOf[score](r.server.w).Points = 4
		get[purse](r.server, e).Coins++
		r.run(10)
		r.server.w.Despawn(e)
		r.run(10)
		if got := strings.Join(log, ", "); got != "score {0}, purse &{10}, score {4}, purse &{11}, purse <nil>" {
			t.Errorf("%v: %s", r.server.Role, got)
		}
	}
}

func TestAPlayerComesBackToTheSameSeatUntilItIsFreed(t *testing.T) {
	r := newRig(t, Options{Players: 2, Linger: 2 * time.Second})
	joins, leaves := collect[Joined](r.server), collect[Left](r.server)
	r.join(JoinOptions{Name: "Ann"})
	first := r.join(JoinOptions{Name: "Bo", Key: "k"})
	r.run(10)
	e := r.server.heroOf(1).Entity
	first.conn.Close() // the link breaks
	r.run(60)
	first.Close() // the process ends
	first.asleep = true
	r.run(10)
	stranger := r.join(JoinOptions{Name: "Bo", Key: "other"})
	if err := r.try(10); err == nil || !strings.Contains(err.Error(), "the match is full") {
		t.Fatalf("a stranger got %v", err)
	}
	stranger.asleep = true
	second := r.join(JoinOptions{Key: "k"})
	r.run(30)
	if r.mustAgree(); second.Player != 1 || r.server.heroOf(1).Entity != e {
		t.Fatalf("came back as player %d", second.Player)
	}
	second.Close()
	second.asleep = true
	r.run(150)
	r.mustAgree()
	if got := fmt.Sprint(*joins, *leaves, r.server.w.Alive(e)); got !=
		"[{0 Ann false} {1 Bo false} {1 Bo true} {1 Bo true}] [{1 false} {1 false} {1 false} {1 true}] false" {
		t.Error(got)
	}
}

func TestSystemsRunOnTheirSideAndAHostPlaysToo(t *testing.T) {
	ran := map[string]bool{}
	sides := func(a *app.App) error {
		for name, option := range map[string]app.Option{"server": OnServer(), "client": OnClient()} {
			a.Add(app.Tick, name, func(s *app.Setup) func() {
				session := ecs.ReadResource[Session](s)
				return func() { ran[fmt.Sprint(name, " on ", session.Role)] = true }
			}, option)
		}
		return nil
	}
	r := &rig{t: t}
	r.server = newNode(t, yard(Options{}), sides, Serve(&r.hub, ServeOptions{Name: "Host"}))
	c := r.join(JoinOptions{}, yard(Options{}), sides)
	r.clients = append(r.clients, newNode(t, yard(Options{}), sides, Serve(new(Loopback), ServeOptions{Dedicated: true})))
	r.server.hold(input.KeyLeft)
	r.run(40)
	if got := fmt.Sprint(ran); got != "map[client on client:true client on host:true server on dedicated:true server on host:true]" {
		t.Error(got)
	}
	if c.Player != 1 || c.heroOf(0).Position.X > -30 || c.heroOf(1).Position.X != 0 || ecs.ReadResource[Roster](c.w).Seats[0].Name != "Host" {
		t.Errorf("player %d sees the host at %v", c.Player, c.heroOf(0).Position)
	}
}

func TestAServersInputPlaysBackWithNoNetwork(t *testing.T) {
	r := newRig(t, Options{})
	var recorded []input.Tick
	event.Subscribe(r.server.Bus(), func(app.Ticked) {
		recorded = append(recorded, input.Tick{})
		recorded[len(recorded)-1].CopyFrom(ecs.ReadResource[input.Map](r.server.w).Latest())
	})
	for _, key := range []input.Control{input.KeyRight, input.KeyDown} {
		r.join(JoinOptions{Link: Link{Jitter: 90 * time.Millisecond}}).hold(key)
		r.run(50)
	}
	again := newNode(t, yard(Options{}))
	ecs.ResourceOf[input.Map](again.w).SetSource(input.FromRecording, func(tick uint64, in *input.Tick) { in.CopyFrom(&recorded[tick]) })
	ecs.ResourceOf[app.Verifier](again.w).On = true // each tick twice, from a snapshot
	if err := again.Step(100); err != nil || again.w.Hash() != r.server.w.Hash() {
		t.Errorf("the replay differs: %v", err)
	}
}

func TestBadDeclarationsAreExplained(t *testing.T) {
	type pointing struct{ In struct{ P *int } }
	type nested struct{ Next []nested }
	for want, plugin := range map[string]app.Plugin{
		"field In.P is a ptr": Component[pointing](), "holds itself": Message[nested](), "has no owner": Resource[score](OwnerOnly()),
		"quantized by -1": Component[purse](Quantized(-1)),
		"out of range":    Plugin(Options{Players: -1}), "is not replicated": OnChange(func(ecs.Entity, *stop) {}),
	} {
		if err := newNode(t, Plugin(Options{})).Use(plugin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
