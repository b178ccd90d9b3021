package fish

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// lens is the zoom that the player has asked for.
type lens struct {
	Zoom     float32
	Overview bool
}

// widestZoom shows the whole map, and closestZoom little more than the shark.
func (w *waters) widestZoom() float32 {
	size := w.bounds.Size()
	return min(screenWidth/size.X, screenHeight/size.Y)
}

func (w *waters) closestZoom() float32 { return max(1.6/w.scale, w.widestZoom()) }

// firstZoom suits the size of the fish, unless they are so small that the map
// would be lost from view. The map fills the screen.
func (w *waters) firstZoom() float32 {
	size := w.bounds.Size()
	return max(min(0.62/w.scale, 3), screenWidth/size.X, screenHeight/size.Y)
}

type sharkCamera struct {
	Entity   ecs.Entity
	Camera   *render.Camera
	Lens     *lens
	Shark    *Shark           `ecs:"read"`
	Velocity *motion.Velocity `ecs:"read"`
}

// aimCamera looks a little ahead of the shark, and draws back when it dashes.
func (g *game) aimCamera(s *app.Setup) func() {
	cameras := ecs.NodesOf[sharkCamera](s)
	clock := ecs.ReadResource[app.Clock](s)
	zoom := input.ActionOf(s, "zoom")
	overview := input.ActionOf(s, "overview")
	return func() {
		// Keys are held along x; the wheel gives its notches along y.
		closer := float32(zoom.Axis().X*1.4*clock.Step) - float32(zoom.Axis().Y*0.2)
		for n := range cameras.All() {
			if overview.Pressed() {
				n.Lens.Overview = !n.Lens.Overview
			}
			if closer != 0 && n.Lens.Overview {
				*n.Lens = lens{Zoom: n.Camera.Zoom}
			}
			n.Lens.Zoom = geom.Clamp(n.Lens.Zoom*geom.Exp(closer), g.widestZoom(), g.closestZoom())
			goal := n.Lens.Zoom * geom.Lerp(1, 0.8, max(n.Shark.speed-swimSpeed, 0)/(dashSpeed-swimSpeed))
			if n.Lens.Overview || goal < g.widestZoom() {
				goal = g.widestZoom()
			}
			n.Camera.Zoom *= geom.Pow(goal/n.Camera.Zoom, min(6*clock.Step, 1))
			lead := 0.15 + float32(0.22/max(n.Camera.Zoom*g.scale, 0.6)) // seconds
			n.Camera.Follow = n.Entity
			n.Camera.Offset = geom.Vec2(*n.Velocity).Scale(lead)
		}
	}
}
