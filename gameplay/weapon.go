package gameplay

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Weapon is the component that fires a [Projectile] from an entity's motion.Position.
// Shots belong to the entity, or to its nearest ancestor with a [Team] or [Health];
// so a second weapon goes on a child, with a motion.Position and a motion.Local.
//
// It aims at its Target, or the one that it Seeks; or else along its Direction, or the
// entity's [Facing], motion.Rotation or motion.Velocity. Lacking all of those it aims
// as its owner would, or to the right. A rotation and "the right" are mirrored with it.
type Weapon struct {
	// Prefab is what it fires. The empty name is a small yellow square. A shot is
	// given the Position, Velocity, Projectile, [Lifetime] and [Bounded] that it lacks.
	Prefab string

	// Action fires it while a Player holds that down.
	Action string
	Player int
	// Auto fires it whenever it can.
	Auto bool
	// Trigger fires it on this tick, if it can. The plugin clears it.
	Trigger bool
	// Interval is the time between shots. While it keeps firing their mean rate is exact,
	// even if that takes several in a tick, up to 100. With zero it fires on every tick.
	Interval float32 `default:"0.25"`
	// Wait is the time until it can fire again.
	Wait float32

	Target ecs.Entity
	// Seeks is a team, at whose nearest living member it aims.
	Seeks string
	// Range is the furthest that it fires at a target. With a Target or Seeks,
	// it holds its fire while there is none in range.
	Range     float32 `default:"inf"`
	Direction geom.Vec2

	// Speed is that of a shot, in units a second.
	Speed float32 `default:"400"`
	// Inherit is the share of its owner's velocity that is added to a shot's.
	Inherit float32
	// Muzzle is how far along the aim a shot starts.
	Muzzle float32
	// Count is the shots fired at once, up to 1,000, and Spread the angle between
	// neighbours. Jitter is the most that chance turns each, either way.
	Count          int `default:"1"`
	Spread, Jitter float32
	// Damage and Life, once given, replace those of the prefab. Without either a
	// shot takes 1, and lasts 3 seconds.
	Damage, Life float32 `default:"derived"`

	filled                   bool `default:"filled"`
	prefabDamage, prefabLife bool // none has been given
	remainder                ticks.Remainder
}

// DeriveDefaults notes whether Damage and Life were given. The world calls it.
func (w *Weapon) DeriveDefaults() {
	if schema.Omitted(&w.Damage) {
		w.prefabDamage = true
	}
	if schema.Omitted(&w.Life) {
		w.prefabLife = true
	}
}

// Fired is the event for each shot of a [Weapon], which is on Entity.
type Fired struct {
	Entity, Shot  ecs.Entity
	At, Direction geom.Vec2
}

// WeaponPlugin adds the system [Fire], and the plugins that shots need:
// [ProjectilePlugin], [LifetimePlugin] and [BoundsPlugin].
func WeaponPlugin(a *app.App) error {
	add[Weapon](a, app.Physics, Fire, fire, app.After(motion.Place), app.Before(armSystem))
	online.Share[Weapon](a.World(), online.Acts|online.SentToOwner)
	online.ShareEvent[Fired](a.World(), online.Witnesses)
	return a.Use(input.Plugin, ProjectilePlugin, LifetimePlugin, BoundsPlugin)
}

type weaponNode struct {
	Entity   ecs.Entity
	Weapon   *Weapon
	Position *motion.Position `ecs:"read"`
}

// headingNode is what may say which way an entity looks.
type headingNode struct {
	Facing   *Facing          `ecs:"read,optional"`
	Rotation *motion.Rotation `ecs:"read,optional"`
	Velocity *motion.Velocity `ecs:"read,optional"`
}

func (b headingNode) direction(mirror motion.Mirror) (way geom.Vec2, ok bool) {
	switch {
	case b.Facing != nil:
		return b.Facing.Direction, true
	case b.Rotation != nil:
		return mirror.Vec(geom.Vec2{X: 1}).Rotate(b.Rotation.Angle), true
	case b.Velocity != nil:
		return geom.Vec2(*b.Velocity), true
	}
	return way, false
}

