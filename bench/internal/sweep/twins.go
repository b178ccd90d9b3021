package sweep

import (
	"math"
	"strconv"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// twin is the Go form of a feature's tick, in the scene that its script has made. It asks for
// its handles, and returns what an ordinary system does for one item.
type twin func(s *app.Setup) func(it *item)

// item is one of a scene's, with its entity if it has one.
type item struct {
	ecs.Entity
	number int // from 1
	cell   [2]int
	at     geom.Vec2
	even   bool // the tick is
}

func (t twin) plugin(count int) app.Plugin {
	const gap = 24
	side := int(math.Ceil(math.Sqrt(float64(count))))
	items := make([]item, count)
	for i := range items {
		items[i] = item{number: i + 1, cell: [2]int{i % side, i / side}, at: geom.XY(float32(i%side), float32(i/side)).Scale(gap)}
	}
	return func(a *app.App) error {
		a.Add(app.Tick, "twin", func(s *app.Setup) func() {
			work := t(s)
			clock := ecs.ReadResource[app.Clock](s)
			placed := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[motion.Position]())
			return func() {
				if items[0].Entity == (ecs.Entity{}) {
					for i, e := range placed.AppendEntities(nil) {
						items[i%count].Entity = e
					}
				}
				for i := range items {
					items[i].even = clock.Tick%2 == 0
					work(&items[i])
				}
			}
		})
		return nil
	}
}

func goTwins() map[string]twin {
	type rigid struct {
		Position motion.Position
		Collider collision.Collider
		Body     physics.RigidBody
	}
	var (
		found    []ecs.Entity
		contacts []collision.Contact
		all      collision.Filter
	)
	slant := geom.XY(90, 41)
	return map[string]twin{
		"add and remove": with(ecs.StoreOf[motion.Velocity], func(velocities *ecs.Store[motion.Velocity], it *item) {
			if it.even {
				velocities.Set(it.Entity, motion.Velocity{})
			} else {
				velocities.Remove(it.Entity)
			}
		}),
		"spawn and despawn": replacing(func(it *item) struct{ Position motion.Position } {
			return struct{ Position motion.Position }{motion.Position(it.at)}
		}),
		"spawn and despawn rigid bodies": replacing(func(it *item) rigid {
			return rigid{Position: motion.Position(it.at), Collider: collision.Collider{Size: geom.XY(8, 8)}}
		}),
		"join and leave a group": with(ecs.LabelsOf, func(labels *ecs.Labels, it *item) {
			if it.even {
				labels.Join(it.Entity, "some")
			} else {
				labels.Leave(it.Entity, "some")
			}
		}),
		"find by tag": with(ecs.LabelsOf, func(labels *ecs.Labels, it *item) { labels.Tagged("t" + strconv.Itoa(it.number)) }),
		"damage": with(ecs.SenderOf[gameplay.Damage], func(hits *ecs.Sender[gameplay.Damage], it *item) {
			hits.Send(gameplay.Damage{Target: it.Entity, Amount: 1})
		}),
		"circle queries": with(collision.SpaceOf, func(space *collision.Space, it *item) { found = space.AppendInCircle(found[:0], it.at, 30, all) }),
		"nearest":        with(collision.SpaceOf, func(space *collision.Space, it *item) { space.Nearest(it.at.Add(geom.XY(9, 9)), 100, all) }),
		"rays": with(collision.SpaceOf, func(space *collision.Space, it *item) {
			space.Raycast(geom.Ray{Origin: it.at.Add(geom.XY(9, 9)), Dir: slant.Unit()}, slant.Len(), all)
		}),
		"contacts of each": with(ecs.ReadResource[collision.Contacts], func(c *collision.Contacts, it *item) { contacts = c.AppendOf(contacts[:0], it.Entity) }),
		"impulses":         with(physics.BodiesOf, func(bodies *physics.Bodies, it *item) { bodies.Impulse(it.Entity, geom.XY(0, 0.01)) }),
		"set tiles": func(s *app.Setup) func(*item) {
			levels := tilemap.LevelsOf(s)
			labels := ecs.LabelsOf(s)
			return func(it *item) {
				level, _ := levels.Get(labels.Tagged("map"))
				tile := tiled.GID(0)
				if it.even == (it.number%2 == 0) {
					tile = 1
				}
				if err := level.SetTile("tiles", it.cell[0], it.cell[1], tile); err != nil {
					s.Fail(err)
				}
			}
		},
	}
}

// with is a twin that needs one handle.
func with[H any](handle func(ecs.Scope) H, work func(H, *item)) twin {
	return func(s *app.Setup) func(*item) {
		h := handle(s)
		return func(it *item) { work(h, it) }
	}
}

// replacing is a twin that despawns each entity, and spawns a bundle in its place.
func replacing[B any](bundle func(*item) B) twin {
	return func(s *app.Setup) func(*item) {
		bundles := ecs.BundleOf[B](s)
		return func(it *item) {
			s.Despawn(it.Entity)
			it.Entity = bundles.Spawn(bundle(it))
		}
	}
}
