package netplay

import (
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
)

const galleryShots = 40

// aim is the command to shoot at a point, and quarry marks what is shot at.
type (
	aim    struct{ At geom.Vec2 }
	quarry struct{}
)

// gallery is a rig in which a quarry runs to and fro, far to the left of the walls.
type gallery struct {
	*rig
	quarry ecs.Entity
	client *node
}

// shot is one way to shoot. It reports whether it has hit at once.
type shot func(w *ecs.World, shooter walker, at geom.Vec2) bool

func rayShot(viewer collision.Viewer) shot {
	return func(w *ecs.World, shooter walker, at geom.Vec2) bool {
		from := geom.Vec2(*shooter.Position)
		ray := geom.Ray{Origin: from, Dir: at.Sub(from).Unit()}
		_, ok := collision.SpaceOf(w).Raycast(ray, 1000, collision.Filter{Skip: shooter.Entity, Viewer: viewer})
		return ok
	}
}

func clickShot(w *ecs.World, shooter walker, at geom.Vec2) bool {
	return len(collision.SpaceOf(w).AppendAt(nil, at, collision.Filter{Viewer: collision.SeenBy(shooter.Owner.Player)})) > 0
}

func weaponShot(w *ecs.World, shooter walker, at geom.Vec2) bool {
	way := at.Sub(geom.Vec2(*shooter.Position))
	ecs.StoreOf[gameplay.Weapon](w).Set(shooter.Entity, gameplay.Weapon{Trigger: true, Direction: way, Speed: 60 * 1000, Life: 0.1})
	return false
}

func galleryRules(shoot shot) app.Plugin {
	return func(a *app.App) error {
		a.Add(app.Tick, "gallery", func(s *app.Setup) func() {
			w := s.World()
			aims, impacts, points := input.CommandsOf[aim](s), ecs.ReceiverOf[gameplay.Impact](s), ecs.ResourceOf[score](s)
			quarries := ecs.NodesOf[struct {
				Position *motion.Position
				Velocity *motion.Velocity
			}](s, ecs.With[quarry]())
			return func() {
				for q := range quarries.All() {
					if q.Position.Y*q.Velocity.Y > 300*300 {
						q.Velocity.Y *= -1
					}
				}
				points.Points += len(impacts.Read())
				for player, a := range aims.All() {
					if shoot(w, (&node{w: w}).heroOf(player), a.At) {
						points.Points++
					}
				}
			}
		}, OnServer())
		return a.Use(gameplay.WeaponPlugin, physics.Plugin, Command[aim]())
	}
}

func newGallery(t *testing.T, options Options, link Link, shoot shot) *gallery {
	g := &gallery{rig: newRig(t, options, galleryRules(shoot))}
	g.quarry = g.spawn(-300, 0)
	w := g.server.w
	ecs.StoreOf[quarry](w).Set(g.quarry, quarry{})
	ecs.StoreOf[collision.Collider](w).Set(g.quarry, collision.Circle(8))
	ecs.StoreOf[motion.Velocity](w).Set(g.quarry, motion.Velocity{Y: 300})
	g.client, _ = g.joinByDatagrams(link)
	return g
}

// hits has the client shoot at a point of the quarry as it sees that, and returns the score.
func (g *gallery) hits(offset geom.Vec2) int {
	g.run(120)
	for range galleryShots {
		c := g.client
		seen := c.copyOf(g.quarry)
		at := offset
		if rotation := get[motion.Rotation](c, seen); rotation != nil {
			at = at.Rotate(rotation.Angle)
		}
		must(g.t, input.SenderOf[aim](c.w).Send(aim{at.Add(geom.Vec2(*get[motion.Position](c, seen)))}))
		g.run(23)
	}
	g.run(60)
	return ecs.ReadResource[score](g.server.w).Points
}