// shot is what every shot has.
type shot struct {
	Position   motion.Position
	Velocity   motion.Velocity
	Projectile Projectile
	Lifetime   Lifetime
	Bounded    Bounded
}

type shotNode struct {
	Projectile *Projectile      `ecs:"optional"`
	Lifetime   *Lifetime        `ecs:"optional"`
	Bounded    *Bounded         `ecs:"optional"`
	Rotation   *motion.Rotation `ecs:"optional"`
}

type plainShot struct{ Sprite render.Sprite }

// volley is a weapon that goes off on this tick.
type volley struct {
	Weapon
	entity, owner ecs.Entity
	at, aim       geom.Vec2
}

// fireSystem is the system [Fire]. It has the whole world, so that it can look at each
// copy of a prefab, and shots fly on the tick that they are fired.
type fireSystem struct {
	teamRules
	step    float32
	actions *actions
	rand    *geom.Rand
	fired   *ecs.Sender[Fired]
	volleys []volley

	tree       *ecs.Tree
	seeker     seeker
	headings   *ecs.Nodes[headingNode]
	mirrors    motion.Mirrors
	health     *ecs.Reader[Health]
	positions  *ecs.Reader[motion.Position]
	velocities *ecs.Reader[motion.Velocity]

	private   *ecs.Store[online.Private]
	prefabs   *ecs.Prefabs
	plain     *ecs.Bundle[plainShot]
	shots     *ecs.Bundle[shot]
	shotNodes *ecs.Nodes[shotNode]

	plainProjectile Projectile
}

func fire(s *app.Setup) func() {
	w := s.World()
	all := ecs.NodesOf[weaponNode](s)
	authority := online.AuthorityOf[Weapon](s)
	f := &fireSystem{
		teamRules:  teamRulesOf(s),
		step:       stepOf(s),
		actions:    actionsOf(s),
		rand:       ecs.RandOf(s),
		fired:      ecs.SenderOf[Fired](s),
		tree:       ecs.TreeOf(s),
		seeker:     seekerOf(s),
		headings:   ecs.NodesOf[headingNode](s),
		mirrors:    motion.MirrorsOf(s),
		health:     ecs.ReaderOf[Health](s),
		positions:  ecs.ReaderOf[motion.Position](s),
		velocities: ecs.ReaderOf[motion.Velocity](s),
		private:    ecs.StoreOf[online.Private](w),
		prefabs:    ecs.PrefabsOf(w),
		plain:      ecs.BundleOf[plainShot](w),
		shots:      ecs.BundleOf[shot](w),
		shotNodes:  ecs.NodesOf[shotNode](w),

		plainProjectile: ecs.WithDefaults(Projectile{}),
	}
	return func() {
		f.seeker.beginTick()

		// Shots are spawned after the loop, in which the spawns would be deferred.
		f.volleys = f.volleys[:0]
		for n := range all.All() {
			if authority.Decides(n.Entity) {
				f.consider(n)
			}
		}
		for i := range f.volleys {
			s.Fail(f.shoot(&f.volleys[i]))
		}
	}
}

// consider adds a volley, if the weapon fires on this tick.
func (f *fireSystem) consider(n weaponNode) {
	w := n.Weapon
	fill(w, w.filled)
	w.prefabDamage = w.prefabDamage && w.Damage == 0
	w.prefabLife = w.prefabLife && w.Life == 0

	held := w.Auto
	if w.Action != "" {
		down, _ := f.actions.button(w.Player, w.Action)
		held = held || down
	}
	wanted := held || w.Trigger
	w.Trigger = false
	if w.Wait == 0 { // it has been idle
		w.remainder = 0
	}
	ticks.Down(&w.Wait, f.step)
	if !wanted || w.Wait > 0 {
		return
	}
	owner := f.ownerOf(n.Entity)
	if aim, ok := f.aim(n, owner); ok && !f.health.Get(owner).isDead() {
		times, wait := w.remainder.Repeat(w.Interval, f.step)
		w.Wait = float32(wait) * f.step
		if !held {
			times = 1
		}
		direction := cmp.Or(aim.Unit(), f.mirrors.Of(n.Entity).Vec(geom.Vec2{X: 1}))
		for range times {
			f.volleys = append(f.volleys, volley{*w, n.Entity, owner, geom.Vec2(*n.Position), direction})
		}
	}
}

