package netplay

import (
	"slices"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

// The rollback test game, written as a local one: each player rolls a ball among blocks, and
// shoots pellets. It declares nothing.
type (
	ball struct {
		Owner
		Position motion.Position
		Collider collision.Collider
		Body     physics.RigidBody
	}
	block struct {
		Position motion.Position
		Collider collision.Collider
		Body     physics.RigidBody
	}
	pellet struct{ Player, Life int }
	bang   struct{ Player int }
	tally  struct {
		Shots int
		Said  []string
	}
	say struct{ Text string }
)

// rough is the link of most tests.
var rough = Link{Lag: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplication: 0.02, Reordering: 0.02}

func arena(options Options) app.Plugin {
	options.Mode = Rollback
	return func(a *app.App) error {
		if err := a.Use(Plugin(options), physics.Plugin, input.Button("fire", "Space")); err != nil {
			return err
		}
		a.Add(app.Startup, "build", buildArena)
		a.Add(app.Tick, "roll", roll)
		a.Add(app.Tick, "shoot", shoot)
		return nil
	}
}

func buildArena(s *app.Setup) func() {
	walls, blocks, random := ecs.BundleOf[wall](s), ecs.BundleOf[block](s), ecs.RandOf(s)
	return func() {
		for _, side := range []float32{-120, 120} {
			walls.Spawn(wall{motion.Position{X: side}, collision.Box(40, 280)})
			walls.Spawn(wall{motion.Position{Y: side}, collision.Box(280, 40)})
		}
		for i := range 5 {
			blocks.Spawn(block{Position: motion.Position{X: float32(30*i - 60), Y: 50 * random.Float32()}, Collider: collision.Box(16, 16)})
		}
	}
}

func roll(s *app.Setup) func() {
	joins, balls := ecs.ReceiverOf[Joined](s), ecs.BundleOf[ball](s)
	rollers, move := ecs.NodesOf[walker](s), input.ActionOf(s, "move")
	return func() {
		for _, j := range joins.Read() {
			if !j.Back {
				balls.Spawn(ball{Owner: Owner{j.Player}, Position: motion.Position{X: float32(25*j.Player - 50), Y: -50}, Collider: collision.Circle(10)})
			}
		}
		for n := range rollers.All() {
			*n.Velocity = motion.Velocity(geom.Vec2(*n.Velocity).Lerp(move.For(n.Owner.Player).Axis().Scale(200), 0.2))
		}
	}
}

// shoot fires on every twentieth tick that the button is held, so a late release is mispredicted.
func shoot(s *app.Setup) func() {
	type flying struct {
		Entity ecs.Entity
		Pellet *pellet
	}
	pellets, spawner := ecs.NodesOf[flying](s), ecs.BundleOf[struct{ Pellet pellet }](s)
	fire, says, bangs := input.ActionOf(s, "fire"), input.CommandsOf[say](s), ecs.SenderOf[bang](s)
	total, clock := ecs.ResourceOf[tally](s), ecs.ReadResource[app.Clock](s)
	return func() {
		for n := range pellets.All() {
			n.Pellet.Life--
			if n.Pellet.Life == 0 {
				s.Despawn(n.Entity)
			}
		}
		for player := range 4 {
			if fire.For(player).Down() && clock.Tick%20 == 0 {
				spawner.Spawn(struct{ Pellet pellet }{pellet{player, 100}})
				bangs.Send(bang{player})
				total.Shots++
			}
		}
		for _, said := range says.All() {
			total.Said = append(total.Said, said.Text)
		}
	}
}

// fight is a rig for the rollback mode. It notes each machine's hash at each confirmed tick.
type fight struct {
	*rig
	hashes map[*node]map[uint64]uint32
}

func newFight(t testing.TB, options Options, more ...app.Plugin) *fight {
	f := &fight{rig: &rig{t: t, options: options, more: more}, hashes: map[*node]map[uint64]uint32{}}
	f.hub.Datagrams = true
	f.server = f.watch(newNode(t, append(f.game(), Serve(&f.hub, ServeOptions{Dedicated: true}))...))
	return f
}

func (f *fight) game() []app.Plugin { return append([]app.Plugin{arena(f.options)}, f.more...) }

func (f *fight) join(options JoinOptions) *node {
	options.Link.Seed = uint64(len(f.clients))
	return f.watch(f.rig.join(options, f.game()...))
}

// watch takes the hashes by a way of its own, through the outlet.
func (f *fight) watch(n *node) *node {
	hashes := map[uint64]uint32{}
	f.hashes[n] = hashes
	n.Add(app.PostTick, "hash", func(s *app.Setup) func() {
		w := s.World()
		var parts []ecs.HashPart
		return func() {
			parts = slices.DeleteFunc(w.AppendHashParts(parts[:0]), func(p ecs.HashPart) bool { return p.Kind == "events" })
			tick, sum := n.tick(), checksum(parts)
			s.Outlet().Do(func() {
				if _, twice := hashes[tick]; twice && n.Desyncs == 0 && n != f.server {
					f.t.Errorf("tick %d was confirmed twice", tick)
				}
				hashes[tick] = sum
			})
		}
	})
	return n
}

// mustAgree checks each tick from one on that a client has confirmed, and that it has kept up.
func (f *fight) mustAgree(c *node, from uint64) {
	f.t.Helper()
	for tick := from; tick < f.server.tick()-60; tick++ {
		if sum, confirmed := f.hashes[c][tick]; !confirmed || sum != f.hashes[f.server][tick] {
			f.t.Fatalf("player %d: tick %d is confirmed: %t, and has hash %x, not %x", c.Player, tick, confirmed, sum, f.hashes[f.server][tick])
		}
	}
}

func (n *node) tick() uint64 { return ecs.ReadResource[app.Clock](n.w).Tick }

func (n *node) tally() *tally { return ecs.ResourceOf[tally](n.w) }

// mash has a node change its stick and its button at random, about once in some ticks.
func (n *node) mash(seed uint64, every int) *node {
	random := geom.NewRand(seed)
	held := make([]geom.Vec2, 2)
	ecs.ResourceOf[input.Map](n.w).Supply(func(_ uint64, in *input.Tick) {
		if random.Float32()*float32(every) < 1 {
			held[0] = geom.Heading(7 * random.Float32())
			held[1].X = float32(random.Uint64() % 2)
		}
		copy(in.Players[0].Actions, held)
	})
	return n
}

func (n *node) say(t testing.TB, text string) { must(t, input.SenderOf[say](n.w).Send(say{text})) }
