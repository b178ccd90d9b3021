package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

const blockRows = 256

// block is a worker's scratch space. It takes a few rows through one short loop
// after another, which keeps each loop's values in registers.
type block struct {
	share
	at      [blockRows]geom.Vec2
	angles  [blockRows]float32
	axes    [blockRows]axes
	upright bool // all the axes are
	images  imageMemo
	slots   [blockRows]uint16 // in images, of the quads that the kernel has just made
}

// axes are where the x and y axes of an image point in the world.
type axes struct{ x, y geom.Vec2 }

func facing(way geom.Vec2) axes { return axes{way, geom.Vec2{X: -way.Y, Y: way.X}} }

// pose finds where the rows of a chunk are drawn, and how they are turned and
// stretched.
func (b *block) pose(p *past, c *sprites, from, to int) {
	entities, out := c.Entities[from:to], b.axes[:to-from]
	p.positionsOf(b.at[:], entities, c.Pos[from:to])
	if c.Rot != nil {
		p.anglesOf(b.angles[:], entities, c.Rot[from:to])
		turnAxes(out, b.angles[:len(out)])
	} else if !b.upright {
		for i := range b.axes {
			b.axes[i] = axes{geom.Vec2{X: 1}, geom.Vec2{Y: 1}}
		}
	}
	faced := c.Vel != nil && faceVelocities(out, c.Sprite[from:to], c.Vel[from:to])
	b.upright = c.Rot == nil && c.Scale == nil && !faced
	if c.Scale != nil {
		for i, now := range c.Scale[from:to] {
			scale := p.scale(entities[i], now)
			out[i] = axes{out[i].x.Scale(scale.X), out[i].y.Scale(scale.Y)}
		}
	}
}

// turnAxes sets each pair of axes to an angle. It is [geom.Heading] to within 3e-7
// for angles of a few turns, with no branch and in single precision.
func turnAxes(out []axes, angles []float32) {
	const coarse = 3.140625 // π, in so few bits that its multiples are exact
	for i, angle := range angles[:len(out)] {
		rounded := float32(angle*(1/math.Pi)) + rounder
		halves := rounded - rounder
		x := angle - float32(halves*coarse) - float32(halves*(math.Pi-coarse))
		xx := x * x
		sin := float32(xx*(-0.00019806615+float32(xx*2.6000547e-6))) + 0.0083330173
		sin = float32(xx*(float32(xx*sin)-0.16666657)) + 1
		cos := float32(xx*(-0.0013855927+float32(xx*2.3194387e-5))) + 0.041663989
		cos = float32(xx*(float32(xx*cos)-0.49999932)) + 1
		sign := math.Float32frombits(math.Float32bits(rounded)<<31 | math.Float32bits(1))
		out[i] = facing(geom.Vec2{X: cos * sign, Y: sin * x * sign})
	}
}

func faceVelocities(out []axes, sprites []Sprite, velocities []motion.Velocity) (faced bool) {
	for i := range sprites {
		if sprites[i].FaceVelocity {
			out[i], faced = facing(turnedTo(out[i].x, geom.Vec2(velocities[i]))), true
		}
	}
	return faced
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

// stage makes the quads of the posed rows that the view sees. The kernel takes as
// many rows as it can; one whose image it does not know goes the long way.
func (b *block) stage(st *stage, entities []ecs.Entity, sprites []Sprite) {
	for row := 0; row < len(sprites) && b.err == nil; row++ {
		if st.vector {
			if row = b.stageRows(st, entities, sprites, row); row == len(sprites) {
				return
			}
		}
		b.stageRow(st, entities[row], &sprites[row], b.at[row], b.axes[row])
	}
}

// stageRow is the twin of the kernel, and gives the same bits.
func (b *block) stageRow(st *stage, e ecs.Entity, s *Sprite, at geom.Vec2, turned axes) {
	b.onScreen = b.onScreen || s.Screen
	if v := st.view; s.Hidden || s.Screen != v.screen || !v.shows(s.Layer) {
		return
	}
	img := b.images.find(s.Image)
	if img.id != s.Image {
		if err := img.load(st.images, s.Image); err != nil {
			b.err = fmt.Errorf("sprite of entity %v: %w", e, err)
			return
		}
	}
	size, x, y := img.size, turned.x, turned.y
	if s.Src != (geom.Rect{}) {
		size = s.Src.Size()
	}
	if s.FlipX {
		x = x.Scale(-1)
	}
	if s.FlipY {
		y = y.Scale(-1)
	}
	q, corner := &st.quads[b.quad], size.Scale(0.5).Add(s.Origin)
	q.Pos, q.Right, q.Down = at.Sub(x.Scale(corner.X)).Sub(y.Scale(corner.Y)), x.Scale(size.X), y.Scale(size.Y)
	if !sees(&st.view.Bounds, q) {
		return
	}
	q.Image, q.Src, q.Tint, q.Blend, q.Filter = img.image, s.Src, cmp.Or(s.Tint, draw.White), s.Blend, s.Filter
	r := rank{layer: s.Layer}
	if s.YSort {
		r.depth = depthOf(at.Y)
	}
	st.order.ranks[b.quad], b.spread = r, b.spread.with(r)
	b.quad++
	st.byEntity[e.Index()] = uint32(b.quad)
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
// a pair of entries.
type imageMemo [memoSize]knownImage

const memoSize = 1024

type knownImage struct {
	id    asset.ID
	image *draw.Image
	size  geom.Vec2
}

// find returns the entry that holds id, or else one that may.
func (m *imageMemo) find(id asset.ID) *knownImage {
	first, second := &m[id%memoSize], &m[id%memoSize^1]
	if first.id == id || first.id == 0 && second.id != id {
		return first
	}
	return second
}

func (k *knownImage) load(images *asset.Cache[*draw.Image], id asset.ID) (err error) {
	if *k = (knownImage{id: id}); id == 0 {
		return nil
	}
	if k.image, err = images.Get(id); err == nil {
		k.size = k.image.Size()
	}
	return err
}
