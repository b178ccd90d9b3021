package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Rope draws a line from an entity's motion.Position to another entity or to a point. It only
// shows: joints do the pulling.
type Rope struct {
	// Offset moves its start, and turns with the entity.
	Offset geom.Vec2
	// Through lists entities that it passes on its way, such as the links of a chain. It ends before one that is gone.
	Through []ecs.Entity
	// To is the entity that it leads to, and End a point in that entity's own coordinates. With
	// neither To nor Through, End is a point of the world.
	To  ecs.Entity
	End geom.Vec2
	// Length makes a rope with no Through sag, when its ends are nearer than that.
	Length float32

	Width float32 `default:"2"`
	// Image repeats along the rope, from left to right. Src is the part of it to show.
	Image asset.ID
	Src   geom.Rect
	Tint  draw.Color `default:"0xffffffff"`
	Layer int16
	Blend draw.Blend
	// Filter reads the image. A rope with none is anti-aliased, unless this is nearest.
	Filter draw.Filter
	// Screen places it in logical pixels of the screen, over the world.
	Screen bool
	Hidden bool

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Rope) StableName() string { return "render.Rope" }

func (r *Rope) where() (layer int16, screen, hidden bool) { return r.Layer, r.Screen, r.Hidden }

func (r *Rope) paint(l *draw.List, p *figurePainter, e ecs.Entity) {
	p.points = r.appendPoints(p.points[:0], p.Canvas, e)
	l.Strip(p.points, draw.Strip{Image: p.image(e, r.Image), Src: r.Src, Tile: true, Width: r.Width, Tint: r.Tint, Blend: r.Blend, Filter: r.Filter})
}

func (r *Rope) appendPoints(dst []geom.Vec2, c *Canvas, e ecs.Entity) []geom.Vec2 {
	start := c.place(e).Point(r.Offset)
	dst = append(dst, start)
	for _, link := range r.Through {
		if !c.positions.Has(link) {
			return dst
		}
		dst = append(dst, c.Position(link))
	}
	end := r.End
	switch {
	case c.positions.Has(r.To):
		end = c.place(r.To).Point(r.End)
	case r.To != ecs.Entity{} || len(r.Through) > 0:
		return dst
	}

	// A slack rope hangs in a parabola. The sag gives that its length to within a few hundredths
	// while it is shallow, and an eighth when the ends meet.
	const pieces = 20
	gap := end.Sub(start)
	if slack := float32(r.Length*r.Length) - gap.Dot(gap); slack > 0 && len(r.Through) == 0 {
		sag := 0.44 * geom.Sqrt(slack)
		for i := 1; i < pieces; i++ {
			t := float32(i) / pieces
			dst = append(dst, start.Lerp(end, t).Add(geom.XY(0, float32(4*sag*t*(1-t)))))
		}
	}
	return append(dst, end)
}
