package network

import (
	"cmp"
	"errors"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/script"
)

// brawl is a pit of bodies that stay awake, which each player stirs with a ball, and a list of
// records of 64 bytes each, of which a tick changes 200. It takes the two counts.
const brawl = `
shoal.net.enable { mode = "rollback", delay = 2 }
shoal.physics.set { gravity = { 0, 320 }, sleep = false }
local bodies, records, balls = %d, {}, {}
shoal.on("start", function()
  shoal.spawn { Position = { 0, 20 }, Collider = { size = { 1400, 40 } } }
  for side = -1, 1, 2 do shoal.spawn { Position = { 620 * side, -500 }, Collider = { size = { 40, 1000 } } } end
  for i = 0, bodies - 1 do
    shoal.spawn { Position = { i %% 50 * 22 - 540 + math.random(), -12 - math.floor(i / 50) * 22 }, Collider = { size = 20 }, RigidBody = {} }
  end
  for i = 1, 4 do balls[i] = shoal.spawn { Position = { 200 * i - 500, -600 }, Collider = { radius = 20 }, RigidBody = {} } end
  for i = 1, %d do records[i] = { id = i, score = 0, heat = 0 } end
end)
shoal.system("play", function()
  for player, ball in ipairs(balls) do ball.Velocity.x = 200 * shoal.input.axis("move", player) end
  for i = 1, 200 do
    local record = records[math.random(#records)]
    record.score = record.score + 1
  end
end)`

const (
	rollbackDepth = 8
	recordsPerMB  = 1 << 20 / 64
)

// RollbackRows returns the benchmarks of the rollback mode.
func RollbackRows() []harness.Row {
	return []harness.Row{
		{Name: "roll back 8 ticks, with 1,000 rigid bodies and 1 MB of Lua", Unit: "8 plain ticks", Target: harness.AtMost(1.3), Measure: rollback(1000, recordsPerMB)},
		{Name: "roll back 8 ticks, with 50 rigid bodies and little Lua", Unit: "8 plain ticks", Measure: rollback(50, 100)},
		{Name: "bytes to a rollback client, 4 sticks that always move, 5% loss", Unit: "kB/s", Target: harness.AtMost(4), Measure: rollbackBytes(false)},
		{Name: "bytes to a rollback client, 4 sticks and 4 mice that always move", Unit: "kB/s", Target: harness.AtMost(4), Measure: rollbackBytes(true)},
	}
}

// party is a dedicated server and four clients, on a clock of their own.
type party struct {
	apps  []*app.App // the server, then the clients
	files fstest.MapFS
	now   time.Duration
	err   error
}

func newParty(bodies, records int, link netplay.Link, mice bool) *party {
	p := &party{files: fstest.MapFS{"main.lua": {Data: fmt.Appendf(nil, brawl, bodies, records)}}}
	link.Now = func() time.Duration { return p.now }
	hub := &netplay.Loopback{Datagrams: true}
	for i := range 5 {
		a := p.add()
		if p.err != nil {
			return p
		}
		link.Seed++
		role := netplay.Join(hub.Dial, netplay.JoinOptions{Link: link})
		if i == 0 {
			role = netplay.Serve(hub, netplay.ServeOptions{Dedicated: true})
		}
		p.err = cmp.Or(p.err, a.Use(role))
		ecs.ResourceOf[input.Map](a.World()).Supply(func(tick uint64, in *input.Tick) {
			in.Players[0].Actions[0] = geom.Heading(float32(tick)/20 + float32(i))
			if mice {
				in.Players[0].Pointer = geom.Heading(float32(tick) / 50).Scale(300)
			}
		})
	}
	return p
}

// add starts another copy of the game, unless there is an error.
func (p *party) add() *app.App {
	a, err := shoal.New(shoal.Game{Files: p.files, Setup: script.Plugin(script.Options{})}, app.Config{Seed: 1, Workers: 1})
	p.err = cmp.Or(p.err, err)
	if err == nil {
		p.apps = append(p.apps, a)
	}
	return a
}

// play runs frames on the first n machines.
func (p *party) play(frames, n int) {
	for ; frames > 0 && p.err == nil; frames-- {
		p.now += time.Second / 60
		for _, a := range p.apps[:n] {
			p.err = cmp.Or(p.err, a.Play())
		}
	}
}

func (p *party) close() {
	for _, a := range p.apps {
		a.Close()
	}
}

func (p *party) session() *netplay.Session {
	return ecs.ReadResource[netplay.Session](p.apps[1].World())
}

// rollback times all that a client does for a wrong guess: the restore, the ticks, and their
// snapshots and hashes. The plain ticks are run back to back, from the same world, by a game
// that plays alone.
func rollback(bodies, records int) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		p := newParty(bodies, records, netplay.Link{Lag: 105 * time.Millisecond}, false)
		defer p.close()
		var began time.Time
		var corrected time.Duration
		depth := 0
		alone := p.add()
		if p.err != nil {
			return harness.Result{}, p.err
		}
		client := p.apps[1]
		client.Add(app.PostTick, "count", func(s *app.Setup) func() {
			return func() {
				if s.Pass() == app.FullPass {
					depth++
				}
			}
		})
		event.Subscribe(client.Bus(), func(online.Correcting) { began = time.Now() })
		event.Subscribe(client.Bus(), func(online.Corrected) { corrected = time.Since(began) })
		p.err = alone.Start()
		p.play(90, 3)

		// Only some rollbacks take a hash, so each ratio is that of a batch.
		const batch = 12
		var ratios, times, depths []float64
		var work, floor float64
		var copied ecs.Snapshot
		for range 11 * batch {
			depth = 0
			p.play(1, 3)
			if depth > 0 && depth <= rollbackDepth { // a shorter one costs more for each tick
				client.World().Snapshot(&copied)
				alone.World().Restore(&copied)
				p.err = cmp.Or(p.err, alone.Step(2)) // to warm the caches
				plain := harness.Timed(1, func() { p.err = cmp.Or(p.err, alone.Step(depth)) })
				work += float64(corrected)
				floor += plain()
				times = append(times, float64(corrected))
				depths = append(depths, float64(depth))
			}
			if floor > 0 && len(times)%batch == 0 {
				ratios = append(ratios, work/floor)
				work = 0
				floor = 0
			}
		}
		if len(ratios) < 5 || p.session().Desyncs > 0 {
			return harness.Result{}, cmp.Or(p.err, fmt.Errorf("the rollbacks are of %d ticks, or the worlds differ", depth))
		}
		note := fmt.Sprintf("%s for %v ticks; a snapshot is %.1f MB",
			harness.Duration(harness.Median(times)), harness.Median(depths), float64(copied.Bytes())/1e6)
		return harness.Result{Value: harness.Median(ratios), Note: note}, p.err
	}
}

func rollbackBytes(mice bool) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		const seconds = 20
		p := newParty(10, 100, netplay.Link{Lag: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}, mice)
		defer p.close()
		p.play(120, 5)
		if p.err != nil {
			return harness.Result{}, p.err
		}
		before := p.session().Received
		p.play(60*seconds, 5)
		if p.session().Checks == 0 {
			p.err = cmp.Or(p.err, errors.New("the client has confirmed nothing"))
		}
		return harness.Result{Value: float64(p.session().Received-before) / seconds / 1000, Note: "at 150 ms, whatever the world's size"}, p.err
	}
}
