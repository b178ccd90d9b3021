// Package motion says where entities are, moves them, and carries children along
// with their parents.
//
// Use [Plugin], and give an entity a [Position] and a [Velocity]. Each is a type of its
// own so that it can be a component. For arithmetic, convert, which costs nothing:
//
//	*n.Vel = motion.Velocity(goal.Sub(geom.Vec2(*n.At)).Limit(speed))
package motion

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Position is where an entity is in the world.
type Position geom.Vec2

// Velocity is added to the [Position], in units a second.
type Velocity geom.Vec2

// Rotation is how far an entity is turned, clockwise, in radians. An entity
// without one is not turned.
type Rotation struct{ Angle float32 }

// Scale stretches an entity along its own axes. An entity without one has (1, 1).
type Scale geom.Vec2

// Manual marks an entity whose [Velocity] another system applies, as collisions do.
type Manual struct{}

// Teleported is the event to send after making an entity jump, so that it is not
// drawn sliding there. It is passed on to the children that follow it.
type Teleported struct{ Entity ecs.Entity }

// The names of the plugin's systems, to order others against.
const (
	// Settle places children in phase [app.PreTick], for the rules of the game to see.
	Settle = "motion.settle"
	// Place places them again as phase [app.Physics] begins, before they act.
	Place = "motion.place"
	// Move applies velocities, in phase [app.Physics].
	Move = "motion.move"
	// Inherit places children that have a [Local], in phase [app.PostTick].
	Inherit = "motion.inherit"
)

// Plugin adds the systems [Settle], [Place], [Move] and [Inherit]. Using it again does
// nothing.
func Plugin(a *app.App) error {
	if !a.Has(Move) {
		a.Add(app.PreTick, Settle, placeAlone, app.Needs[Local]())
		a.Add(app.Physics, Place, PlaceChildren, app.Needs[Local]())
		a.Add(app.Physics, Move, MoveOnly(), app.After(Place))
		a.Add(app.PostTick, Inherit, inherit(a), app.Needs[Local]())
	}
	return nil
}

type moveChunk struct {
	Pos []Position
	Vel []Velocity `ecs:"read"`
}

// MoveOnly returns a system that does what [Move] does, for only the entities that
// pass the filters. It is for running a part of a tick again, as in prediction.
//
//go:noinline
func MoveOnly(filters ...ecs.Filter) app.System {
	filters = append(slices.Clone(filters), ecs.Without[Manual]())
	return func(s *app.Setup) func() {
		clock := ecs.ReadResource[app.Clock](s)
		q := ecs.QueryOf[moveChunk](s, filters...)
		body := func(c moveChunk, _ *ecs.Task) { advance(c.Pos, c.Vel, clock.Step) }
		return func() { q.Parallel(body) }
	}
}

// advanceGo is the twin of the vector kernel, and gives the same bits.
func advanceGo(pos []Position, vel []Velocity, step float32) {
	vel = vel[:len(pos)]
	for i := range pos {
		pos[i].X += float32(vel[i].X * step)
		pos[i].Y += float32(vel[i].Y * step)
	}
}
