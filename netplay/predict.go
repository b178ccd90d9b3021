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

// A misprediction is hidden by an offset in where the avatar is shown, which decays.
const (
	snapDistance = 64       // units; a larger correction is shown as a jump
	offsetDecay  = 0.8      // each tick, so nine tenths are gone in about ten
	minOffset    = 1.0 / 64 // units; less than this cannot be seen, and counts as none
)

// predictor keeps a client's avatars ahead of the server.
type predictor struct {
	history      inputQueue   // the last input that the server has used, and all since
	historyStart uint64       // the tick of its first, while resimulating
	source       input.Source // client.supplyHistory, bound once so that no tick allocates
	avatars      *ecs.Nodes[entityNode]
	positions    *ecs.Store[motion.Position]
	clock        *app.Clock
	space        *collision.Space
	only         []string   // the one set that is resimulated
	own          []*replica // the avatars' replicas
	predictions  []prediction
}

// prediction is where an avatar was predicted to be at the end of a tick. Between ticks
// its Position is at + offset, where the offset is what is left of the corrections.
type prediction struct {
	entity     ecs.Entity
	at, offset geom.Vec2
}

func newPredictor(w *ecs.World) predictor {
	return predictor{
		avatars: ecs.NodesOf[entityNode](w, ecs.With[Avatar]()), positions: ecs.StoreOf[motion.Position](w),
		only: []string{predictedSet}, clock: ecs.ResourceOf[app.Clock](w), space: collision.SpaceOf(w),
	}
}

// reconcile puts the avatars where the server had them, and plays the inputs since.
func (c *client) reconcile() error {
	// Take the server's state of each avatar.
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

	err := c.resimulate()

	// An avatar that ends up elsewhere than predicted goes on being shown where it was.
	for i := range c.predictions {
		p := &c.predictions[i]
		at := c.positions.Get(p.entity)
		if at == nil || geom.Vec2(*at) == p.at {
			continue
		}
		c.session.Corrections++
		p.offset = p.offset.Add(p.at.Sub(geom.Vec2(*at)))
		if !(p.offset.Len() <= snapDistance) { // also if it is NaN
			p.offset = geom.Vec2{}
			c.jumps.Send(motion.Teleported{Entity: p.entity})
		}
	}
	return err
}

// resimulate runs the predicted systems for each input that the server has yet to use.
func (c *client) resimulate() error {
	c.space.Refresh()
	if c.history.n < 2 {
		return nil
	}
	c.historyStart = c.clock.Tick - uint64(c.history.n)
	return input.Resimulate(c.app, app.Resimulation{Ticks: c.history.n - 1, Only: c.only}, c.source)
}

// supplyHistory is the source of input for resimulate.
func (c *client) supplyHistory(tick uint64, in *input.Tick) {
	c.seatInput(in, &c.history.all[tick-c.historyStart])
}

// removeOffsets takes the avatars from where they were shown to where they are.
func (p *predictor) removeOffsets() {
	p.predictions = slices.DeleteFunc(p.predictions, func(last prediction) bool {
		_, isAvatar := p.avatars.Get(last.entity)
		return !isAvatar || !p.positions.Has(last.entity)
	})
	for i := range p.predictions {
		last := &p.predictions[i]
		at := p.positions.Get(last.entity)
		if last.offset == (geom.Vec2{}) {
			last.at = geom.Vec2(*at) // a system may have moved it since
		} else {
			*at = motion.Position(last.at)
		}
	}
}

// smoothCorrections records where each avatar is, and shows it at its offset from there.
// With hold, when there is no server to confirm a move, it stays where it was.
func (p *predictor) smoothCorrections(hold bool) {
	for n := range p.avatars.All() {
		at := p.positions.Get(n.Entity)
		if at == nil {
			continue
		}
		i := slices.IndexFunc(p.predictions, func(last prediction) bool { return last.entity == n.Entity })
		if i < 0 {
			i = len(p.predictions)
			p.predictions = append(p.predictions, prediction{entity: n.Entity})
		} else if hold {
			*at = motion.Position(p.predictions[i].at)
		}
		now := &p.predictions[i]
		now.at = geom.Vec2(*at)
		now.offset = now.offset.Scale(offsetDecay)
		if now.offset.Len() < minOffset {
			now.offset = geom.Vec2{}
		}
		*at = motion.Position(now.at.Add(now.offset))
	}
}
