// Package network measures what a server sends, and the time of its tick.
package network

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

const (
	side     = 4000
	radius   = 375 // which, with its leeway, holds about 300 of 10,000
	interval = 3
	patience = 20 * time.Second
)

// Rows returns the benchmarks of package netplay.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "an entity at rest", Unit: "B an update", Target: harness.AtMost(0), Measure: bytesEach(0, false)},
		{Name: "an entity that moves", Unit: "B an update", Target: harness.AtMost(8), Measure: bytesEach(120, false)},
		{Name: "an entity that moves, steers and turns on every tick", Unit: "B an update", Measure: bytesEach(120, true)},
		{Name: "server tick that updates 64 clients, 10,000 movers", Unit: "sort", Target: harness.AtMost(1.7), Measure: serverTick},
		{Name: "an entity that moves, by datagrams at 150 ms with 5% loss", Unit: "B an update", Target: harness.AtMost(8), Measure: datagramBytes},
		{Name: "the same server tick by datagrams, at 150 ms with 5% loss", Unit: "sort", Measure: datagramTick},
		{Name: "perfect shots that hit a moving target, at 150 ms", Unit: "%", Target: harness.AtLeast(95), Measure: hits},
	}
}

type mover struct {
	netplay.Replicated
	Position motion.Position
	Velocity motion.Velocity
}

// game has movers that bounce in a square, and an avatar for each player.
func game(rules netplay.Options) app.Plugin {
	return func(a *app.App) error {
		err := a.Use(netplay.Plugin(rules))
		a.Add(app.PreTick, "welcome", welcome, netplay.OnServer(), app.After(netplay.Admit))
		a.Add(app.Tick, "steer", steer, netplay.Predicted())
		a.Add(app.Tick, "bounce", bounce, netplay.OnServer())
		a.Add(app.Tick, "circle", circle, netplay.OnServer())
		return err
	}
}

func welcome(s *app.Setup) func() {
	type avatar struct {
		Mover mover `ecs:"bundle"`
		netplay.Owner
		netplay.Avatar
	}
	joins := ecs.ReceiverOf[netplay.Joined](s)
	avatars := ecs.BundleOf[avatar](s)
	rand := ecs.RandOf(s)
	return func() {
		for _, j := range joins.Read() {
			at := motion.Position{X: rand.Range(radius, side-radius), Y: rand.Range(radius, side-radius)}
			avatars.Spawn(avatar{Mover: mover{Position: at}, Owner: netplay.Owner{Player: j.Player}})
		}
	}
}

func steer(s *app.Setup) func() {
	type steered struct {
		Owner    *netplay.Owner `ecs:"read"`
		Velocity *motion.Velocity
	}
	avatars := ecs.NodesOf[steered](s, ecs.With[netplay.Avatar]())
	move := input.ActionOf(s, "move")
	return func() {
		for n := range avatars.All() {
			*n.Velocity = motion.Velocity(move.For(n.Owner.Player).Axis().Scale(100))
		}
	}
}

func bounce(s *app.Setup) func() {
	type movers struct {
		Position []motion.Position `ecs:"read"`
		Velocity []motion.Velocity
	}
	query := ecs.QueryOf[movers](s)
	inward := func(at, speed float32) float32 {
		if at < 0 && speed < 0 || at > side && speed > 0 {
			return -speed
		}
		return speed
	}
	return func() {
		for c := range query.Chunks() {
			for i, at := range c.Position {
				c.Velocity[i] = motion.Velocity{X: inward(at.X, c.Velocity[i].X), Y: inward(at.Y, c.Velocity[i].Y)}
			}
		}
	}
}

// circle turns the movers that have a rotation, and their velocities with it.
func circle(s *app.Setup) func() {
	type turners struct {
		Velocity []motion.Velocity
		Rotation []motion.Rotation
	}
	query := ecs.QueryOf[turners](s)
	return func() {
		for c := range query.Chunks() {
			for i, v := range c.Velocity {
				turned := geom.Vec2(v).Rotate(2.0 / 60)
				c.Velocity[i] = motion.Velocity(turned)
				c.Rotation[i].Angle = turned.Angle()
			}
		}
	}
}

// match is a server, and bots that are whole clients, on WebSockets over the loopback.
type match struct {
	web     *httptest.Server
	server  *app.App
	session *netplay.Session
	bots    []*app.App
	rand    geom.Rand
	err     error
}

