package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/tilemap"
)

// Bounded is the component that despawns an entity whose motion.Position leaves the
// map. One with [Health] is killed instead, so a hero who falls in a pit can respawn.
type Bounded struct {
	// Area is where it may be. Zero means the box around all the tile maps, or if
	// there is none, anywhere.
	Area geom.Rect
	// Margin widens the area, or if negative narrows it.
	Margin float32
	// OpenTop lets it go above the area, as in a high jump.
	OpenTop bool
	// Keep stops it at the edge, unharmed.
	Keep bool
}

// BoundsPlugin adds the system of [Bounded], [HealthPlugin] and collision.Plugin.
func BoundsPlugin(a *app.App) error {
	add[Bounded](a, app.Physics, "gameplay.bounds", confine, app.After(collision.Move), app.In(online.Predicted))
	online.Share[Bounded](a.World(), online.SentToOwner)
	return a.Use(collision.Plugin, HealthPlugin)
}

type boundedNode struct {
	Entity   ecs.Entity
	Bounded  *Bounded         `ecs:"read"`
	Position *motion.Position `ecs:"read"` // asking to write it would make collision index every mover again
	Health   *Health          `ecs:"read,optional"`
}

func confine(s *app.Setup) func() {
	all := ecs.NodesOf[boundedNode](s)
	damage := ecs.SenderOf[Damage](s)
	maps := mapBounds(s)
	authority := online.AuthorityOf[Bounded](s)
	positions := ecs.StoreOf[motion.Position](s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	return func() {
		mapArea := maps()
		for n := range all.All() {
			area := cmp.Or(n.Bounded.Area, mapArea)
			at := geom.Vec2(*n.Position)
			inside := area.Grow(n.Bounded.Margin).Clamp(at)
			if n.Bounded.OpenTop {
				inside.Y = min(inside.Y, at.Y)
			}
			switch {
			case area == geom.Rect{} || inside == at: // unbounded, or within bounds
			case n.Bounded.Keep && authority.Steers(n.Entity):
				stopAt(inside, positions.Get(n.Entity), velocities.Get(n.Entity))
			case !authority.Decides(n.Entity):
			case n.Health == nil:
				s.Despawn(n.Entity)
			case !n.Health.Dead:
				damage.Send(Damage{Target: n.Entity, Lethal: true})
			}
		}
	}
}

// stopAt puts an entity back at the edge, and takes away its speed outwards.
func stopAt(edge geom.Vec2, at *motion.Position, v *motion.Velocity) {
	if v != nil {
		if v.X*(at.X-edge.X) > 0 {
			v.X = 0
		}
		if v.Y*(at.Y-edge.Y) > 0 {
			v.Y = 0
		}
	}
	*at = motion.Position(edge)
}

// mapBounds returns the function that gives the box around the maps, or zero.
func mapBounds(s *app.Setup) func() geom.Rect {
	if !ecs.HasResource[asset.Store](s) {
		return func() geom.Rect { return geom.Rect{} }
	}
	levels := tilemap.ReadLevels(s)
	maps := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[tilemap.Instance]())
	return func() (all geom.Rect) {
		for n := range maps.All() {
			if level, ok := levels.Get(n.Entity); ok {
				all = level.Bounds().Union(cmp.Or(all, level.Bounds()))
			}
		}
		return all
	}
}
