package gameplay

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Weapon is the component that fires a [Projectile] from an entity's motion.Position.
// Shots belong to the entity, or to its nearest ancestor with a [Team] or [Health];
// so a second weapon goes on a child, with a motion.Position and a motion.Local.
//
// It aims at its Target, or the one that it Seeks; or else along its Direction, or the
// entity's [Facing], motion.Rotation or motion.Velocity. Lacking all of those it aims
// as its owner would, or to the right.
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
	// Interval is the time between shots. Zero means a quarter of a second.
	Interval float32
	// Wait is the time until it can fire again.
	Wait float32

	Target ecs.Entity
	// Seeks is a team, at whose nearest living member it aims. It looks at them all
	// for each shot, so where many weapons fire at a crowd, set Target from a behavior.Sight.
	Seeks string
	// Range is the furthest that it fires at a target. Zero is no limit. With a
	// Target or Seeks, it holds its fire while there is none in range.
	Range     float32
	Direction geom.Vec2

	// Speed is that of a shot, in units a second. Zero means 400.
	Speed float32
	// Inherit is the share of its owner's velocity that is added to a shot's.
	Inherit float32
	// Muzzle is how far along the aim a shot starts.
	Muzzle float32
	// Count is the shots fired at once, up to 1,000, and Spread the angle between
	// neighbours. Jitter is the most that chance turns each, either way.
	Count          int
	Spread, Jitter float32
	// Damage and Life, unless zero, replace those of the prefab. Without either a
	// shot takes 1, and lasts 3 seconds.
	Damage, Life float32
}

// Fired is the event for each shot of a [Weapon], which is on Entity.
type Fired struct {
	Entity, Shot  ecs.Entity
	At, Direction geom.Vec2
}

// WeaponPlugin adds the system [Fire], and the plugins that shots need:
// [ProjectilePlugin], [LifetimePlugin] and [BoundsPlugin].
func WeaponPlugin(a *app.App) error {
	add[Weapon](a, app.Physics, Fire, fire, app.Before(armSystem))
	return a.Use(input.Plugin, ProjectilePlugin, LifetimePlugin, BoundsPlugin)
}

type armed struct {
	Entity   ecs.Entity
	Weapon   *Weapon
	Position *motion.Position `ecs:"read"`
}

// bearing is what may say which way an entity looks.
type bearing struct {
	Facing   *Facing          `ecs:"read,optional"`
	Rotation *motion.Rotation `ecs:"read,optional"`
	Velocity *motion.Velocity `ecs:"read,optional"`
}

func (b bearing) way() (way geom.Vec2, ok bool) {
	switch {
	case b.Facing != nil:
		return b.Facing.Direction, true
	case b.Rotation != nil:
		return geom.Heading(b.Rotation.Angle), true
	case b.Velocity != nil:
		return geom.Vec2(*b.Velocity), true
	}
	return way, false
}

