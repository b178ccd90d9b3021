//go:build !headless

package window

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// quads draws the quads of a batch. The kernel takes as many as it can in a row;
// Go then draws the one that it stopped at, which sets the state and caches the
// image for the kernel's next call.
func (g *gpu) quads(b *draw.Batch) {
	for rest := b.Quads; len(rest) > 0; rest = rest[1:] {
		if g.useAVX2 && g.state.material == nil {
			n := fillQuads(g.shapes[g.filled:g.capacity], rest, &g.textures.cache, &b.Transform, g.state)
			g.filled += n
			rest = rest[n:]
			if len(rest) == 0 {
				return
			}
		}
		g.quad(b, &rest[0])
	}
}

func (g *gpu) quad(b *draw.Batch, q *draw.Quad) {
	if q.Filter == draw.Mipmap {
		reduced := q.Reduced(b.Transform)
		q = &reduced
	}
	s := drawState{surface: g.solidSurface(), filter: g.state.filter, mode: blendModeOf(q.Blend)}
	src := white()
	if q.Image != nil {
		r := g.textures.use(q.Image)
		s.surface = r.surface
		s.filter = q.Filter
		src = r.locate(q.Src)
		if src.empty || q.Image == b.Target {
			return
		}
	}
	if finite(q.Pos, q.Right, q.Down) {
		setQuad(g.next(s), q, b.Transform, &src)
	}
}

// setQuad is the twin of the kernel, and gives the same bits. It finds each corner
// before the transform, so that neighbouring tiles agree on it.
func setQuad(out *[4]vertex, q *draw.Quad, t geom.Transform, src *source) {
	right := q.Pos.Add(q.Right)
	area := src.area
	tint := tintOf(q.Tint, q.Blend)
	out[0].pos, out[0].src = t.Point(q.Pos), area.Min
	out[1].pos, out[1].src = t.Point(right), geom.Vec2{X: area.Max.X, Y: area.Min.Y}
	out[2].pos, out[2].src = t.Point(right.Add(q.Down)), area.Max
	out[3].pos, out[3].src = t.Point(q.Pos.Add(q.Down)), geom.Vec2{X: area.Min.X, Y: area.Max.Y}
	for i := range out {
		out[i].tint = tint
		out[i].limits = src.limits
	}
}
