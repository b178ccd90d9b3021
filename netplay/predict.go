package netplay

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

// A correction of up to snapBeyond units is eased out, by a share each tick.
const (
	snapDistance = 64
	offsetDecay  = 0.8
)

// predictor keeps a client's avatars ahead of the server.
type predictor struct {
	// history is the last input that the server has used, and all since.
	history     inputQueue
	avatars     *ecs.Nodes[entityNode]
	positions   *ecs.Store[motion.Position]
	state       *input.State
	clock       *app.Clock
	space       *collision.Space
	saved       input.State
	own         []*replica
	predictions []prediction
}

// prediction is where an avatar was predicted to be at the end of a tick. In between
// ticks it is shown off from there, by what is left of the corrections.
type prediction struct {
	entity     ecs.Entity
	at, offset geom.Vec2
}

func newPredictor(w *ecs.World) predictor {
	return predictor{
		avatars: ecs.NodesOf[entityNode](w, ecs.With[Avatar]()), positions: ecs.StoreOf[motion.Position](w),
		state: ecs.ResourceOf[input.State](w), clock: ecs.ResourceOf[app.Clock](w), space: collision.SpaceOf(w),
	}
}

// reconcile puts the avatars where the server had them, and plays the inputs since.
func (c *client) reconcile() error {
	c.own = c.own[:0]
	for n := range c.avatars.All() {
		if r := c.byLocal[n.Entity]; r != nil {
			c.own = append(c.own, r)
		}
	}
	for _, r := range c.own {
		if err := c.store(r, r.has); err != nil {
			return err
		}
	}
	if len(c.own) == 0 {
		return nil
	}
	err := c.replay()
	for i := range c.predictions {
		g := &c.predictions[i]
		if at := c.positions.Get(g.entity); at != nil && geom.Vec2(*at) != g.at {
			c.session.Corrections++
			if g.offset = g.offset.Add(g.at.Sub(geom.Vec2(*at))); !(g.offset.Len() <= snapDistance) {
				g.offset = geom.Vec2{}
				c.jumps.Send(motion.Teleported{Entity: g.entity})
			}
		}
	}
	return err
}

func (c *client) replay() (err error) {
	c.saved, *c.state = *c.state, c.saved
	now := c.clock.Tick
	c.session.Again = true
	c.space.Refresh()
	for i := 1; i < c.history.n && err == nil; i++ {
		c.clock.Tick = now - uint64(c.history.n-i)
		c.seatInput(&c.state.Before, &c.history.all[i-1])
		c.seatInput(&c.state.Now, &c.history.all[i])
		err = c.app.Rerun(predictedSet)
	}
	c.saved, *c.state = *c.state, c.saved
	c.clock.Tick, c.session.Again = now, false
	return err
}

// removeOffsets takes the avatars from where they were shown to where they are.
func (p *predictor) removeOffsets() {
	p.predictions = slices.DeleteFunc(p.predictions, func(g prediction) bool {
		_, ok := p.avatars.Get(g.entity)
		return !ok || !p.positions.Has(g.entity)
	})
	for i := range p.predictions {
		g := &p.predictions[i]
		if at := p.positions.Get(g.entity); g.offset == (geom.Vec2{}) {
			g.at = geom.Vec2(*at) // a system may have moved it since
		} else {
			*at = motion.Position(g.at)
		}
	}
}

// smoothCorrections notes where each avatar is, and shows it short of there after a correction.
// With no server to confirm a move, it stays where it was.
func (p *predictor) smoothCorrections(stay bool) {
	for n := range p.avatars.All() {
		at := p.positions.Get(n.Entity)
		if at == nil {
			continue
		}
		i := slices.IndexFunc(p.predictions, func(g prediction) bool { return g.entity == n.Entity })
		if i < 0 {
			i, p.predictions = len(p.predictions), append(p.predictions, prediction{entity: n.Entity})
		} else if stay {
			*at = motion.Position(p.predictions[i].at)
		}
		g := &p.predictions[i]
		if g.at, g.offset = geom.Vec2(*at), g.offset.Scale(offsetDecay); g.offset.Len() < 1.0/64 {
			g.offset = geom.Vec2{}
		}
		*at = motion.Position(g.at.Add(g.offset))
	}
}

type avatarBody struct {
	Entity   ecs.Entity
	Position *motion.Position
	Velocity *motion.Velocity
	Body     *collision.Body     `ecs:"optional"`
	Collider *collision.Collider `ecs:"read,optional"`
	Scale    *motion.Scale       `ecs:"read,optional"`
	Manual   *motion.Manual      `ecs:"read,optional"`
}

// advance stands in for the systems of packages motion and collision when a tick is
// repeated. It moves only the avatars, to the same bits.
func advance(s *app.Setup) func() {
	avatars, space := ecs.NodesOf[avatarBody](s, ecs.With[Avatar]()), collision.SpaceOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		for n := range avatars.All() {
			m := collision.Mover{Entity: n.Entity, Position: geom.Vec2(*n.Position), Velocity: geom.Vec2(*n.Velocity)}
			if n.Scale != nil {
				m.Scale = geom.Vec2(*n.Scale)
			}
			if n.Body != nil && n.Collider != nil {
				m.Body, m.Collider = *n.Body, *n.Collider
				space.Advance(&m, clock.Step)
				*n.Body = m.Body
			} else if n.Body != nil || n.Manual == nil {
				m.Position = m.Position.Add(m.Velocity.Scale(clock.Step))
			}
			*n.Position, *n.Velocity = motion.Position(m.Position), motion.Velocity(m.Velocity)
		}
	}
}
