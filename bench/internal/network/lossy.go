package network

import (
	"errors"
	"fmt"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

// lossyMatch is a server and its bots, over datagrams at 150 ms with 5% loss, on a clock of their own.
type lossyMatch struct {
	match
	now time.Duration
}

func newLossyMatch(bots int, rules ...app.Plugin) *lossyMatch {
	hub := &netplay.Loopback{Datagrams: true}
	m := &lossyMatch{match: match{server: app.New(app.Config{Workers: 1}), rand: geom.NewRand(1)}}
	m.err = errors.Join(m.server.Use(rules...), m.server.Use(netplay.Serve(hub, netplay.ServeOptions{Dedicated: true})))
	m.session = ecs.ReadResource[netplay.Session](m.server.World())
	link := netplay.Link{Lag: 150 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05, Now: func() time.Duration { return m.now }}
	for range bots {
		link.Seed++
		bot := app.New(app.Config{Workers: 1})
		m.err = errors.Join(m.err, bot.Use(rules...), bot.Use(netplay.Join(hub.Dial, netplay.JoinOptions{Link: link})))
		m.bots = append(m.bots, bot)
	}
	return m
}

func (m *lossyMatch) close() {
	for _, a := range append(m.bots, m.server) {
		a.Close()
	}
}

// play runs everyone for some ticks, and returns the nanoseconds of the server's longest.
func (m *lossyMatch) play(ticks int) (longest float64) {
	for range ticks {
		m.now += time.Second / 60
		for _, bot := range m.bots {
			m.err = errors.Join(m.err, bot.Play())
		}
		start := time.Now()
		m.err = errors.Join(m.err, m.server.Step(1))
		longest = max(longest, float64(time.Since(start)))
	}
	return longest
}

func datagramBytes() (harness.Result, error) {
	const movers, rounds = 300, 200
	m := newLossyMatch(1, game(netplay.Options{Interval: interval}))
	defer m.close()
	m.spawnMovers(movers, 120)
	m.play(120)
	before := m.session.Sent
	m.play(rounds * interval)
	return harness.Result{Value: float64(m.session.Sent-before) / rounds / movers, Note: "with the headers of 300"}, m.err
}

func datagramTick() (harness.Result, error) {
	const bots = 64
	m := newLossyMatch(bots, game(netplay.Options{Players: bots, Radius: radius, Interval: interval}))
	defer m.close()
	m.spawnMovers(10_000, 120)
	m.play(90)
	result := harness.Paired(func() float64 { return m.play(interval) }, harness.Sort())
	if m.err == nil && m.session.Clients != bots {
		m.err = errors.New("a bot was dropped")
	}
	result.Note += "; with no socket"
	return result, m.err
}

// shoot is the command to fire at a point.
type shoot struct{ At geom.Vec2 }

// hits has a bot fire the kit's weapon at where it sees a target that runs in a circle nearby.
func hits() (harness.Result, error) {
	const shots, distance, speed = 200, 300, 300
	m := newLossyMatch(1, game(netplay.Options{}), gameplay.WeaponPlugin, netplay.Command[shoot]())
	defer m.close()
	server, bot := m.server.World(), m.bots[0].World()
	m.server.Add(app.Tick, "shoot", pullTrigger)
	m.play(60)

	var at motion.Position
	for avatar := range ecs.NodesOf[struct{ Position *motion.Position }](server, ecs.With[netplay.Avatar]()).All() {
		at = motion.Position{X: avatar.Position.X + distance, Y: avatar.Position.Y}
	}
	target := ecs.BundleOf[mover](server).Spawn(mover{Position: at, Velocity: motion.Velocity{Y: speed}})
	ecs.StoreOf[motion.Rotation](server).Set(target, motion.Rotation{})
	ecs.StoreOf[collision.Collider](server).Set(target, collision.Circle(8))
	ecs.StoreOf[gameplay.Health](server).Set(target, gameplay.Health{Max: 2 * shots})
	m.play(60)

	seen := ecs.NodesOf[struct{ Position *motion.Position }](bot, ecs.With[gameplay.Health]())
	for range shots {
		for n := range seen.All() {
			m.err = errors.Join(m.err, input.SenderOf[shoot](bot).Send(shoot{geom.Vec2(*n.Position)}))
		}
		m.play(23)
	}
	m.play(60)
	hit := 2*shots - ecs.StoreOf[gameplay.Health](server).Get(target).Current
	return harness.Result{Value: float64(hit) * 100 / shots, Note: fmt.Sprintf("%v of %d, with 5%% loss; 16 wide, at %d a second", hit, shots, speed)}, m.err
}

func pullTrigger(s *app.Setup) func() {
	type shooter struct {
		Entity   ecs.Entity
		Position *motion.Position `ecs:"read"`
	}
	commands := input.CommandsOf[shoot](s)
	shooters := ecs.NodesOf[shooter](s, ecs.With[netplay.Avatar]())
	weapons := ecs.StoreOf[gameplay.Weapon](s)
	return func() {
		for _, command := range commands.All() {
			for n := range shooters.All() {
				weapons.Set(n.Entity, gameplay.Weapon{Trigger: true, Direction: command.At.Sub(geom.Vec2(*n.Position)), Speed: 60_000, Life: 0.1})
			}
		}
	}
}
