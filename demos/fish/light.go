package fish

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const shadowColor draw.Color = 0x021a38ff

// shadowOffset is the way in which shadows fall, as they do in the map's pictures.
func shadowOffset(length float32) geom.Vec2 { return geom.Vec2{X: 0.64, Y: 0.77}.Scale(length) }

// closeness goes from 0 to 1 as a view comes near enough to show fine detail.
func (w *waters) closeness(v *render.View) float32 {
	return geom.Clamp((float32(v.Zoom*w.scale)-0.17)/0.25, 0, 1)
}

// ticksShown returns the moment that a frame shows.
func ticksShown(clock *app.Clock, c *render.Canvas) float64 {
	return float64(clock.Tick) - float64(c.Behind())
}

// drawLight slides two nets of sunlight across each other on the sea bed.
func (g *game) drawLight(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	paint := func(l *draw.List, v *render.View) {
		if g.closeness(v) == 0 {
			return
		}
		seconds := float32(ticksShown(clock, canvas)) * clock.Step
		net := draw.Quad{Image: g.art.light, Tint: draw.Color(0xb4fff0ff).Fade(0.13 * g.closeness(v)), Blend: draw.Add, Filter: draw.Smooth}
		repeat(l, net, v.Bounds, geom.Vec2{X: 17, Y: 6}.Scale(seconds*g.scale), 900*g.scale)
		repeat(l, net, v.Bounds, geom.Vec2{X: -11, Y: 13}.Scale(seconds*g.scale), 1270*g.scale)
	}
	return func() { canvas.World(bedLayer, paint) }
}

// repeat covers an area with square copies of q, of which one lies at origin.
func repeat(l *draw.List, q draw.Quad, area geom.Rect, origin geom.Vec2, side float32) {
	first := area.Min.Sub(origin).Scale(1 / side)
	corner := origin.Add(geom.Vec2{X: geom.Floor(first.X), Y: geom.Floor(first.Y)}.Scale(side))
	span := area.Max.Sub(corner).Scale(1 / side)
	q.Right = geom.Vec2{X: side}
	q.Down = geom.Vec2{Y: side}
	for row := range geom.Int32(span.Y) + 1 {
		for column := range geom.Int32(span.X) + 1 {
			q.Pos = corner.Add(geom.Vec2{X: float32(column), Y: float32(row)}.Scale(side))
			l.Quad(q)
		}
	}
}

type shadowCasters struct {
	Position []motion.Position `ecs:"read"`
	Velocity []motion.Velocity `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read"`
	Sprite   []render.Sprite   `ecs:"read"`
}

// drawShadows gives each fish a shadow, when the view is near enough to show it.
func (g *game) drawShadows(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	fish := ecs.QueryOf[shadowCasters](s, ecs.With[Health]())
	paint := func(l *draw.List, v *render.View) {
		if g.closeness(v) == 0 {
			return
		}
		q := draw.Quad{Image: g.art.sheet, Tint: shadowColor.Fade(0.24 * g.closeness(v)), Filter: draw.Smooth}
		fall := shadowOffset(30 * g.scale)
		ago := canvas.Behind() * clock.Step
		near := v.Bounds.Grow(float32(frameWidth * g.scale)).Move(fall.Scale(-1))
		for c := range fish.Chunks() {
			for i, at := range c.Position {
				if !near.Contains(geom.Vec2(at)) {
					continue
				}
				velocity := geom.Vec2(c.Velocity[i])
				ahead := velocity.Unit().Scale(c.Scale[i].X)
				q.Src = c.Sprite[i].Src
				q.Right = ahead.Scale(frameWidth)
				q.Down = left(ahead).Scale(-frameHeight)
				q.Pos = geom.Vec2(at).Sub(velocity.Scale(ago)).Add(fall).Sub(q.Right.Add(q.Down).Scale(0.5))
				l.Quad(q)
			}
		}
	}
	return func() { canvas.World(bedLayer, paint) }
}