func TestShotsAreJudgedByWhatThePlayerSaw(t *testing.T) {
	slow := Link{Lag: 150 * time.Millisecond}
	for name, c := range map[string]struct {
		options Options
		link    Link
		shoot   shot
		hit     bool
	}{
		"a ray that skips its avatar": {Options{}, slow, rayShot(0), true},
		"a ray over a bad link":       {Options{}, badLink(0.05, 1), rayShot(0), true},
		"a point":                     {Options{}, slow, clickShot, true},
		"a weapon":                    {Options{}, slow, weaponShot, true},
		"a ray in the present":        {Options{}, slow, rayShot(collision.Present), false},
		"with no compensation":        {Options{MaxLag: -1}, slow, rayShot(0), false},
		"beyond the bound":            {Options{}, Link{Lag: 600 * time.Millisecond}, rayShot(0), false},
		"within a wider bound":        {Options{MaxLag: time.Second}, Link{Lag: 600 * time.Millisecond}, rayShot(0), true},
	} {
		hits := newGallery(t, c.options, c.link, c.shoot).hits(geom.Vec2{})
		t.Logf("%s: %d of %d", name, hits, galleryShots)
		if c.hit && hits < galleryShots*95/100 || !c.hit && hits > galleryShots/5 {
			t.Errorf("%s is wrong", name)
		}
	}
}

func TestARigidBodyIsHitAsItWasTurned(t *testing.T) {
	for offset, want := range map[geom.Vec2]int{{X: 35}: galleryShots, {Y: 15}: 0} {
		g := newGallery(t, Options{}, Link{Lag: 150 * time.Millisecond}, clickShot)
		w := g.server.w
		ecs.StoreOf[collision.Collider](w).Set(g.quarry, collision.Box(90, 14))
		ecs.StoreOf[motion.Velocity](w).Set(g.quarry, motion.Velocity{Y: 100})
		ecs.StoreOf[motion.Rotation](w).Set(g.quarry, motion.Rotation{})
		ecs.StoreOf[physics.RigidBody](w).Set(g.quarry, physics.RigidBody{Kinematic: true, Spin: 4})
		if hits := g.hits(offset); hits != want {
			t.Errorf("%d hits at %v of a plank that spins", hits, offset)
		}
	}
}

func TestAPlayersOwnAvatarAndWhatHasJumpedAreNotInThePast(t *testing.T) {
	g := newGallery(t, Options{}, Link{Lag: 150 * time.Millisecond}, clickShot)
	g.client.hold(input.KeyUp)
	g.run(120)
	*get[motion.Position](g.server, g.quarry) = motion.Position{X: -900}
	ecs.SenderOf[motion.Teleported](g.server.w).Send(motion.Teleported{Entity: g.quarry})
	g.run(1)
	hero := g.server.heroOf(0)
	for _, at := range []motion.Position{*hero.Position, *get[motion.Position](g.server, g.quarry)} {
		if !clickShot(g.server.w, hero, geom.Vec2(at)) {
			t.Errorf("nothing is at %v", at)
		}
	}
}

func TestLagIsPartOfTheInputAndOfTheState(t *testing.T) {
	g := newGallery(t, Options{}, badLink(0.05, 2), weaponShot)
	g.run(100)
	var start ecs.Snapshot
	g.server.w.Snapshot(&start)
	var inputs []input.Tick
	event.Subscribe(g.server.Bus(), func(app.Ticked) {
		inputs = append(inputs, input.Tick{})
		inputs[len(inputs)-1].CopyFrom(&ecs.ReadResource[input.State](g.server.w).Now)
	})
	hits := g.hits(geom.Vec2{})
	want, played := g.server.w.Hash(), inputs

	must(t, input.Resimulate(g.server.App, app.Resimulation{Ticks: len(played), From: &start}, func(_ uint64, in *input.Tick) {
		in.CopyFrom(&played[0])
		played = played[1:]
	}))
	if g.server.w.Hash() != want || hits < galleryShots*95/100 {
		t.Errorf("%d hits in play, and %d from its input", hits, ecs.ReadResource[score](g.server.w).Points)
	}

	g.client.quit()
	g.run(30)
	if g.server.match().compensator.history.Lagging() != 0 {
		t.Error("the history is kept for nobody")
	}
}