func newMatch(rules netplay.Options, bots, movers int, speed float32) *match {
	sockets := new(netplay.WebSocket)
	m := &match{web: httptest.NewServer(sockets), server: app.New(app.Config{Workers: 1}), rand: geom.NewRand(1)}
	m.err = m.server.Use(game(rules), netplay.Serve(sockets, netplay.ServeOptions{Dedicated: true}))
	m.session = ecs.ReadResource[netplay.Session](m.server.World())
	m.spawnMovers(movers, speed)
	dial := func() netplay.Conn { return netplay.Dial("ws" + strings.TrimPrefix(m.web.URL, "http")) }
	for range bots {
		bot := app.New(app.Config{Workers: 1})
		join := netplay.Join(dial, netplay.JoinOptions{Patience: patience})
		m.err = errors.Join(m.err, bot.Use(game(rules), join))
		m.bots = append(m.bots, bot)
	}

	// Play on until all have been in the game for 20 updates.
	start := time.Now()
	for rounds := 0; m.err == nil && rounds < 20; m.round() {
		if m.session.Clients == bots {
			rounds++
		} else if time.Since(start) > patience {
			m.err = errors.New("the bots did not all join")
		}
	}
	return m
}

func (m *match) spawnMovers(movers int, speed float32) {
	for range movers {
		at := m.rand.In(geom.Rect{Max: geom.Vec2{X: side, Y: side}})
		velocity := geom.Heading(m.rand.Range(0, 6.28)).Scale(speed)
		ecs.BundleOf[mover](m.server.World()).Spawn(mover{Position: motion.Position(at), Velocity: motion.Velocity(velocity)})
	}
}

func (m *match) close() {
	for _, bot := range m.bots {
		bot.Close()
	}
	m.server.Close()
	m.web.Close()
}

// round runs everyone for the ticks of one update. It returns the nanoseconds of the
// server's longest tick, which is the one that sends.
func (m *match) round() (longest float64) {
	for range interval {
		for _, bot := range m.bots {
			if len(m.bots) > 1 && m.rand.IntN(20) == 0 {
				ecs.ResourceOf[input.Devices](bot.World()).SetButton(input.KeyLeft+input.Control(m.rand.IntN(4)), m.rand.IntN(2) == 0)
			}
			m.err = errors.Join(m.err, bot.Play())
		}
		time.Sleep(time.Millisecond) // for the sockets
		start := time.Now()
		m.err = errors.Join(m.err, m.server.Step(1))
		longest = max(longest, float64(time.Since(start)))
	}
	time.Sleep(2 * time.Millisecond)
	return longest
}

func bytesEach(speed float32, turning bool) func() (harness.Result, error) {
	const movers, rounds = 300, 40
	anUpdate := func(movers int) (float64, error) {
		m := newMatch(netplay.Options{Interval: interval}, 1, movers, speed)
		defer m.close()
		if w := m.server.World(); turning {
			ecs.StoreOf[motion.Rotation](w).SetAll(ecs.QueryOf[struct{ Velocity []motion.Velocity }](w, ecs.Without[netplay.Avatar]()), motion.Rotation{})
			m.round()
		}
		before := m.session.Sent
		for range rounds {
			m.round()
		}
		return float64(m.session.Sent-before) / rounds, m.err
	}
	return func() (harness.Result, error) {
		empty, emptyErr := anUpdate(0)
		full, err := anUpdate(movers)
		note := fmt.Sprintf("%d at %v units a second; an update with none is %.0f B", movers, speed, empty)
		return harness.Result{Value: (full - empty) / movers, Note: note}, errors.Join(emptyErr, err)
	}
}

func serverTick() (harness.Result, error) {
	const bots = 64
	m := newMatch(netplay.Options{Players: bots, Radius: radius, Interval: interval}, bots, 10_000, 120)
	defer m.close()
	before := m.session.Sent
	rounds := 0
	seen := 0
	result := harness.Paired(func() float64 { rounds++; return m.round() }, harness.Sort())
	for _, bot := range m.bots {
		seen += bot.World().Len()
	}
	if m.err == nil && (m.session.Clients != bots || m.session.Dropped > 0) {
		m.err = errors.New("a bot was dropped")
	}
	result.Note += fmt.Sprintf("; each sees %d, in %d B an update; the sockets' writes are on other goroutines",
		seen/bots, int(m.session.Sent-before)/rounds/bots)
	return result, m.err
}
