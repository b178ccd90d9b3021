package render

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
)

// Particle describes how the particles of an [Emitter] or a [Burst] look and move.
// Times are seconds. Its zero value is a white square that fades where it is.
type Particle struct {
	// Image is an id in [Images], and Src the part of it to show, or zero for all.
	// With no image a particle is a square.
	Image asset.ID
	Src   geom.Rect
	// Life is how long a particle lasts.
	Life float32 `default:"1"`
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

	// Size is the width at birth. If none is given it is that of the picture, or 4 for a square.
	Size float32 `default:"derived"`
	// Growth is the share of Size that is added by the end of life: -1 shrinks to nothing.
	Growth float32
	// Color is the tint at birth.
	Color draw.Color `default:"0xffffffff"`
	// EndColor is that at the end of life. With none it is Color, faded out.
	EndColor draw.Color

	Layer  int16
	Blend  draw.Blend
	Filter draw.Filter
	// Screen places the particles in logical pixels of the screen, over the world.
	Screen bool
	// Material has a shader draw the particles.
	Material Material

	filled   bool `default:"filled"`
	autoSize bool // no Size has been given
}

// DeriveDefaults notes whether a Size was given. The world calls it.
func (p *Particle) DeriveDefaults() {
	if schema.Omitted(&p.Size) {
		p.autoSize = true
	}
}

// particleBatch is the particles that one source made in one tick.
//
// No particle is stored or stepped. Its state follows in closed form from the batch's
// seed and age, so it is worked out only when it is drawn, for that very moment.
// Births are spread evenly over birthSpan and along trail, so that a moving emitter
// leaves a line and not a clump each tick.
type particleBatch struct {
	Particle              // with its defaults filled in
	source      geom.Vec2 // where the last was born
	trail       geom.Vec2 // from source to where it was a tick before
	tick        uint64    // at whose end the last was born
	frozenTicks uint64    // the ticks since then that it spent under a stacked scene
	depth       int       // that of [Particles] at its birth
	seed        uint64
	count       int32
	birthSpan   float32 // seconds from the birth of the first to that of the last
}

// age returns for how many ticks the batch has moved, once the given number have ended.
func (p *particleBatch) age(ticks uint64) float32 {
	lived := ticks - p.tick - 1
	return float32(lived - min(p.frozenTicks, lived)) // a rewind may have undone some frozen ticks
}

// paint draws the particles that are alive when the youngest is age seconds old.
func (p *particleBatch) paint(l *draw.List, img *draw.Image, age float32, visible geom.Rect) {
	// The size at birth keeps the picture's proportions.
	baseSize := geom.Vec2{X: 4, Y: 4}
	if img != nil {
		baseSize = cmp.Or(p.Src.Size(), img.Size())
	}
	if !p.autoSize || p.Size != 0 {
		baseSize = baseSize.Scale(p.Size / baseSize.X)
	}

	// Ages differ by less than a tick, so each particle interpolates between these two.
	youngest := p.displacement(age)
	oldest := p.displacement(age + p.birthSpan)
	if age >= p.Life || !p.bounds(oldest, baseSize).Overlaps(visible) {
		return
	}

	quad := draw.Quad{Image: img, Src: p.Src, Blend: p.Blend, Filter: p.Filter}
	rand := geom.NewRand(p.seed)
	for i := range p.count {
		// Dead particles draw their numbers too, so that each gets the same in every frame.
		a := random4(rand.Uint64()) // life, x, y, direction
		b := random4(rand.Uint64()) // speed, size, first angle, spin

		// Its age, and the share of its life that has passed.
		earlier := float32(p.count-1-i) / float32(p.count)
		t := age + float32(earlier*p.birthSpan)
		progress := t / p.varied(p.Life, a.unit(0))
		if t < 0 || progress >= 1 {
			continue
		}

		// Its centre.
		scatter := p.Area.Mul(geom.Vec2{X: a.centered(1), Y: a.centered(2)})
		start := p.source.Add(p.trail.Scale(earlier)).Add(scatter)
		direction := geom.Heading(p.Angle + float32(p.Spread*a.centered(3)))
		velocity := direction.Scale(p.varied(p.Speed, b.unit(0)))
		moved := youngest.Lerp(oldest, earlier)
		center := start.Add(velocity.Scale(moved.X)).Add(p.Gravity.Scale(moved.Y))

		// Its size, rotation and colour.
		growth := max(0, 1+float32(p.Growth*progress))
		size := baseSize.Scale(p.varied(growth, b.unit(1)))
		along := geom.Vec2{X: 1}
		if p.Spin != 0 {
			along = geom.Heading(float32(2*math.Pi*b.unit(2)) + float32(2*p.Spin*b.centered(3)*t))
		}
		quad.Right = along.Scale(size.X)
		quad.Down = geom.Vec2{X: -along.Y, Y: along.X}.Scale(size.Y)
		quad.Pos = center.Sub(quad.Right.Add(quad.Down).Scale(0.5))
		quad.Tint = p.Color.Lerp(p.EndColor, progress)
		l.Quad(quad)
	}
}

// varied returns value, less what Variety takes off for a random number from 0 to 1.
func (p *particleBatch) varied(value, random float32) float32 {
	return value * (1 - float32(p.Variety*random))
}

// displacement returns how far a particle of age t has gone: X for each unit of its
// initial velocity, and Y for each unit of gravity. It solves v' = gravity - drag·v.
func (p *particleBatch) displacement(t float32) geom.Vec2 {
	// Y below divides a rounding error of 1e-16 by drag², which at this drag is still
	// only 1e-6, while leaving the drag out errs by a share of drag·t.
	const minDrag = 1e-5
	if p.Drag < minDrag {
		return geom.Vec2{X: t, Y: t * t / 2}
	}
	drag := float64(p.Drag)
	perVelocity := (1 - geom.Exp(-drag*float64(t))) / drag
	perGravity := (float64(t) - perVelocity) / drag
	return geom.Vec2{X: float32(perVelocity), Y: float32(perGravity)}
}

// bounds returns a box that holds every particle of at most the given displacement.
func (p *particleBatch) bounds(displacement, baseSize geom.Vec2) geom.Rect {
	flight := displacement.Dot(geom.Vec2{X: geom.Abs(p.Speed), Y: p.Gravity.Len()})
	radius := baseSize.Scale(max(1, 1+p.Growth) / 2).Len()
	return geom.Rect{Min: p.source, Max: p.source}.Grow(flight + p.trail.Len() + p.Area.Scale(0.5).Len() + radius)
}

// random4 is four random numbers of 16 bits.
type random4 uint64

// unit returns one of them, from 0 up to 1.
func (d random4) unit(i int) float32 { return float32(float32(uint16(d>>(16*i))) / (1 << 16)) }

// centered returns one of them, from -0.5 up to 0.5.
func (d random4) centered(i int) float32 { return d.unit(i) - 0.5 }