func (f *fireSystem) ownerOf(weapon ecs.Entity) ecs.Entity {
	for e := weapon; e != (ecs.Entity{}); e = f.tree.Parent(e) {
		if f.teams.Has(e) || f.health.Has(e) {
			return e
		}
	}
	return weapon
}

// aim returns the way to fire, and false if there is no target in range.
func (f *fireSystem) aim(n weaponNode, owner ecs.Entity) (way geom.Vec2, ok bool) {
	w := n.Weapon
	from := geom.Vec2(*n.Position)
	reach := w.Range
	if at := f.positions.Get(w.Target); at != nil && !f.health.Get(w.Target).isDead() {
		way = geom.Vec2(*at).Sub(from)
		return way, way.Len() <= reach
	}
	switch {
	case w.Seeks != "":
		return f.seeker.seek(w.Seeks, n.Entity, from, reach)
	case w.Target != ecs.Entity{}: // it has died, or gone
		return way, false
	case w.Direction != geom.Vec2{}:
		return w.Direction, true
	}
	own, _ := f.headings.Get(n.Entity)
	way, ok = own.direction(f.mirrors.Of(n.Entity))
	if !ok {
		owners, _ := f.headings.Get(owner)
		way, _ = owners.direction(f.mirrors.Of(owner))
	}
	return way, true
}

func (f *fireSystem) shoot(v *volley) error {
	count := min(v.Count, 1000)
	for i := range count {
		turn := float32(v.Spread * (float32(2*i-count+1) / 2)) // the fan is centred on the aim
		if v.Jitter > 0 {
			turn += f.rand.Range(-v.Jitter, v.Jitter)
		}
		e, err := f.spawn(v.Prefab)
		if err != nil {
			return fmt.Errorf("the weapon of entity %v: %w", v.entity, err)
		}
		f.launch(e, v, v.aim.Rotate(turn))
	}
	return nil
}

func (f *fireSystem) spawn(prefab string) (ecs.Entity, error) {
	if prefab != "" {
		return f.prefabs.Spawn(prefab)
	}
	square := render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 4, Y: 4}}, Tint: 0xffe066ff, Layer: BarLayer - 1}
	return f.plain.Spawn(plainShot{square}), nil
}

// launch makes a newly spawned entity a shot.
func (f *fireSystem) launch(e ecs.Entity, v *volley, direction geom.Vec2) {
	at := v.at.Add(direction.Scale(v.Muzzle))
	velocity := direction.Scale(v.Speed)
	if own := f.velocities.Get(v.owner); own != nil {
		velocity = velocity.Add(geom.Vec2(*own).Scale(v.Inherit))
	}

	// The prefab's components replace the defaults, and the weapon's settings replace both.
	s := shot{Position: motion.Position(at), Velocity: motion.Velocity(velocity), Lifetime: Lifetime{3}, Bounded: Bounded{Margin: 32}}
	s.Projectile = f.plainProjectile
	has, _ := f.shotNodes.Get(e)
	copyIfPresent(&s.Projectile, has.Projectile)
	copyIfPresent(&s.Lifetime, has.Lifetime)
	copyIfPresent(&s.Bounded, has.Bounded)
	if has.Rotation != nil {
		has.Rotation.Angle = direction.Angle()
	}
	p := &s.Projectile
	p.Owner = v.owner
	p.Team = cmp.Or(f.teamOf(v.owner), p.Team)
	if v.Target != (ecs.Entity{}) || v.Seeks != "" { // the server has aimed it, and not the player
		p.Viewer = collision.Present
	}
	if !v.prefabDamage {
		p.Damage = v.Damage
	}
	if !v.prefabLife {
		s.Lifetime.Seconds = v.Life
	}
	f.shots.Insert(e, s)
	if f.private.Has(v.entity) {
		f.private.Set(e, online.Private{})
	}
	f.fired.Send(Fired{v.entity, e, at, direction})
}
