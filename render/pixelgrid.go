package render

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// On a Pixelated display each thing is rounded to pixels by itself. Under a view that
// moved by fractions of a pixel, they would each step at another moment, and wobble
// against each other. So such a view moves by whole pixels. What it follows is drawn on
// the same grid, or that would wobble in the middle of the screen instead.

// originOnGrid returns the whole pixel at which v would show the world's origin, if it
// were centred near a point.
func (v *View) originOnGrid(center geom.Vec2) geom.Vec2 {
	origin := v.Viewport.Center().Sub(center.Scale(v.Zoom))
	return geom.Vec2{X: geom.Floor(origin.X + 0.5), Y: geom.Floor(origin.Y + 0.5)}
}

// onGrid returns the nearest point on which v can be centred by whole pixels.
func (v *View) onGrid(center geom.Vec2) geom.Vec2 {
	return v.Viewport.Center().Sub(v.originOnGrid(center)).Scale(1 / v.Zoom)
}

// snapToGrid moves v, which must not be turned, by up to half a pixel.
func (v *View) snapToGrid() {
	v.Transform.Origin = v.originOnGrid(v.Center)
	v.Center = v.onGrid(v.Center)
	v.Bounds = v.Transform.Inverse().Rect(v.Viewport)
}

// gridSnapper puts views, and the families that they follow, on the grid.
type gridSnapper struct {
	cameras *ecs.Reader[Camera]
	locals  *ecs.Reader[motion.Local]
	tree    *ecs.Tree
	family  []ecs.Entity
}

func newGridSnapper(s ecs.Scope) *gridSnapper {
	ecs.ReaderOf[motion.Position](s) // declares what Canvas.Position reads
	return &gridSnapper{cameras: ecs.ReaderOf[Camera](s), locals: ecs.ReaderOf[motion.Local](s), tree: ecs.TreeOf(s)}
}

func (g *gridSnapper) snap(c *Canvas) {
	for i := range c.views {
		v := &c.views[i]
		camera := g.cameras.Get(v.Camera)
		if camera == nil || camera.Angle != 0 || v.Transform.X.Y != 0 {
			continue
		}
		v.snapToGrid()

		// Of the views that follow one entity, the lowest on the screen decides.
		_, done := c.previous.nudges.get(camera.Follow)
		if done || v.Target != nil || !c.positions.Has(camera.Follow) {
			continue
		}
		goal := c.Position(camera.Follow).Add(camera.Offset)
		nudge := v.onGrid(goal).Sub(goal)
		g.family = append(g.family[:0], camera.Follow)
		for next := 0; next < len(g.family); next++ {
			c.previous.nudge(g.family[next], nudge)
			for child := range g.tree.Children(g.family[next]) {
				if g.locals.Has(child) {
					g.family = append(g.family, child)
				}
			}
		}
	}
}
