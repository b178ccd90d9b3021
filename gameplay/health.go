package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/internal/vital"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Health is the component of whatever can be harmed. When it runs out, [Died] is
// sent. The entity stays for one more tick, so that every system can still look at
// it, and is then despawned; but see Linger and [Respawn].
type Health struct {
	// Max is the most that it can have. If it is not given it is Current, or else 1.
	Max float32 `default:"derived"`
	// Current is what is left. If it is not given it is Max.
	Current float32 `default:"derived"`
	// Grace is how long it is invulnerable after each hit.
	Grace float32
	// Invulnerable is the time left in which it takes no damage.
	Invulnerable float32
	// Blinks flashes its render.Sprite while it is invulnerable.
	Blinks bool
	// Linger is how long it stays once dead, as for an animation. A negative time is
	// for ever.
	Linger float32
	// Dead is for reading. The dead are not harmed, healed or steered, and do not
	// fire. Raising Current brings one back.
	Dead bool

	started bool    `default:"filled"`
	full    float32 `net:"-"` // until the first tick, what Current took from Max
	hidden  bool    // the blink has hidden the sprite
	deadFor int32   // ticks
}

// Share returns what is left, from 0 to 1.
func (h *Health) Share() float32 {
	if !h.started {
		h = new(ecs.WithDefaults(*h))
	}
	if !(h.Max > 0) {
		return 0
	}
	return geom.Clamp(h.Current/h.Max, 0, 1)
}

// DeriveDefaults fills in whichever of Max and Current was not given. The world calls it.
func (h *Health) DeriveDefaults() {
	noCurrent := schema.Omitted(&h.Current)
	if schema.Omitted(&h.Max) {
		h.Max = cmp.Or(h.Current, 1)
	}
	// A prefab's copy that a script gives another Max starts full too.
	if noCurrent || h.full > 0 && h.Current == h.full {
		h.Current = h.Max
		h.full = h.Max
	}
}

// isDead also serves for an entity with no health.
func (h *Health) isDead() bool { return h != nil && h.Dead }

// Damage is the event to send to harm an entity.
type Damage struct {
	Target ecs.Entity
	// Source is who is to blame, if anyone. It may be dead.
	Source ecs.Entity
	// Team is the side that it comes from. The empty name means that of Source.
	Team   string
	Amount float32
	// Lethal takes all that is left, whatever the teams and invulnerability.
	Lethal bool
}

// Heal is the event to send to give health back, up to the maximum.
type Heal struct {
	Target ecs.Entity
	Amount float32
}

// Damaged is the event for a [Damage] that had effect. Amount is what it took.
type Damaged struct {
	Entity, Source ecs.Entity
	Amount         float32
}

// Healed is the event for a [Heal] that had effect. Amount is what it gave.
type Healed struct {
	Entity ecs.Entity
	Amount float32
}

// Died is the event for an entity whose health has run out.
type Died struct {
	Entity, Killer ecs.Entity
	// Team and At are those of the entity.
	Team string
	At   geom.Vec2
	// Final says that it will not respawn.
	Final bool
}

// HealthPlugin adds the system [Harm], and that of [Respawn].
func HealthPlugin(a *app.App) error {
	w := a.World()
	ecs.Register[Team](w)
	vital.Provide(w, deathTestOf)
	add[Respawn](a, app.PreTick, "gameplay.respawn", respawn)
	add[Health](a, app.PostTick, Harm, harm)
	online.Share[Health](w, online.Acts|online.Sent)
	online.Share[Team](w, online.Sent)
	online.Share[Respawn](w, online.SentToOwner)
	online.ShareEvent[Damaged](w, online.Witnesses)
	online.ShareEvent[Healed](w, online.Witnesses)
	online.ShareEvent[Died](w, online.Witnesses)
	online.ShareEvent[Respawned](w, online.Witnesses)
	return nil
}

func deathTestOf(s ecs.Scope) vital.Test {
	health := ecs.ReaderOf[Health](s)
	return func(e ecs.Entity) bool { return health.Get(e).isDead() }
}

type healthChunk struct {
	Entities []ecs.Entity
	Health   []Health
	Respawn  []Respawn       `ecs:"read,optional"`
	Sprites  []render.Sprite `ecs:"optional"`
}

