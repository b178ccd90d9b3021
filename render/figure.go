package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// figure is a pointer to a component that paints itself under the sprites of its layer: a
// [NineSlice], a [Mesh], a [Rope] or a [Trail].
type figure[T any] interface {
	*T
	where() (layer int16, screen, hidden bool)
	paint(l *draw.List, p *figurePainter, e ecs.Entity)
}

// figurePainter is what figures paint with.
type figurePainter struct {
	*Canvas
	clock  *app.Clock
	points []geom.Vec2
}

type figureNode[T any] struct {
	Entity ecs.Entity
	Figure *T `ecs:"read"`
}

// addFigures adds the components of geometry and light, and their systems.
func addFigures(a *app.App) {
	addFigure[NineSlice](a, "render.slices")
	addFigure[Mesh](a, "render.meshes")
	addFigure[Rope](a, "render.ropes")
	addFigure[Trail](a, "render.trails")
	a.Add(app.PostTick, "render.trace", traceTrails, app.After(motion.Inherit))
	addLook[Mask](a.World())
	addLook[Light](a.World())
	addLook[Ambient](a.World())
	addLook[Occluder](a.World())
	addLook[NormalMap](a.World())
}

// addLook makes a component known to scripts, and to the clients of a match.
func addLook[T any](w *ecs.World) {
	ecs.Register[T](w)
	online.Share[T](w, online.SentWithActors)
}

func addFigure[T any, P figure[T]](a *app.App, system string) {
	addLook[T](a.World())
	a.Add(app.Draw, system, func(s *app.Setup) func() {
		p := &figurePainter{Canvas: CanvasOf(s), clock: ecs.ReadResource[app.Clock](s)}
		nodes := ecs.NodesOf[figureNode[T]](s, ecs.With[motion.Position]())
		buckets := layerBuckets[figureNode[T]]{under: true, paint: func(l *draw.List, figures []figureNode[T]) {
			slices.SortFunc(figures, func(a, b figureNode[T]) int { return cmp.Compare(a.Entity.Index(), b.Entity.Index()) })
			for _, n := range figures {
				p.ShadeAs(l, n.Entity)
				P(n.Figure).paint(l, p, n.Entity)
			}
		}}
		return func() {
			buckets.reset()
			for n := range nodes.All() {
				if layer, screen, hidden := P(n.Figure).where(); !hidden {
					buckets.add(p.Canvas, layer, screen, n)
				}
			}
		}
	})
}

// place is [Canvas.Transform], mirrored with the entity's parents as a sprite is.
func (c *Canvas) place(e ecs.Entity) geom.Transform {
	t := c.Transform(e)
	if !c.scales.Has(e) {
		flip := c.batcher.mirrors.Of(e).Vec(geom.XY(1, 1))
		t.X = t.X.Scale(flip.X)
		t.Y = t.Y.Scale(flip.Y)
	}
	return t
}

// image returns an image that an entity names, while the list is built. It is nil for id zero,
// and for an image that cannot be read, which fails the frame.
func (c *Canvas) image(e ecs.Entity, id asset.ID) *draw.Image {
	if id == 0 {
		return nil
	}
	img, err := c.images.Get(id)
	if err != nil {
		c.fail(e, err)
	}
	return img
}

// fail fails the frame whose list is being built, unless something else has.
func (c *Canvas) fail(e ecs.Entity, err error) {
	if c.err == nil {
		c.err = fmt.Errorf("entity %v: %w", e, err)
	}
}
