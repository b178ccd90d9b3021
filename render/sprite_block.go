package render

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

const blockRows = 256

// block is a worker's scratch space. It takes a few rows through one short loop
// after another, which keeps each loop's values in registers.
type block struct {
	share
	at     [blockRows]geom.Vec2
	axes   [blockRows]axes
	images imageMemo
}

// axes are where the x and y axes of an image point in the world.
type axes struct{ x, y geom.Vec2 }

func facing(way geom.Vec2) axes { return axes{way, geom.Vec2{X: -way.Y, Y: way.X}} }

// pose finds where the rows of a chunk are drawn, and how they are turned and
// stretched.
func (b *block) pose(p *past, c *sprites, from, to int) {
	entities, out := c.Entities[from:to], b.axes[:to-from]
	for i, pos := range c.Pos[from:to] {
		b.at[uint8(i)] = p.position(entities[i], pos)
	}
	if c.Rot != nil {
		for i, rot := range c.Rot[from:to] {
			out[i].x.X = p.angle(entities[i], rot)
		}
		for i := range out {
			out[i] = facing(heading(out[i].x.X))
		}
	} else {
		for i := range out {
			out[i] = axes{geom.Vec2{X: 1}, geom.Vec2{Y: 1}}
		}
	}
	if c.Vel != nil {
		for i := range out {
			if c.Sprite[from+i].FaceVelocity {
				out[i] = facing(turnedTo(out[i].x, geom.Vec2(c.Vel[from+i])))
			}
		}
	}
	if c.Scale != nil {
		for i, now := range c.Scale[from:to] {
			scale := p.scale(entities[i], now)
			out[i] = axes{out[i].x.Scale(scale.X), out[i].y.Scale(scale.Y)}
		}
	}
}

// heading is [geom.Heading] to within 3e-7 for angles of a few turns, with no
// branch and in single precision.
func heading(angle float32) geom.Vec2 {
	const round = 3 << 22   // adding it leaves a whole number in the low bits
	const coarse = 3.140625 // π, in so few bits that its multiples are exact
	rounded := float32(angle*(1/math.Pi)) + round
	halves := rounded - round
	x := angle - float32(halves*coarse) - float32(halves*(math.Pi-coarse))
	xx := x * x
	sin := float32(x * (1 + float32(xx*(-0.16666657+float32(xx*(0.0083330173+float32(xx*(-0.00019806615+float32(xx*2.6000547e-6)))))))))
	cos := 1 + float32(xx*(-0.49999932+float32(xx*(0.041663989+float32(xx*(-0.0013855927+float32(xx*2.3194387e-5)))))))
	odd := math.Float32bits(rounded) << 31
	return geom.Vec2{X: math.Float32frombits(math.Float32bits(cos) ^ odd), Y: math.Float32frombits(math.Float32bits(sin) ^ odd)}
}

// turnedTo returns way, turned by the angle of velocity.
func turnedTo(way, velocity geom.Vec2) geom.Vec2 {
	square := velocity.Dot(velocity)
	if !(square > 0) {
		return way
	}
	v := velocity.Scale(1 / geom.Sqrt(square))
	return geom.Vec2{X: float32(v.X*way.X) - float32(v.Y*way.Y), Y: float32(v.X*way.Y) + float32(v.Y*way.X)}
}

// stage makes the quads of the posed rows that the view sees.
func (b *block) stage(st *stage, entities []ecs.Entity, sprites []Sprite) {
	v, first, next := st.view, b.quad, b.quad
	for i := range sprites {
		s := &sprites[i]
		if s.Hidden || s.Screen != v.screen || !v.shows(s.Layer) {
			b.onScreen = b.onScreen || s.Screen
			continue
		}
		img := b.images.find(s.Image)
		if img.id != s.Image {
			if img, b.err = b.images.load(st.images, s.Image); b.err != nil {
				b.err = fmt.Errorf("sprite of entity %v: %w", entities[i], b.err)
				break
			}
		}
		size, at, x, y := img.size, b.at[uint8(i)], b.axes[uint8(i)].x, b.axes[uint8(i)].y
		if s.Src != (geom.Rect{}) {
			size = s.Src.Size()
		}
		if s.FlipX {
			x = geom.Vec2{X: -x.X, Y: -x.Y}
		}
		if s.FlipY {
			y = geom.Vec2{X: -y.X, Y: -y.Y}
		}
		q, corner := &st.quads[next], size.Scale(0.5).Add(s.Origin)
		q.Pos, q.Right, q.Down = at.Sub(x.Scale(corner.X)).Sub(y.Scale(corner.Y)), x.Scale(size.X), y.Scale(size.Y)
		if !holds(&v.Bounds, q.Pos) && !sees(&v.Bounds, q) {
			continue
		}
		q.Image, q.Src, q.Tint, q.Blend, q.Filter = img.image, s.Src, s.Tint, s.Blend, s.Filter
		if s.Tint == 0 {
			q.Tint = draw.White
		}
		r := rank{layer: s.Layer}
		if s.YSort {
			r.depth = depthOf(at.Y)
		}
		st.order.ranks[next] = r
		next++
		st.byEntity[entities[i].Index()] = uint32(next)
	}
	all := b.spread
	for _, r := range st.order.ranks[first:next] {
		all = all.with(r)
	}
	b.quad, b.spread = next, all
}

// holds reports whether p is within bounds, and on no edge.
func holds(bounds *geom.Rect, p geom.Vec2) bool {
	return p.X > bounds.Min.X && p.X < bounds.Max.X && p.Y > bounds.Min.Y && p.Y < bounds.Max.Y
}

// sees reports whether the box round q overlaps bounds. A NaN is never seen.
func sees(bounds *geom.Rect, q *draw.Quad) bool {
	// Lengths are doubled, which spares halving each to find a centre.
	return geom.Abs(q.Pos.X+q.Pos.X+q.Right.X+q.Down.X-bounds.Min.X-bounds.Max.X) <
		geom.Abs(q.Right.X)+geom.Abs(q.Down.X)+bounds.Max.X-bounds.Min.X &&
		geom.Abs(q.Pos.Y+q.Pos.Y+q.Right.Y+q.Down.Y-bounds.Min.Y-bounds.Max.Y) <
			geom.Abs(q.Right.Y)+geom.Abs(q.Down.Y)+bounds.Max.Y-bounds.Min.Y
}

// imageMemo spares a worker the store's lock. An id is already a hash, and picks
// its one entry.
type imageMemo [1024]knownImage

type knownImage struct {
	id    asset.ID
	image *draw.Image
	size  geom.Vec2
}

// find returns the entry that holds id, if any does.
func (m *imageMemo) find(id asset.ID) *knownImage { return &m[id%asset.ID(len(m))] }

func (m *imageMemo) load(images *asset.Cache[*draw.Image], id asset.ID) (k *knownImage, err error) {
	k = m.find(id)
	if *k = (knownImage{id: id}); id == 0 {
		return k, nil
	}
	if k.image, err = images.Get(id); err == nil {
		k.size = k.image.Size()
	}
	return k, err
}
