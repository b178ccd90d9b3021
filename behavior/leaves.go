package behavior

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Sees is the leaf "sees". It succeeds if the agent's [Sight] has found something
// within a distance, or with 0 at any.
func Sees(within float32) Node { return Node{Kind: "sees", Value: within} }

// Chase is the leaf "chase". It sends the agent's [Walker] after what its [Sight]
// has found, and succeeds within a distance of that. It fails if it sees nothing.
// Like the other leaves that walk, it stops the walker when it ends or is interrupted.
func Chase(within float32) Node { return Node{Kind: "chase", Value: within} }

// Flee is the leaf "flee". It walks away from what the agent sees, and succeeds once
// nothing is in sight within a distance, or with 0 at any.
func Flee(distance float32) Node { return Node{Kind: "flee", Value: distance} }

// Wander is the leaf "wander". It walks to a random point within a radius of the
// [Walker]'s Home, and succeeds there, or as near as it can get.
func Wander(radius float32) Node { return Node{Kind: "wander", Value: radius} }

// GoHome is the leaf "home". It walks to the [Walker]'s Home and succeeds, or fails
// if there is no way.
func GoHome() Node { return Node{Kind: "home"} }

// needs returns the look-up of a component that a leaf cannot do without. For an
// agent that lacks it, the tick fails and the leaf gets a zero value.
func needs[T any](s *app.Setup, leaf, name string, get func(ecs.Entity) *T) func(*Call) *T {
	return func(c *Call) *T {
		if value := get(c.Entity); value != nil {
			return value
		}
		if s.Alive(c.Entity) {
			s.Fail(fmt.Errorf("entity %v runs the leaf %q, but has no %s", c.Entity, leaf, name))
		}
		return new(T)
	}
}

func sightOf(s *app.Setup, leaf string) func(*Call) *Sight {
	return needs(s, leaf, "Sight", ecs.ReaderOf[Sight](s).Get)
}

func walkerOf(s *app.Setup, leaf string) func(*Call) *Walker {
	return needs(s, leaf, "Walker", ecs.StoreOf[Walker](s).Get)
}

func (s *Sight) sees(within float32) bool {
	return s.Seen != ecs.Entity{} && (within == 0 || s.Dist <= within)
}

// lead keeps a walker going through this tick, but not the next. So a leaf that is
// interrupted, and not told, still stops its walker.
func (w *Walker) lead(goal geom.Vec2) Status {
	w.Goal = goal
	w.Going = true
	w.led = 2
	return Running
}

func sees(s *app.Setup) func(*Call) Status {
	sight := sightOf(s, "sees")
	return func(c *Call) Status { return statusOf(sight(c).sees(c.Value)) }
}

func chase(s *app.Setup) func(*Call) Status {
	sight := sightOf(s, "chase")
	walker := walkerOf(s, "chase")
	return func(c *Call) Status {
		switch prey := sight(c); {
		case !prey.sees(0):
			return Failure
		case prey.Dist <= max(c.Value, 1):
			return Success
		default:
			return walker(c).lead(prey.At)
		}
	}
}

func flee(s *app.Setup) func(*Call) Status {
	sight := sightOf(s, "flee")
	walker := walkerOf(s, "flee")
	position := needs(s, "flee", "Position", ecs.ReaderOf[motion.Position](s).Get)
	return func(c *Call) Status {
		threat := sight(c)
		if !threat.sees(c.Value) {
			return Success
		}
		at := geom.Vec2(*position(c))
		away := cmp.Or(at.Sub(threat.At).Unit(), geom.Vec2{X: 1})
		return walker(c).lead(at.Add(away.Scale(walker(c).Speed))) // a second's run
	}
}

func wander(s *app.Setup) func(*Call) Status {
	walker := walkerOf(s, "wander")
	rand := ecs.RandOf(s)
	position := needs(s, "wander", "Position", ecs.ReaderOf[motion.Position](s).Get)
	return func(c *Call) Status {
		switch w := walker(c); {
		case c.Time == 0:
			offset := rand.Direction().Scale(c.Value * geom.Sqrt(rand.Float32()))
			return w.lead(w.fill(geom.Vec2(*position(c))).Add(offset))
		case w.Going:
			return w.lead(w.Goal)
		}
		return Success
	}
}

func goHome(s *app.Setup) func(*Call) Status {
	walker := walkerOf(s, "home")
	position := needs(s, "home", "Position", ecs.ReaderOf[motion.Position](s).Get)
	return func(c *Call) Status {
		w := walker(c)
		if c.Time == 0 || w.Going {
			return w.lead(w.fill(geom.Vec2(*position(c))))
		}
		return statusOf(!w.Blocked)
	}
}
