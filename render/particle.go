package render

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Particle describes how the particles of an [Emitter] or a [Burst] look and move.
// Times are seconds. Its zero value is a white square that fades where it is.
type Particle struct {
	// Image is an id in [Images], and Src the part of it to show, or zero for all.
	// With no image a particle is a square.
	Image asset.ID
	Src   geom.Rect
	// Life is how long a particle lasts. Zero means 1.
	Life float32
	// Area is the size of the box, round the source, in which particles start.
	Area geom.Vec2

	// Speed is in units a second, along Angle.
	Speed, Angle float32
	// Spread is the width of the fan of directions round Angle: 2π for all of them.
	Spread float32
	// Gravity is added to the velocity each second.
	Gravity geom.Vec2
	// Drag slows a particle: at 1, its speed falls to 1/e in a second.
	Drag float32
	// Spin is the fastest that a particle turns, either way, in radians a second.
	Spin float32
	// Variety, from 0 to 1, is the most that chance takes off a particle's life,
	// speed and size, as a share of each.
	Variety float32

	// Size is the width at birth. Zero means that of the picture, or 4 for a square.
	Size float32
	// Growth is the share of Size that is added by the end of life: -1 shrinks to nothing.
	Growth float32
	// Color is the tint at birth; zero means white. EndColor is that at the end of
	// life; zero means Color, faded out.
	Color, EndColor draw.Color

	Layer  int16
	Blend  draw.Blend
	Filter draw.Filter
	// Screen places the particles in logical pixels of the screen, over the world.
	Screen bool
}

// puff is the particles that one source made in one tick.
//
// No particle is stored or stepped. Where it is follows from its puff's seed and
// its age, in closed form, so it is worked out only when it is drawn, for that
// very moment.
type puff struct {
	Particle            // with its defaults filled in
	at, trail geom.Vec2 // the source, and the way back to where it was a tick before
	tick      uint64    // at whose end the last was born
	held      uint64    // the ticks since then for which it has stood still
	depth     int       // that of [Particles] at its birth
	seed      uint64
	count     int32
	lag       float32 // seconds from the birth of the first to that of the last
}

// age returns for how many ticks the puff has moved, once the given number have ended.
func (p *puff) age(ticks uint64) float32 {
	lived := ticks - p.tick - 1
	return float32(lived - min(p.held, lived)) // a rewind may have undone some of the hold
}

// paint draws the particles that are alive when the last of them is age old.
func (p *puff) paint(l *draw.List, img *draw.Image, age float32, visible geom.Rect) {
	quad := draw.Quad{Image: img, Src: p.Src, Blend: p.Blend, Filter: p.Filter}
	shape := geom.Vec2{X: 4, Y: 4}
	if img != nil {
		shape = cmp.Or(p.Src.Size(), img.Size())
	}
	shape = shape.Scale(cmp.Or(p.Size, shape.X) / shape.X)
	// Ages differ by less than a tick, so a straight line serves between these two.
	youngest, oldest := p.travel(age), p.travel(age+p.lag)
	if age >= p.Life || !p.bounds(oldest, shape).Overlaps(visible) {
		return
	}
	chance := geom.NewRand(p.seed)
	for i := range p.count {
		a, b := dice(chance.Uint64()), dice(chance.Uint64())
		earlier := float32(p.count-1-i) / float32(p.count)
		t := age + float32(earlier*p.lag)
		worn := t / p.varied(p.Life, a.share(0))
		if t < 0 || worn >= 1 {
			continue
		}
		gone := youngest.Lerp(oldest, earlier)
		start := p.at.Add(p.trail.Scale(earlier)).Add(p.Area.Mul(geom.Vec2{X: a.centered(1), Y: a.centered(2)}))
		velocity := geom.Heading(p.Angle + float32(p.Spread*a.centered(3))).Scale(p.varied(p.Speed, b.share(0)))
		center := start.Add(velocity.Scale(gone.X)).Add(p.Gravity.Scale(gone.Y))

		size := shape.Scale(p.varied(max(0, 1+float32(p.Growth*worn)), b.share(1)))
		along := geom.Vec2{X: 1}
		if p.Spin != 0 {
			along = geom.Heading(float32(2*math.Pi*b.share(2)) + float32(2*p.Spin*b.centered(3)*t))
		}
		quad.Right, quad.Down = along.Scale(size.X), geom.Vec2{X: -along.Y, Y: along.X}.Scale(size.Y)
		quad.Pos, quad.Tint = center.Sub(quad.Right.Add(quad.Down).Scale(0.5)), p.Color.Lerp(p.EndColor, worn)
		l.Quad(quad)
	}
}

func (p *puff) varied(most, share float32) float32 { return most * (1 - float32(p.Variety*share)) }

// travel returns how far a particle of age t has gone: X for each unit of its
// first speed, and Y for each unit of gravity.
func (p *puff) travel(t float32) geom.Vec2 {
	if p.Drag < 1e-5 { // the form below would lose its digits
		return geom.Vec2{X: t, Y: t * t / 2}
	}
	drag := float64(p.Drag)
	coast := (1 - geom.Exp(-drag*float64(t))) / drag
	return geom.Vec2{X: float32(coast), Y: float32((float64(t) - coast) / drag)}
}

// bounds returns a box that holds every particle that has gone no further than given.
func (p *puff) bounds(gone, shape geom.Vec2) geom.Rect {
	flight := gone.Dot(geom.Vec2{X: geom.Abs(p.Speed), Y: p.Gravity.Len()})
	radius := shape.Scale(max(1, 1+p.Growth) / 2).Len()
	return geom.Rect{Min: p.at, Max: p.at}.Grow(flight + p.trail.Len() + p.Area.Scale(0.5).Len() + radius)
}

// dice is four random numbers of 16 bits.
type dice uint64

// share returns one of them, from 0 up to 1.
func (d dice) share(i int) float32 { return float32(float32(uint16(d>>(16*i))) / (1 << 16)) }

// centered returns one of them, from -0.5 up to 0.5.
func (d dice) centered(i int) float32 { return d.share(i) - 0.5 }
