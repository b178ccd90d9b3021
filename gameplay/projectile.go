package gameplay

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Projectile is the component of a shot, from a [Weapon] or spawned by hand. It flies
// along its motion.Velocity, and misses nothing at any speed. It harms the first thing
// with [Health] that it meets, and is despawned there or at any other collider that
// is no sensor. It passes through its owner, its team and the dead.
//
// The plugin gives it a collision.Swept, and a small round collider if it has none.
// To fly over some things, give it a collider with a mask.
type Projectile struct {
	// Damage is what a hit takes. Zero means 1, and a negative amount nothing.
	Damage float32
	Owner  ecs.Entity
	// Team is the side that it is on. The empty name means that of Owner.
	Team string
	// Pierce is how many more victims it goes through.
	Pierce int

	spent bool
}

// Impact is the event for a [Projectile] that has hit a victim or a wall.
type Impact struct {
	Projectile, Owner, Target ecs.Entity
	// At is where the projectile was, and Normal points out of the target.
	At, Normal geom.Vec2
}

const armSystem = "gameplay.arm"

// ProjectilePlugin adds the systems of [Projectile], [HealthPlugin] and collision.Plugin.
func ProjectilePlugin(a *app.App) error {
	add[Projectile](a, app.Physics, armSystem, arm, app.Before(motion.Move))
	add[Projectile](a, app.Physics, "gameplay.strike", strike, app.After(collision.Move))
	return a.Use(collision.Plugin, HealthPlugin)
}

// arm makes the system that readies new projectiles, before they first move.
func arm(s *app.Setup) func() {
	type entities struct{ Entities []ecs.Entity }
	w := s.World()
	colliders, sweeps, manuals := ecs.StoreOf[collision.Collider](w), ecs.StoreOf[collision.Swept](w), ecs.StoreOf[motion.Manual](w)
	fresh := ecs.QueryOf[entities](s, ecs.With[Projectile](), ecs.Without[collision.Swept]())
	shapeless := ecs.QueryOf[entities](s, ecs.With[Projectile](), ecs.Without[collision.Swept](), ecs.Without[collision.Collider]())
	return func() {
		if fresh.Count() > 0 {
			colliders.SetAll(shapeless, collision.Circle(2))
			manuals.SetAll(fresh, motion.Manual{})
			sweeps.SetAll(fresh, collision.Swept{Pierce: math.MaxInt32}) // strike decides what stops it
		}
	}
}

type flying struct {
	Projectile *Projectile
	Swept      *collision.Swept
}

type striker struct {
	sides
	scope     ecs.Scope
	flying    *ecs.Nodes[flying]
	health    *ecs.Reader[Health]
	colliders *ecs.Reader[collision.Collider]
	terrains  *ecs.Reader[collision.Terrain]
	damage    *ecs.Sender[Damage]
	impacts   *ecs.Sender[Impact]
}

func strike(s *app.Setup) func() {
	k := &striker{
		sidesOf(s), s, ecs.NodesOf[flying](s), ecs.ReaderOf[Health](s), ecs.ReaderOf[collision.Collider](s),
		ecs.ReaderOf[collision.Terrain](s), ecs.SenderOf[Damage](s), ecs.SenderOf[Impact](s),
	}
	struck := ecs.ReceiverOf[collision.Struck](s)
	return func() {
		for _, event := range struck.Read() {
			if n, ok := k.flying.Get(event.A); ok && !n.Projectile.spent {
				k.meet(n, event)
			}
		}
	}
}

func (k *striker) meet(n flying, event collision.Struck) {
	p, target := n.Projectile, event.B
	team, health := cmp.Or(p.Team, k.teamOf(p.Owner)), k.health.Get(target)
	if target != p.Owner && !health.isDead() && !k.spares(team, target) && (health != nil || !k.isSensor(target)) {
		k.impacts.Send(Impact{event.A, p.Owner, target, event.At, event.Normal})
		if health != nil {
			k.damage.Send(Damage{Target: target, Source: p.Owner, Team: team, Amount: cmp.Or(p.Damage, 1)})
		}
		if p.Pierce--; health == nil || p.Pierce < 0 {
			p.spent = true
			k.scope.Despawn(event.A)
		}
	}
	if n.Swept.Target == target { // a still collider stopped it: let it go on
		n.Swept.Owner, n.Swept.Target = target, ecs.Entity{}
	}
}

func (k *striker) isSensor(e ecs.Entity) bool {
	c, t := k.colliders.Get(e), k.terrains.Get(e)
	return c != nil && c.Sensor || t != nil && t.Sensor
}
