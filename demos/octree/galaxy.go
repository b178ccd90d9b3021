package octree

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// radius is that of the galaxy, whose disc lies in the x-z plane.
const radius = 400

// body is where a thing is, and how far it came in the last tick.
type body struct{ At, Step geom.Vec3 }

// orbit is an ellipse about the origin.
type orbit struct {
	Major, Minor geom.Vec3
	// Phase is the cosine and sine of the angle gone round, and Turn those of a tick's share.
	Phase, Turn geom.Vec2
}

// cube makes a body one of the boxes in the octree.
type cube struct {
	Side  float32
	Color draw.Color
}

// model makes a body a spinning copy of one of the meshes.
type model struct {
	Mesh              int32
	Axis              geom.Vec3
	Size, Angle, Spin float32 // Spin is in radians a tick
	Color             draw.Color
}

// place returns the model's transform, the given share of a tick ago.
func (m *model) place(b *body, ago float32) geom.Transform3 {
	return geom.Scaling3(splat(m.Size)).
		Then(geom.Rotation3(m.Axis, m.Angle-float32(m.Spin*ago))).
		Then(geom.Translation3(b.At.Sub(b.Step.Scale(ago))))
}

func splat(x float32) geom.Vec3 { return geom.Vec3{X: x, Y: x, Z: x} }

// newOrbit returns an orbit whose ellipse is turned further the larger it is.
// Neighbouring ones then crowd together along two arms, which never wind up.
func newOrbit(size, height float32, r *geom.Rand) orbit {
	along := geom.Heading(float32(size*(6.5/radius)) + float32(nearlyNormal(r)*0.1))
	return orbit{
		Major: geom.Vec3{X: along.X * size, Y: nearlyNormal(r) * height, Z: along.Y * size},
		Minor: geom.Vec3{X: -along.Y * size * 0.72, Y: nearlyNormal(r) * height, Z: along.X * size * 0.72},
		Phase: geom.Heading(r.Range(-math.Pi, math.Pi)),
		Turn:  geom.Heading(-r.Range(0.3, 0.4) / (size + 40)),
	}
}

func (o *orbit) position() geom.Vec3 { return o.Major.Scale(o.Phase.X).Add(o.Minor.Scale(o.Phase.Y)) }

// nearlyNormal returns a number from -3 to 3, most often near 0.
func nearlyNormal(r *geom.Rand) float32 { return r.Range(-1, 1) + r.Range(-1, 1) + r.Range(-1, 1) }

type flier struct {
	Body  body
	Orbit orbit
	Cube  cube
}

func newFlier(r *geom.Rand) flier {
	out := geom.Pow(r.Float32(), 0.78)
	big := geom.Pow(r.Float32(), 9)
	height := geom.Lerp(6, 4, out)
	if r.IntN(12) == 0 {
		height = 45 // the halo
	}
	o := newOrbit(geom.Lerp(66, radius, out), height, r)
	color := draw.Color(0xf09040ff).Lerp(0xe85aa8ff, out*4).Lerp(0x3f8cffff, float32(out*2.6)-0.5)
	if r.IntN(14) == 0 {
		color = 0xb8fff0ff
	}
	return flier{body{At: o.position()}, o, cube{geom.Lerp(0.45, 2.2, big), color}}
}

type moon struct {
	Body  body
	Orbit orbit
	Model model
}

const moons = 48

func newMoon(i int, r *geom.Rand) moon {
	o := newOrbit(r.Range(120, radius), 22, r)
	colors := [...]draw.Color{0x9aa7c7ff, 0x58e0c8ff, 0xc59bffff}
	return moon{body{At: o.position()}, o, model{
		Mesh: int32(rockMesh + i%3), Axis: geom.Vec3{X: nearlyNormal(r), Y: 1, Z: nearlyNormal(r)},
		Size: r.Range(5, 11), Angle: r.Range(0, 6), Spin: r.Range(0.004, 0.016), Color: colors[i%3],
	}}
}

//go:noinline
func populate(count int) app.System {
	return func(s *app.Setup) func() {
		fliers := ecs.BundleOf[flier](s)
		satellites := ecs.BundleOf[moon](s)
		r := ecs.RandOf(s)
		return func() {
			satellites.Spawn(moon{Orbit: orbit{Phase: geom.Heading(0), Turn: geom.Heading(0)}, Model: model{
				Mesh: knotMesh, Axis: geom.Vec3{X: 0.4, Y: 1}, Size: 46, Spin: 0.005, Color: 0xffbf69ff,
			}})
			for i := range moons {
				satellites.Spawn(newMoon(i, r))
			}
			for range count {
				fliers.Spawn(newFlier(r))
			}
		}
	}
}

func fly(s *app.Setup) func() {
	type orbiters struct {
		Body  []body
		Orbit []orbit
		Model []model `ecs:"optional"`
	}
	query := ecs.QueryOf[orbiters](s)
	advance := func(c orbiters, _ *ecs.Task) {
		for i := range c.Orbit {
			o := &c.Orbit[i]
			b := &c.Body[i]
			// Multiplying the two as complex numbers adds their angles, with no trigonometry.
			o.Phase = o.Turn.Scale(o.Phase.X).Add(geom.Vec2{X: -o.Turn.Y, Y: o.Turn.X}.Scale(o.Phase.Y)).Unit()
			at := o.position()
			b.Step = at.Sub(b.At)
			b.At = at
		}
		for i := range c.Model {
			c.Model[i].Angle = wrap(c.Model[i].Angle + c.Model[i].Spin)
		}
	}
	return func() { query.Parallel(advance) }
}

// wrap keeps an angle that is at most one turn out between 0 and 2π, where it is precise.
func wrap(angle float32) float32 {
	switch {
	case angle > 2*math.Pi:
		return angle - 2*math.Pi
	case angle < 0:
		return angle + 2*math.Pi
	}
	return angle
}
