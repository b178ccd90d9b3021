package sweep

import (
	"image"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func spaceTwins() map[string]twin {
	var (
		found    []ecs.Entity
		contacts []collision.Contact
		all      collision.Filter
	)
	slant := geom.XY(90, 41)
	rayFrom := func(it *item) geom.Ray { return geom.Ray{Origin: it.at.Add(geom.XY(9, 9)), Dir: slant.Unit()} }
	asking := func(ask func(*collision.Space, *item)) twin {
		return with(collision.SpaceOf, func(space *collision.Space, it *item, _ int) { ask(space, it) })
	}
	return map[string]twin{
		"circle queries": asking(func(space *collision.Space, it *item) { found = space.AppendInCircle(found[:0], it.at, 30, all) }),
		"nearest":        asking(func(space *collision.Space, it *item) { space.Nearest(rayFrom(it).Origin, 100, all) }),
		"rays":           asking(func(space *collision.Space, it *item) { space.Raycast(rayFrom(it), slant.Len(), all) }),
		"shape casts":    asking(func(space *collision.Space, it *item) { space.Cast(collision.Circle(2), rayFrom(it), slant.Len(), all) }),
		"contacts of each": with(ecs.ReadResource[collision.Contacts], func(c *collision.Contacts, it *item, _ int) {
			contacts = c.AppendOf(contacts[:0], it.Entity)
		}),
		"impulses": with(physics.BodiesOf, func(bodies *physics.Bodies, it *item, _ int) { bodies.Impulse(it.Entity, geom.XY(0, 0.01)) }),
		"set tiles": editing(func(level tilemap.Level, it *item, tick int) error {
			return level.SetTile("tiles", it.cell[0], it.cell[1], tiled.GID((it.number-1+tick)%2))
		}),
		"paint terrain": editing(func(level tilemap.Level, it *item, tick int) error {
			terrain := "rock"
			if (it.number-1+tick)%3 == 0 {
				terrain = ""
			}
			return level.Paint("tiles", terrain, image.Pt(it.cell[0], it.cell[1]))
		}),
		"short routes": {app.Tick, findRoutes},
	}
}

// editing is a twin that changes each cell of the map.
func editing(edit func(level tilemap.Level, it *item, tick int) error) twin {
	return each(func(s *app.Setup, _ []item) func(*item, int) {
		levels := tilemap.LevelsOf(s)
		labels := ecs.LabelsOf(s)
		return func(it *item, tick int) {
			level, _ := levels.Get(labels.Tagged("map"))
			if err := edit(level, it, tick); err != nil {
				s.Fail(err)
			}
		}
	})
}

func findRoutes(s *app.Setup, items []item) func() {
	grids := ecs.ReaderOf[nav.Grid](s)
	labels := ecs.LabelsOf(s)
	var finder nav.Finder
	var route []geom.Vec2
	return func() {
		grid := grids.Get(labels.Tagged("map")) // which is there from the second tick on
		for i := 0; i < len(items) && grid != nil; i += 10 {
			from := items[i].at
			to := geom.XY(max(from.X-92, 92-from.X), max(from.Y-92, 92-from.Y))
			route, _ = finder.AppendRoute(route[:0], grid, from.Add(geom.XY(4, 4)), to, 0)
		}
	}
}
