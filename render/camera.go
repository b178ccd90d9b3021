package render

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Camera is a component that shows the world on the screen. While no camera
// does, the world's coordinates are the screen's.
//
// A camera moves at the end of each tick, so saves and replays hold it, and it
// is drawn between ticks like what it follows. To cut to another place, move it
// and send motion.Teleported for its entity.
type Camera struct {
	// Center is the point of the world in the middle of the viewport, as far as
	// Bounds allows.
	Center geom.Vec2
	// Zoom is the logical pixels for one unit of the world. It acts as at least 1/1000.
	Zoom float32 `default:"1"`
	// Angle turns the camera clockwise, and so the world the other way.
	Angle float32

	// Follow is an entity that Center moves to, plus Offset. The camera starts on
	// its first one, cuts when that is teleported, and stays put if it dies.
	Follow ecs.Entity
	Offset geom.Vec2
	// Lag is the seconds in which the camera closes 63% of the gap. With zero it
	// keeps up exactly.
	Lag float32
	// DeadZone is the size of a box about Center, in which the followed entity
	// moves without moving the camera.
	DeadZone geom.Vec2
	// Cut takes it to Follow at once, whatever the Lag. The plugin clears it.
	Cut bool

	// Bounds is the part of the world that the view stays in. On an axis where the
	// view is the larger, Bounds is centred. Zero is no limit. It moves the
	// [View], and leaves Center as it is.
	Bounds geom.Rect
	// Shake is how far the picture trembles, in logical pixels. It halves every
	// tenth of a second, so add to it when something hits.
	Shake float32

	// Viewport is the part of the screen to fill, from (0, 0) to (1, 1).
	Viewport geom.Rect `default:"0,0,1,1"`
	// Target is the id in [Images] of a [draw.NewTarget] to draw on, in place of
	// the screen.
	Target asset.ID
	// Background is painted over the viewport first. Zero is nothing.
	Background draw.Color
	// FromLayer and ToLayer show only the layers from one up to, but not
	// including, the other. If they are equal, all layers show.
	FromLayer, ToLayer int16
	// Order puts cameras with a higher one on top. Ties go by entity index.
	Order  int16
	Hidden bool

	started bool // it has reached an entity

	filled bool `default:"filled"`
}

const (
	shakeHalfLife = 0.1  // seconds
	minShake      = 0.05 // logical pixels; a weaker shake cannot be seen, and stops
)

// withDefaults is for a literal that was assigned through a pointer.
func (c Camera) withDefaults() Camera {
	if c.filled {
		return c
	}
	return ecs.WithDefaults(c)
}

func (c *Camera) zoom() float32 {
	const minZoom = 1e-3 // at zero there would be no way back from the screen to the world
	if c.Zoom > minZoom {
		return c.Zoom
	}
	return minZoom
}

// viewport returns the camera's part of a screen of the given size.
func (c *Camera) viewport(screen geom.Vec2) geom.Rect {
	return geom.Rect{Min: c.Viewport.Min.Mul(screen), Max: c.Viewport.Max.Mul(screen)}
}

// clamp moves Center so that a viewport of the given size stays in Bounds.
func (c *Camera) clamp(viewport geom.Vec2) {
	if c.Bounds == (geom.Rect{}) {
		return
	}
	seen := geom.RectAround(geom.Vec2{}, viewport.Scale(1/c.zoom()))
	half := geom.Rotation(c.Angle).Rect(seen).Max
	clampOrCenter := func(x, lo, hi float32) float32 {
		if lo > hi {
			return (lo + hi) / 2
		}
		return geom.Clamp(x, lo, hi)
	}
	c.Center.X = clampOrCenter(c.Center.X, c.Bounds.Min.X+half.X, c.Bounds.Max.X-half.X)
	c.Center.Y = clampOrCenter(c.Center.Y, c.Bounds.Min.Y+half.Y, c.Bounds.Max.Y-half.Y)
}

// follow moves the camera one tick towards goal.
func (c *Camera) follow(goal geom.Vec2, seconds float32) {
	gap := goal.Sub(geom.RectAround(c.Center, c.DeadZone).Clamp(goal))
	if c.Lag > 0 {
		gap = gap.Scale(1 - geom.Exp(-seconds/c.Lag))
	}
	c.Center = c.Center.Add(gap)
}

type movingCamera struct {
	Entity ecs.Entity
	Camera *Camera
}

// moveCameras is the tick's system. It leaves Bounds to the frame, because a tick
// may not know the size of the screen.
func moveCameras(s *app.Setup) func() {
	cameras := ecs.NodesOf[movingCamera](s)
	positions := ecs.ReaderOf[motion.Position](s)
	teleports := ecs.ReceiverOf[motion.Teleported](s)
	cuts := ecs.SenderOf[motion.Teleported](s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		teleported := teleports.Read()
		for n := range cameras.All() {
			c := n.Camera
			*c = c.withDefaults()
			if at := positions.Get(c.Follow); at != nil && finite(geom.Vec2(*at)) {
				goal := geom.Vec2(*at).Add(c.Offset)
				// A cut is a teleport of the camera, so that frames do not interpolate across it.
				if !c.started || c.Cut || slices.Contains(teleported, motion.Teleported{Entity: c.Follow}) {
					c.Center = goal
					c.started = true
					c.Cut = false
					cuts.Send(motion.Teleported{Entity: n.Entity})
				}
				c.follow(goal, clock.Step)
			}
			c.Shake *= geom.Pow(0.5, clock.Step/shakeHalfLife)
			if !(c.Shake > minShake) {
				c.Shake = 0
			}
		}
	}
}

func finite(v geom.Vec2) bool { return v.Sub(v) == geom.Vec2{} }
