package sweep

import (
	"maps"
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// twin is the Go form of what a feature's script does in each frame, in the scene that the
// script has made. Like any system, it asks for its handles and returns its work.
type twin struct {
	phase app.Phase
	setUp func(s *app.Setup, items []item) func()
}

// item is one of a scene's, with its entity if it has one.
type item struct {
	ecs.Entity
	number int // from 1
	cell   [2]int
	at     geom.Vec2
}

// goTwins returns the twins by the names of their features.
func goTwins() map[string]twin {
	twins := entityTwins()
	maps.Copy(twins, spaceTwins())
	maps.Copy(twins, frameTwins())
	return twins
}

func (t twin) plugin(count int) app.Plugin {
	const gap = 24
	side := int(math.Ceil(math.Sqrt(float64(count))))
	items := make([]item, count)
	for i := range items {
		items[i] = item{number: i + 1, cell: [2]int{i % side, i / side}, at: geom.XY(float32(i%side), float32(i/side)).Scale(gap)}
	}
	return func(a *app.App) error {
		a.Add(app.PreTick, "find items", func(s *app.Setup) func() {
			placed := ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[motion.Position]())
			return func() {
				if items[0].Entity == (ecs.Entity{}) {
					for i, e := range placed.AppendEntities(nil) {
						items[i%count].Entity = e
					}
				}
			}
		})
		a.Add(t.phase, "twin", func(s *app.Setup) func() { return t.setUp(s, items) })
		return nil
	}
}

// each is a twin whose ticks do some work for every item.
func each(setUp func(s *app.Setup, items []item) func(it *item, tick int)) twin {
	return twin{app.Tick, func(s *app.Setup, items []item) func() {
		work := setUp(s, items)
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			for i := range items {
				work(&items[i], int(clock.Tick))
			}
		}
	}}
}

// with is [each] for work that needs one handle.
func with[H any](handle func(ecs.Scope) H, work func(h H, it *item, tick int)) twin {
	return each(func(s *app.Setup, _ []item) func(*item, int) {
		h := handle(s)
		return func(it *item, tick int) { work(h, it, tick) }
	})
}

// other returns an item that is far from the given one in memory.
func other(items []item, it *item) *item { return &items[it.number*7919%len(items)] }
