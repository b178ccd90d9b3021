package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// Respawn is the component that brings an entity with [Health] back, at rest and
// with full health, some time after it dies. It stays where it is until then.
type Respawn struct {
	// At is where it comes back: move it at a checkpoint. If none is given, it is
	// where the entity is on its first tick.
	At geom.Vec2 `default:"derived"`
	// Delay is how long it stays dead, and Grace how long it is then invulnerable.
	Delay, Grace float32
	// Lives is how many it has, this one included; the last death is final. Each
	// respawn takes one. A negative number is no limit.
	Lives int `default:"-1"`

	filled   bool `default:"filled"`
	unplaced bool // At waits for the first tick
}

// hasSpareLife reports whether there is a life after this one.
func (r *Respawn) hasSpareLife() bool { return r.Lives > 1 || r.Lives < 0 || !r.filled && r.Lives == 0 }

// DeriveDefaults notes whether At was given. The world calls it.
func (r *Respawn) DeriveDefaults() {
	if schema.Omitted(&r.At.X, &r.At.Y) {
		r.unplaced = true
	}
}

// Respawned is the event for an entity that [Respawn] has brought back.
type Respawned struct{ Entity ecs.Entity }

type respawnNode struct {
	Entity   ecs.Entity
	Health   *Health
	Respawn  *Respawn
	Position *motion.Position `ecs:"optional"`
	Velocity *motion.Velocity `ecs:"optional"`
}

func respawn(s *app.Setup) func() {
	all := ecs.NodesOf[respawnNode](s, ecs.Without[online.Replica]())
	step := stepOf(s)
	respawned := ecs.SenderOf[Respawned](s)
	teleported := ecs.SenderOf[motion.Teleported](s)
	return func() {
		for n := range all.All() {
			h := n.Health
			r := n.Respawn
			fill(r, r.filled)
			if r.unplaced && n.Position != nil {
				r.At = cmp.Or(r.At, geom.Vec2(*n.Position))
				r.unplaced = false
			}
			if !h.Dead || !r.hasSpareLife() || h.deadFor < max(ticks.In(r.Delay, step), 1) {
				continue
			}
			h.Current = h.Max
			h.Invulnerable = r.Grace
			h.Dead = false
			h.deadFor = 0
			if r.Lives > 0 {
				r.Lives--
			}
			if n.Position != nil {
				*n.Position = motion.Position(r.At)
				teleported.Send(motion.Teleported{Entity: n.Entity})
			}
			if n.Velocity != nil {
				*n.Velocity = motion.Velocity{}
			}
			respawned.Send(Respawned{n.Entity})
		}
	}
}
