package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// blockRows is how many sprites a block takes at a time: few enough that its
// arrays, 30 bytes a row, stay in the first-level cache between loops.
const blockRows = 256

// spriteBlock is a worker's scratch space for one job. It takes up to blockRows
// sprites through one short loop after another (interpolate, rotate, scale, build
// quads), which keeps each loop's values in registers.
type spriteBlock struct {
	spriteJob
	positions [blockRows]geom.Vec2
	angles    [blockRows]float32
	axes      [blockRows]axes
	upright   bool // all of axes is the identity, and need not be filled again
	images    imageCache
	slots     [blockRows]uint16 // in images, of the quads that the kernel has just made
}

// axes are where the x and y axes of an image point in the world.
type axes struct{ x, y geom.Vec2 }

// facing returns the axes of a rotation that takes the x axis to a unit vector.
func facing(x geom.Vec2) axes { return axes{x, geom.Vec2{X: -x.Y, Y: x.X}} }

// pose fills the block's positions and axes for some rows of a chunk, at the
// moment that the frame shows.
func (b *spriteBlock) pose(p *previousTransforms, mirrors motion.Mirrors, c *spriteColumns, from, to int) {
	entities := c.Entities[from:to]
	out := b.axes[:to-from]
	p.positionsOf(b.positions[:], entities, c.Pos[from:to])

	// Start from the rotation, or from the identity.
	if c.Rot != nil {
		p.anglesOf(b.angles[:], entities, c.Rot[from:to])
		axesFromAngles(out, b.angles[:len(out)])
	} else if !b.upright {
		for i := range b.axes {
			b.axes[i] = axes{geom.Vec2{X: 1}, geom.Vec2{Y: 1}}
		}
	}

	// Then turn towards the velocity, and scale.
	turned := false
	if c.Vel != nil {
		turned = faceVelocities(out, c.Sprite[from:to], c.Vel[from:to])
	}
	if c.Scale != nil {
		for i, now := range c.Scale[from:to] {
			scale := p.scale(entities[i], now)
			out[i] = axes{out[i].x.Scale(scale.X), out[i].y.Scale(scale.Y)}
		}
	} else if c.Local != nil { // a child with no scale of its own is still mirrored with its parent
		for i, e := range entities {
			flip := mirrors.Of(e).Vec(geom.Vec2{X: 1, Y: 1})
			out[i] = axes{out[i].x.Scale(flip.X), out[i].y.Scale(flip.Y)}
		}
	}
	b.upright = c.Rot == nil && c.Scale == nil && c.Local == nil && !turned
}

// axesFromAngles sets each pair of axes to a rotation. It is [geom.Heading] to
// within 3e-7 for angles of a few turns, with no branch and in single precision.
func axesFromAngles(out []axes, angles []float32) {
	const piHigh = 3.140625 // π, in so few bits that its multiples are exact
	for i, angle := range angles[:len(out)] {
		// Write the angle as halfTurns·π + x, with x within ±π/2. Subtracting π in
		// two parts keeps the low bits of x (Cody-Waite reduction).
		biased := float32(angle*(1/math.Pi)) + roundingBias
		halfTurns := biased - roundingBias
		x := angle - float32(halfTurns*piHigh) - float32(halfTurns*(math.Pi-piHigh))

		// Polynomials in x² for sin(x)/x and cos(x).
		xx := x * x
		sin := float32(xx*(-0.00019806615+float32(xx*2.6000547e-6))) + 0.0083330173
		sin = float32(xx*(float32(xx*sin)-0.16666657)) + 1
		cos := float32(xx*(-0.0013855927+float32(xx*2.3194387e-5))) + 0.041663989
		cos = float32(xx*(float32(xx*cos)-0.49999932)) + 1

		// An odd number of half turns, which the lowest bit of biased tells, negates both.
		sign := math.Float32frombits(math.Float32bits(biased)<<31 | math.Float32bits(1))
		out[i] = facing(geom.Vec2{X: cos * sign, Y: sin * x * sign})
	}
}

// faceVelocities turns the axes of the sprites that have FaceVelocity, and reports
// whether there were any.
func faceVelocities(out []axes, sprites []Sprite, velocities []motion.Velocity) (turned bool) {
	for i := range sprites {
		if sprites[i].FaceVelocity {
			out[i] = facing(rotateByVelocity(out[i].x, geom.Vec2(velocities[i])))
			turned = true
		}
	}
	return turned
}

