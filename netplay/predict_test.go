package netplay

import (
	"testing"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

// The client is held, bit for bit, to a game that plays the same keys alone.
func TestOwnMovementShowsOnTheNextTickWithNoCorrectionAgainstWallsToo(t *testing.T) {
	for _, lag := range []time.Duration{150 * time.Millisecond, 300 * time.Millisecond} {
		r := newRig(t, Options{})
		c, alone := r.join(JoinOptions{Link: Link{Lag: lag}}), newNode(t, yard(Options{}))
		r.clients = append(r.clients, alone)
		r.run(60)
		steps, pressed := collect[footstep](c), 0
		r.run(1)
		*steps = nil
		for leg, keys := range [][]input.Control{
			{input.KeyRight}, {input.KeyRight, input.KeyDown}, {input.KeyLeft}, {input.KeyUp, input.KeyRight}, {},
		} {
			c.hold(keys...)
			alone.hold(keys...)
			for tick := range 70 {
				r.run(1)
				at := *c.heroOf(0).Position
				if at != *alone.heroOf(0).Position || leg == 0 && at.X <= 0 {
					t.Fatalf("lag %v, leg %d, tick %d: at %v, and alone at %v", lag, leg, tick, at, *alone.heroOf(0).Position)
				} else if at.X > 81.9 {
					pressed++
				}
			}
		}
		if c.Corrections != 0 || pressed < 60 || len(*steps) != 350 || c.Delay < lag || *r.server.heroOf(0).Position != *c.heroOf(0).Position {
			t.Errorf("lag %v: %d corrections, %d ticks at the wall, %d footsteps in 350 ticks, a delay of %v", lag, c.Corrections, pressed, len(*steps), c.Delay)
		}
	}
}

func TestASmallCorrectionIsEasedAndALargeOneSnaps(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond}})
	r.run(60)
	for _, push := range []struct{ by, longest float32 }{{20, 4.01}, {500, 500}} {
		r.server.heroOf(0).Position.X -= push.by
		var longest float32
		for range 60 {
			before := c.heroOf(0).Position.X
			r.run(1)
			longest = max(longest, before-c.heroOf(0).Position.X)
		}
		if r.mustAgree(); longest > push.longest || longest < push.longest*0.99 {
			t.Errorf("a push of %v moved it %v in a tick", push.by, longest)
		}
	}
	if c.Corrections != 2 {
		t.Errorf("%d corrections", c.Corrections)
	}
}

func TestOthersGlideThroughJitterAndJumpWhenTeleported(t *testing.T) {
	r := newRig(t, Options{})
	c, e := r.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond, Jitter: 60 * time.Millisecond}}), r.spawn(0, 0)
	jumps := collect[motion.Teleported](c)
	ecs.StoreOf[motion.Velocity](r.server.w).Set(e, motion.Velocity{X: 120})
	r.run(200)
	for tick := range 200 {
		if tick == 100 {
			get[motion.Position](r.server, e).Y = 1000
			ecs.SenderOf[motion.Teleported](r.server.w).Send(motion.Teleported{Entity: e})
		}
		before := *get[motion.Position](c, c.copyOf(e))
		r.run(1)
		at := *get[motion.Position](c, c.copyOf(e))
		if step := at.X - before.X; tick < 100 && (step < 1.7 || step > 2.3) || at.Y != 0 && at.Y != 1000 {
			t.Fatalf("tick %d: from %v to %v", tick, before, at)
		}
	}
	if behind := get[motion.Position](r.server, e).X - get[motion.Position](c, c.copyOf(e)).X; len(*jumps) != 1 || behind < 0 || behind > 50 {
		t.Errorf("%d jumps, and %v behind", len(*jumps), behind)
	}
}

func TestARotationTakesTheShortWayRound(t *testing.T) {
	r := newRig(t, Options{})
	c, e := r.join(JoinOptions{}), r.spawn(0, 0)
	for _, angle := range []float32{3, -3} {
		ecs.StoreOf[motion.Rotation](r.server.w).Set(e, motion.Rotation{Angle: angle})
		for range 30 {
			if r.run(1); c.w.Alive(c.copyOf(e)) && geom.Cos(get[motion.Rotation](c, c.copyOf(e)).Angle) > -0.9 {
				t.Fatalf("it turned through %v", get[motion.Rotation](c, c.copyOf(e)))
			}
		}
	}
	r.mustAgree()
}

func TestAfterAStallTheBacklogIsSkippedButNoTapIsLost(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{})
	r.run(30)
	r.server.asleep = true
	r.run(40)
	c.hold(input.KeyLeft)
	r.run(1)
	c.hold()
	r.run(40)
	r.server.asleep = false
	if r.run(60); c.Delay > 150*time.Millisecond || r.server.heroOf(0).Position.X >= 0 {
		t.Errorf("a delay of %v, at %v", c.Delay, r.server.heroOf(0).Position)
	}
	r.mustAgree()
}

func TestAReplicatedClientWhoseClockIsTwoPerCentOutStaysInStep(t *testing.T) {
	for _, rate := range []float64{1.02, 0.98} {
		r := newRig(t, Options{})
		c := r.join(JoinOptions{Link: Link{Lag: 100 * time.Millisecond}})
		c.asleep = true // its frames are run here
		var worst time.Duration
		for tick := range 3000 { // in which it gains or loses a second
			c.hold([]input.Control{input.KeyLeft, input.KeyRight}[tick/40%2])
			r.run(1)
			must(t, c.Frame(time.Duration(rate*float64(tickTime))))
			worst = max(worst, c.Delay)
		}
		c.asleep = false
		c.hold()
		r.run(60)
		r.mustAgree()
		if worst > 350*time.Millisecond || r.server.Dropped > 0 {
			t.Errorf("at a rate of %v its delay reached %v, and %d were dropped", rate, worst, r.server.Dropped)
		}
	}
}
