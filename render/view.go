package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/online"
)

// View is what a camera sees in one frame: between ticks, clamped and shaken.
type View struct {
	// Camera is the camera's entity. It is zero in the view that stands in for a
	// missing camera, and in that of the screen.
	Camera ecs.Entity
	// Center is the point of the world in the middle of Viewport.
	Center geom.Vec2
	Zoom   float32
	// Bounds is the smallest box of the world that holds all that is seen.
	Bounds geom.Rect
	// Viewport is in logical pixels of the screen, or in those of Target.
	Viewport geom.Rect
	// Transform takes the world to those pixels.
	Transform geom.Transform
	// Target is what the view is drawn on; nil for the screen.
	Target *draw.Image

	background         draw.Color
	fromLayer, toLayer int16
	order              int16
	screen             bool // it shows what is fixed to the screen, and not the world
}

// ToScreen returns where a point of the world is shown, in logical pixels.
func (v *View) ToScreen(world geom.Vec2) geom.Vec2 { return v.Transform.Point(world) }

// ToWorld undoes [View.ToScreen].
func (v *View) ToWorld(screen geom.Vec2) geom.Vec2 { return v.Transform.Inverse().Point(screen) }

func (v *View) shows(layer int16) bool {
	return v.fromLayer == v.toLayer || v.fromLayer <= layer && layer < v.toLayer
}

// identityView returns a view in which the world's coordinates are the screen's.
func identityView(size geom.Vec2) View {
	whole := geom.Rect{Max: size}
	return View{Center: whole.Center(), Zoom: 1, Bounds: whole, Viewport: whole, Transform: geom.Identity()}
}

// view returns what c sees on a surface of the given size, at a time in seconds.
func (c Camera) view(surface geom.Vec2, time float64) View {
	viewport := c.viewport(surface)
	c.clamp(viewport.Size())
	zoom := c.zoom()
	c.Center = c.Center.Add(shakeOffset(time).Scale(c.Shake / zoom))
	transform := geom.Translation(c.Center.Scale(-1)).
		Then(geom.Rotation(-c.Angle)).
		Then(geom.Scaling(geom.XY(zoom, zoom))).
		Then(geom.Translation(viewport.Center()))
	return View{
		Center:     c.Center,
		Zoom:       zoom,
		Bounds:     transform.Inverse().Rect(viewport),
		Viewport:   viewport,
		Transform:  transform,
		background: c.Background,
		fromLayer:  c.FromLayer,
		toLayer:    c.ToLayer,
		order:      c.Order,
	}
}

// shakeOffset wanders quickly in the square from -1 to 1, and does not soon repeat:
// each axis is the mean of two sines whose frequencies are primes.
func shakeOffset(time float64) geom.Vec2 {
	wave := func(a, b float64) float32 { return float32(geom.Sin(time*a)+geom.Sin(time*b)) / 2 }
	return geom.Vec2{X: wave(71, 113), Y: wave(83, 127)}
}

type cameraNode struct {
	Entity ecs.Entity
	Camera *Camera `ecs:"read"`
}

// findViews works out the views of this frame, in drawing order.
func (c *Canvas) findViews(cameras *ecs.Nodes[cameraNode], time float64) error {
	c.views = c.views[:0]
	for n := range cameras.All() {
		screen := c.previous.screenOf(n.Entity)
		if n.Camera.Hidden || screen == online.OtherScreen {
			continue
		}
		target, err := c.targetOf(n)
		if err != nil {
			return err
		}
		surface := c.layout.size
		if target != nil {
			surface = target.Size()
		}
		camera := c.previous.camera(n.Entity, n.Camera.withDefaults())
		if screen == online.OwnScreen && target == nil && camera.Order == 0 { // one on top is an inset, such as a map
			camera.Viewport = geom.Rect{Max: geom.Vec2{X: 1, Y: 1}}
		}
		v := camera.view(surface, time)
		v.Camera = n.Entity
		v.Target = target
		c.views = append(c.views, v)
	}
	slices.SortFunc(c.views, func(a, b View) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Camera.Index(), b.Camera.Index()))
	})
	// With no camera on the screen, the world's coordinates are the screen's.
	if !slices.ContainsFunc(c.views, func(v View) bool { return v.Target == nil }) {
		c.views = append(c.views, identityView(c.layout.size))
	}
	return nil
}

func (c *Canvas) targetOf(n cameraNode) (*draw.Image, error) {
	if n.Camera.Target == 0 {
		return nil, nil
	}
	img, err := c.images.Get(n.Camera.Target)
	if err == nil && !img.IsTarget() {
		err = errors.New("the image was not made by draw.NewTarget")
	}
	if err != nil {
		return nil, fmt.Errorf("target of camera %v: %w", n.Entity, err)
	}
	return img, nil
}

// Views returns the views of the frame being drawn, or else of the last one, from
// the bottom up. The slice is good until the next frame.
func (c *Canvas) Views() []View { return c.views }

// MainView returns the lowest view on the screen.
func (c *Canvas) MainView() View {
	for _, v := range c.views {
		if v.Target == nil {
			return v
		}
	}
	return identityView(c.Size())
}

// ToWorld returns the point of the world that was last shown at a point of the
// logical screen, by the topmost view there, or else by the main one.
func (c *Canvas) ToWorld(screen geom.Vec2) geom.Vec2 {
	for i := len(c.views) - 1; i >= 0; i-- {
		if v := &c.views[i]; v.Target == nil && v.Viewport.Contains(screen) {
			return v.ToWorld(screen)
		}
	}
	main := c.MainView()
	return main.ToWorld(screen)
}