// harmSystem is the system [Harm].
type harmSystem struct {
	teamRules
	scope     ecs.Scope
	authority online.Authority
	step      float32
	health    *ecs.Store[Health]
	respawns  *ecs.Reader[Respawn]
	positions *ecs.Reader[motion.Position]
	damaged   *ecs.Sender[Damaged]
	healed    *ecs.Sender[Healed]
	died      *ecs.Sender[Died]
}

func harm(s *app.Setup) func() {
	h := &harmSystem{
		teamRules: teamRulesOf(s),
		scope:     s,
		authority: online.AuthorityOf[Health](s),
		step:      stepOf(s),
		health:    ecs.StoreOf[Health](s),
		respawns:  ecs.ReaderOf[Respawn](s),
		positions: ecs.ReaderOf[motion.Position](s),
		damaged:   ecs.SenderOf[Damaged](s),
		healed:    ecs.SenderOf[Healed](s),
		died:      ecs.SenderOf[Died](s),
	}
	all := ecs.QueryOf[healthChunk](s, ecs.Without[online.Replica]())
	heals := ecs.ReceiverOf[Heal](s)
	damage := ecs.ReceiverOf[Damage](s)
	return func() {
		for c := range all.Chunks() {
			for i := range c.Health {
				h.update(&c, i)
			}
		}
		for _, event := range heals.Read() {
			h.heal(event)
		}
		for _, event := range damage.Read() {
			h.damage(event)
		}
	}
}

// update moves one entity's health on by a tick.
func (h *harmSystem) update(c *healthChunk, i int) {
	const blink = 0.07 // seconds for which the sprite is shown, and then hidden
	health := &c.Health[i]
	fill(health, health.started)
	health.full = 0
	health.Current = min(health.Current, health.Max)
	ticks.Down(&health.Invulnerable, h.step)

	// Write Hidden only when the blink changes, so that the game may set it too.
	hide := health.Blinks && geom.Int32(health.Invulnerable/blink)%2 == 1
	if c.Sprites != nil && hide != health.hidden {
		c.Sprites[i].Hidden = hide
		health.hidden = hide
	}

	switch {
	case health.Current > 0: // alive, or brought back by the game
		health.Dead = false
		health.deadFor = 0
	case !health.Dead: // the game set Current to 0
		h.kill(c.Entities[i], health, ecs.Entity{})
	default:
		health.deadFor = min(health.deadFor+1, 1<<30)
		stays := health.Linger < 0 || c.Respawn != nil && c.Respawn[i].hasSpareLife()
		if !stays && health.deadFor >= ticks.In(health.Linger, h.step) {
			h.scope.Despawn(c.Entities[i])
		}
	}
}

// living returns the health of an entity, or nil if it has none, is dead, or is the
// server's to harm.
func (h *harmSystem) living(e ecs.Entity) *Health {
	health := h.health.Get(e)
	if health == nil || health.Dead || !h.authority.Decides(e) {
		return nil
	}
	fill(health, health.started)
	return health
}

func (h *harmSystem) heal(event Heal) {
	if health := h.living(event.Target); health != nil && event.Amount > 0 && health.Current < health.Max {
		before := health.Current
		health.Current = min(before+event.Amount, health.Max)
		h.healed.Send(Healed{event.Target, health.Current - before})
	}
}

func (h *harmSystem) damage(d Damage) {
	health := h.living(d.Target)
	if health == nil {
		return
	}
	if d.Lethal {
		d.Amount = health.Current
	} else if !(d.Amount > 0) || health.Invulnerable > 0 || h.spares(cmp.Or(d.Team, h.teamOf(d.Source)), d.Target) {
		return
	}
	taken := min(d.Amount, health.Current)
	health.Current -= taken
	health.Invulnerable = health.Grace
	h.damaged.Send(Damaged{d.Target, d.Source, taken})
	if !(health.Current > 0) {
		h.kill(d.Target, health, d.Source)
	}
}

func (h *harmSystem) kill(e ecs.Entity, health *Health, killer ecs.Entity) {
	health.Current = 0
	health.Invulnerable = 0
	health.Dead = true
	event := Died{Entity: e, Killer: killer, Team: h.teamOf(e), Final: true}
	if at := h.positions.Get(e); at != nil {
		event.At = geom.Vec2(*at)
	}
	if r := h.respawns.Get(e); r != nil {
		event.Final = !r.hasSpareLife()
	}
	h.died.Send(event)
}
