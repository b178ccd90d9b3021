package inspector

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

func collisionIndex(s *app.Setup) func([]geom.Rect, geom.Rect) []geom.Rect {
	if !ecs.HasResource[collision.Space](s) {
		return func(dst []geom.Rect, _ geom.Rect) []geom.Rect { return dst }
	}
	return collision.SpaceOf(s).AppendNodes
}

// paintColliders draws shapes where the last tick tested them, so that of a fast
// mover is a little ahead of its sprite.
func paintColliders(s *app.Setup, o *outline, _ draw.Color) render.Painter {
	if !ecs.HasResource[collision.Space](s) {
		return func(*draw.List, *render.View) {}
	}
	space := collision.SpaceOf(s)
	var shapes []collision.Outline
	return func(l *draw.List, v *render.View) {
		shapes = space.AppendOutlines(shapes[:0], v.Bounds)
		o.omitted = max(len(shapes)-maxOutlines, 0)
		for i := range shapes[:len(shapes)-o.omitted] {
			color := colliderColor(&shapes[i])
			paintShape(l, &shapes[i], draw.Fill(color.Fade(0.18)))
			paintShape(l, &shapes[i], draw.Stroke(color, 1.5*l.Pixel()))
		}
	}
}

func colliderColor(shape *collision.Outline) draw.Color {
	switch {
	case shape.Sensor:
		return 0xffb347ff
	case shape.OneWay:
		return 0xc9a0ffff
	case shape.Static:
		return 0x6cb8ffff
	}
	return 0x7dff9bff
}

func paintShape(l *draw.List, shape *collision.Outline, p draw.Paint) {
	switch {
	case shape.Radius > 0:
		l.Circle(shape.Box.Center(), shape.Radius, p)
	case len(shape.Corners) == 2:
		l.Line(shape.Corners[0], shape.Corners[1], p)
	case len(shape.Corners) > 2:
		l.Polygon(shape.Corners, p)
	default:
		l.Rect(shape.Box, p)
	}
}