type members struct {
	Teams     []Team            `ecs:"read"`
	Positions []motion.Position `ecs:"read"`
	Health    []Health          `ecs:"read,optional"`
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

// gunner is the system [Fire]. It has the whole world, so that it can look at each
// copy of a prefab, and shots fly on the tick that they are fired.
type gunner struct {
	sides
	step    float32
	actions *actions
	chance  *geom.Rand
	fired   *ecs.Sender[Fired]
	volleys []volley

	tree       *ecs.Tree
	members    *ecs.Query[members]
	bearings   *ecs.Nodes[bearing]
	health     *ecs.Reader[Health]
	positions  *ecs.Reader[motion.Position]
	velocities *ecs.Reader[motion.Velocity]

	prefabs *ecs.Prefabs
	plain   *ecs.Bundle[plainShot]
	shots   *ecs.Bundle[shot]
	parts   *ecs.Nodes[shotNode]
}

func fire(s *app.Setup) func() {
	w, all := s.World(), ecs.NodesOf[armed](s)
	g := &gunner{
		sides: sidesOf(s), step: stepOf(s), actions: actionsOf(s), chance: ecs.RandOf(s), fired: ecs.SenderOf[Fired](s),
		tree: ecs.TreeOf(s), members: ecs.QueryOf[members](s), bearings: ecs.NodesOf[bearing](s), health: ecs.ReaderOf[Health](s),
		positions: ecs.ReaderOf[motion.Position](s), velocities: ecs.ReaderOf[motion.Velocity](s),
		prefabs: ecs.PrefabsOf(w), plain: ecs.BundleOf[plainShot](w), shots: ecs.BundleOf[shot](w), parts: ecs.NodesOf[shotNode](w),
	}
	return func() {
		g.volleys = g.volleys[:0]
		for n := range all.All() {
			g.consider(n)
		}
		for i := range g.volleys {
			s.Fail(g.shoot(&g.volleys[i]))
		}
	}
}

func (g *gunner) consider(n armed) {
	w := n.Weapon
	wanted := w.Auto || w.Trigger
	if w.Action != "" {
		down, _ := g.actions.button(w.Player, w.Action)
		wanted = wanted || down
	}
	w.Trigger = false
	if ticks.Down(&w.Wait, g.step); !wanted || w.Wait > 0 {
		return
	}
	owner := g.ownerOf(n.Entity)
	if aim, ok := g.aim(n, owner); ok && !g.health.Get(owner).isDead() {
		w.Wait = cmp.Or(w.Interval, 0.25)
		g.volleys = append(g.volleys, volley{*w, n.Entity, owner, geom.Vec2(*n.Position), cmp.Or(aim.Unit(), geom.Vec2{X: 1})})
	}
}

func (g *gunner) ownerOf(weapon ecs.Entity) ecs.Entity {
	for e := weapon; e != (ecs.Entity{}); e = g.tree.Parent(e) {
		if g.teams.Has(e) || g.health.Has(e) {
			return e
		}
	}
	return weapon
}

// aim returns the way to fire, and false if there is no target in range.
func (g *gunner) aim(n armed, owner ecs.Entity) (way geom.Vec2, ok bool) {
	w, from := n.Weapon, geom.Vec2(*n.Position)
	reach := cmp.Or(w.Range, math.MaxFloat32)
	if at := g.positions.Get(w.Target); at != nil && !g.health.Get(w.Target).isDead() {
		way = geom.Vec2(*at).Sub(from)
		return way, way.Len() <= reach
	}
	switch {
	case w.Seeks != "":
		return g.seek(w.Seeks, n.Position, reach)
	case w.Target != ecs.Entity{}:
		return way, false
	case w.Direction != geom.Vec2{}:
		return w.Direction, true
	}
	own, _ := g.bearings.Get(n.Entity)
	if way, ok = own.way(); !ok {
		owners, _ := g.bearings.Get(owner)
		way, _ = owners.way()
	}
	return way, true
}

// seek returns the way to a team's nearest member, other than the one whose
// position is from.
func (g *gunner) seek(team string, from *motion.Position, reach float32) (nearest geom.Vec2, ok bool) {
	least := reach * reach
	for c := range g.members.Chunks() {
		for i := range c.Positions {
			way := geom.Vec2(c.Positions[i]).Sub(geom.Vec2(*from))
			if d := way.Dot(way); d <= least && c.Teams[i].Name == team && &c.Positions[i] != from && (c.Health == nil || !c.Health[i].Dead) {
				nearest, least, ok = way, d, true
			}
		}
	}
	return nearest, ok
}

func (g *gunner) shoot(v *volley) error {
	count := min(max(v.Count, 1), 1000)
	for i := range count {
		turn := float32(v.Spread * (float32(2*i-count+1) / 2))
		if v.Jitter > 0 {
			turn += g.chance.Range(-v.Jitter, v.Jitter)
		}
		e, err := g.spawn(v.Prefab)
		if err != nil {
			return fmt.Errorf("the weapon of entity %v: %w", v.entity, err)
		}
		g.launch(e, v, v.aim.Rotate(turn))
	}
	return nil
}

func (g *gunner) spawn(prefab string) (ecs.Entity, error) {
	if prefab != "" {
		return g.prefabs.Spawn(prefab)
	}
	return g.plain.Spawn(plainShot{render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 4, Y: 4}}, Tint: 0xffe066ff, Layer: BarLayer - 1}}), nil
}

func (g *gunner) launch(e ecs.Entity, v *volley, direction geom.Vec2) {
	at, velocity := v.at.Add(direction.Scale(v.Muzzle)), direction.Scale(cmp.Or(v.Speed, 400))
	if own := g.velocities.Get(v.owner); own != nil {
		velocity = velocity.Add(geom.Vec2(*own).Scale(v.Inherit))
	}
	s := shot{Position: motion.Position(at), Velocity: motion.Velocity(velocity), Lifetime: Lifetime{3}, Bounded: Bounded{Margin: 32}}
	has, _ := g.parts.Get(e)
	keep(&s.Projectile, has.Projectile)
	keep(&s.Lifetime, has.Lifetime)
	keep(&s.Bounded, has.Bounded)
	if has.Rotation != nil {
		has.Rotation.Angle = direction.Angle()
	}
	p := &s.Projectile
	p.Owner, p.Team, p.Damage = v.owner, cmp.Or(g.teamOf(v.owner), p.Team), cmp.Or(v.Damage, p.Damage)
	s.Lifetime.Seconds = cmp.Or(v.Life, s.Lifetime.Seconds)
	g.shots.Insert(e, s)
	g.fired.Send(Fired{v.entity, e, at, direction})
}

// keep copies a component, if there is one.
func keep[T any](dst, src *T) {
	if src != nil {
		*dst = *src
	}
}
