package gameplay

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Projectile is the component of a shot, from a [Weapon] or spawned by hand. It flies
// along its motion.Velocity, and misses nothing at any speed. It harms the first thing
// with [Health] that it meets, and is despawned there or at any other collider that
// is no sensor. It passes through its owner, its team and the dead.
//
// The plugin gives it a collision.Swept, and a small round collider if it has none.
// To fly over some things, give it a collider with a mask.
type Projectile struct {
	// Damage is what a hit takes. A negative amount is nothing.
	Damage float32 `default:"1"`
	Owner  ecs.Entity
	// Team is the side that it is on. The empty name means that of Owner.
	Team string
	// Pierce is how many more victims it goes through.
	Pierce int
	// Viewer is the player by whose view the server of a replicated match judges it. Zero means that
	// of Owner, if it is an avatar, and -1 means the present. It is read as the shot sets out.
	Viewer collision.Viewer `net:"-"`

	spent bool // it is to be despawned, and harms nothing more

	filled bool `default:"filled"`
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
	add[Projectile](a, app.Physics, "gameplay.strike", applyHits, app.After(collision.Move))
	online.Share[Projectile](a.World(), online.Acts|online.Sent|online.Flies)
	online.Share[render.Sprite](a.World(), online.SentWithActors)
	online.ShareEvent[Impact](a.World(), online.AnyWitnesses)
	return a.Use(collision.Plugin, HealthPlugin)
}

// arm makes the system that readies new projectiles, before they first move.
func arm(s *app.Setup) func() {
	type entities struct{ Entities []ecs.Entity }
	type shots struct {
		Entities    []ecs.Entity
		Projectiles []Projectile `ecs:"read"`
	}
	w := s.World()
	colliders := ecs.StoreOf[collision.Collider](w)
	sweeps := ecs.StoreOf[collision.Swept](w)
	manuals := ecs.StoreOf[motion.Manual](w)
	fresh := ecs.QueryOf[shots](s, ecs.Without[collision.Swept](), ecs.Without[online.Replica]())
	shapeless := ecs.QueryOf[entities](s, ecs.With[Projectile](), ecs.Without[collision.Swept](), ecs.Without[collision.Collider](),
		ecs.Without[online.Replica]())
	space := collision.SpaceOf(s)
	var lagging []collision.Steered
	return func() {
		if fresh.Count() == 0 {
			return
		}
		lagging = lagging[:0]
		for c := range fresh.Chunks() {
			for i, e := range c.Entities {
				if viewer := space.ViewerOf(c.Projectiles[i].Owner, c.Projectiles[i].Viewer); viewer != 0 {
					lagging = append(lagging, collision.Steered{Entity: e, By: viewer})
				}
			}
		}
		colliders.SetAll(shapeless, collision.Circle(2))
		manuals.SetAll(fresh, motion.Manual{})
		sweeps.SetAll(fresh, collision.Swept{Pierce: math.MaxInt32}) // applyHits decides what stops it
		for _, shot := range lagging {
			sweeps.Get(shot.Entity).Viewer = shot.By
		}
	}
}

type projectileNode struct {
	Projectile *Projectile
	Swept      *collision.Swept
}

// hitSystem applies what projectiles have struck.
type hitSystem struct {
	teamRules
	scope       ecs.Scope
	projectiles *ecs.Nodes[projectileNode]
	health      *ecs.Reader[Health]
	colliders   *ecs.Reader[collision.Collider]
	terrains    *ecs.Reader[collision.Terrain]
	damage      *ecs.Sender[Damage]
	impacts     *ecs.Sender[Impact]
}

func applyHits(s *app.Setup) func() {
	h := &hitSystem{
		teamRules:   teamRulesOf(s),
		scope:       s,
		projectiles: ecs.NodesOf[projectileNode](s),
		health:      ecs.ReaderOf[Health](s),
		colliders:   ecs.ReaderOf[collision.Collider](s),
		terrains:    ecs.ReaderOf[collision.Terrain](s),
		damage:      ecs.SenderOf[Damage](s),
		impacts:     ecs.SenderOf[Impact](s),
	}
	struck := ecs.ReceiverOf[collision.Struck](s)
	return func() {
		for _, event := range struck.Read() {
			if n, ok := h.projectiles.Get(event.A); ok && !n.Projectile.spent {
				h.meet(n, event)
			}
		}
	}
}

func (h *hitSystem) meet(n projectileNode, event collision.Struck) {
	p := n.Projectile
	fill(p, p.filled)
	target := event.B
	team := cmp.Or(p.Team, h.teamOf(p.Owner))
	health := h.health.Get(target)
	passesThrough := target == p.Owner || health.isDead() || h.spares(team, target) || health == nil && h.isSensor(target)
	if !passesThrough {
		h.impacts.Send(Impact{event.A, p.Owner, target, event.At, event.Normal})
		if health != nil {
			h.damage.Send(Damage{Target: target, Source: p.Owner, Team: team, Amount: p.Damage})
		}
		p.Pierce--
		if health == nil || p.Pierce < 0 {
			p.spent = true
			h.scope.Despawn(event.A)
		}
	}
	// A static collider always stops a Swept. Let it go on, by making that its owner.
	if n.Swept.Target == target {
		n.Swept.Owner = target
		n.Swept.Target = ecs.Entity{}
	}
}

func (h *hitSystem) isSensor(e ecs.Entity) bool {
	c := h.colliders.Get(e)
	t := h.terrains.Get(e)
	return c != nil && c.Sensor || t != nil && t.Sensor
}