// rotateByVelocity returns axis, turned by the angle of velocity.
func rotateByVelocity(axis, velocity geom.Vec2) geom.Vec2 {
	square := velocity.Dot(velocity)
	if !(square > 0) {
		return axis
	}
	v := velocity.Scale(1 / geom.Sqrt(square))
	return geom.Vec2{X: float32(v.X*axis.X) - float32(v.Y*axis.Y), Y: float32(v.X*axis.Y) + float32(v.Y*axis.X)}
}

// buildQuads makes a quad for each posed row that the view sees. The kernel takes
// as many rows as it can. It stops at an image that is not in the cache, and
// buildQuad then takes that row and loads the image.
func (b *spriteBlock) buildQuads(sb *spriteBatcher, entities []ecs.Entity, sprites []Sprite) {
	for row := 0; row < len(sprites) && b.err == nil; row++ {
		if sb.useAVX2 {
			row = b.buildQuadsFast(sb, entities, sprites, row)
			if row == len(sprites) {
				return
			}
		}
		b.buildQuad(sb, entities[row], &sprites[row], b.positions[row], b.axes[row], 0)
	}
}

// buildQuad makes the quad of one sprite, unless it is culled. It is the Go twin of
// the kernel in sprite_amd64.s, and must give the same bits. The sprite's material may
// draw a margin round it, in pixels of its image.
func (b *spriteBlock) buildQuad(sb *spriteBatcher, e ecs.Entity, s *Sprite, at geom.Vec2, turned axes, margin float32) {
	b.onScreen = b.onScreen || s.Screen
	if v := sb.view; s.Hidden || s.Screen != v.screen || !v.shows(s.Layer) {
		return
	}

	// The sprite's size is that of Src, or else of the image.
	img := b.images.find(s.Image)
	if img.id != s.Image {
		if err := img.load(sb.images, s.Image); err != nil {
			b.err = fmt.Errorf("sprite of entity %v: %w", e, err)
			return
		}
	}
	size := img.size
	if s.Src != (geom.Rect{}) {
		size = s.Src.Size()
	}

	// Place the corners in the next free quad. If it is culled, the next sprite
	// writes over it.
	x, y := turned.x, turned.y
	if s.FlipX {
		x = x.Scale(-1)
	}
	if s.FlipY {
		y = y.Scale(-1)
	}
	pivot := size.Scale(0.5).Add(s.Origin) // from the top left corner
	q := &sb.quads[b.nextQuad]
	q.Pos = at.Sub(x.Scale(pivot.X)).Sub(y.Scale(pivot.Y))
	q.Right = x.Scale(size.X)
	q.Down = y.Scale(size.Y)
	bounds := sb.view.Bounds
	if margin > 0 {
		bounds = bounds.Grow(float32(margin * (x.Len() + y.Len())))
	}
	if !overlaps(&bounds, q) {
		return
	}
	q.Image = img.image
	q.Src = s.Src
	q.Tint = cmp.Or(s.Tint, draw.White)
	q.Blend = s.Blend
	q.Filter = s.Filter

	// Note what the sort needs.
	r := rank{layer: s.Layer}
	if s.YSort {
		r.depth = depthOf(at.Y)
	}
	sb.sorter.ranks[b.nextQuad] = r
	b.ranks = b.ranks.with(r)
	b.nextQuad++
	sb.byEntity[e.Index()] = uint32(b.nextQuad)
}

// overlaps reports whether the box round q overlaps bounds. It is false for a NaN.
func overlaps(bounds *geom.Rect, q *draw.Quad) bool {
	// On each axis, the distance between the centres must be less than the sum of
	// the half sizes. Both sides are doubled, which spares the halving.
	return geom.Abs(q.Pos.X+q.Pos.X+q.Right.X+q.Down.X-bounds.Min.X-bounds.Max.X) <
		geom.Abs(q.Right.X)+geom.Abs(q.Down.X)+bounds.Max.X-bounds.Min.X &&
		geom.Abs(q.Pos.Y+q.Pos.Y+q.Right.Y+q.Down.Y-bounds.Min.Y-bounds.Max.Y) <
			geom.Abs(q.Right.Y)+geom.Abs(q.Down.Y)+bounds.Max.Y-bounds.Min.Y
}
