package parcel

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
)

func uniform(player int) draw.Color {
	return [...]draw.Color{0xff6b4aff, 0x3fa9ffff, 0xffcf3fff, 0xc77dffff, 0x3fdcb0ff, 0xff8fc7ff, 0xb5e550ff, 0xf0f0f0ff}[player&7]
}

type (
	figure struct {
		Entity   ecs.Entity
		Rotation *motion.Rotation `ecs:"read"`
		Velocity *motion.Velocity `ecs:"read"`
		Car      *car             `ecs:"read,optional"`
		Goose    *goose           `ecs:"read,optional"`
		Courier  *courier         `ecs:"read,optional"`
		Legs     *legs            `ecs:"read,optional"`
		Owner    *netplay.Owner   `ecs:"read,optional"`
	}
	shownParcel struct {
		Entity ecs.Entity
		Parcel *parcel `ecs:"read"`
	}
)

// cast draws all that moves.
type cast struct {
	pen
	canvas  *render.Canvas
	figures *ecs.Nodes[figure]
	parcels *ecs.Nodes[shownParcel]
	roster  *netplay.Roster
	session *netplay.Session
	clock   *app.Clock
	// lead is how many seconds ahead a client draws the cars: where they will be when
	// the server judges the step that the player takes now.
	lead float32
}

func drawCast(s *app.Setup) func() {
	c := &cast{
		pen:     pen{fonts: render.FontsOf(s)},
		canvas:  render.CanvasOf(s),
		figures: ecs.NodesOf[figure](s),
		parcels: ecs.NodesOf[shownParcel](s),
		roster:  ecs.ReadResource[netplay.Roster](s),
		session: ecs.ReadResource[netplay.Session](s),
		clock:   ecs.ReadResource[app.Clock](s),
	}
	paint := c.paint
	return func() { c.canvas.World(1, paint) }
}

// wave swings between -1 and 1, so many times a second.
func (c *cast) wave(rate float32) float32 {
	return geom.Sin(float32(c.clock.Tick%second) * rate / (second / (2 * math.Pi)))
}

func (c *cast) paint(l *draw.List, _ *render.View) {
	c.List = l
	if c.session.Role == netplay.Client {
		c.lead += (min(float32(c.session.Delay.Milliseconds()+80)/1000, 0.35) - c.lead) / 50
	}
	c.stack(0)
	for f := range c.figures.All() {
		place := c.canvas.Position(f.Entity)
		switch {
		case f.Car != nil:
			c.car(place.Add(geom.Vec2(*f.Velocity).Scale(c.lead)), f)
		case f.Goose != nil:
			c.goose(place, f)
		case f.Courier != nil && f.Owner != nil && f.Owner.Player < len(c.roster.Seats):
			c.courier(place, f)
		}
	}
	for level := 1; level <= maxLoad; level++ {
		c.stack(level)
	}
}

func (c *cast) car(place geom.Vec2, f figure) {
	const glass draw.Color = 0x2d3f5cff
	paint := [...]draw.Color{0xf4f1e8ff, 0xd94f45ff, 0x5bb8d4ff, 0xf2c14eff, 0x7fbf7fff}[f.Car.Paint%5]
	c.rounded(box(place.Add(at(3, 4)), 56, 28), 8, shade)
	c.place(place, f.Rotation.Angle)
	c.shape(0xfff2b026, at(26, -10), at(70, -17), at(70, 17), at(26, 10))
	c.rect(box(at(16, 0), 10, 30), ink)
	c.rect(box(at(-16, 0), 10, 30), ink)
	c.rounded(box(at(0, 0), 56, 26), 8, paint)
	c.rounded(box(at(-3, 0), 32, 21), 6, glass)
	c.rounded(box(at(-5, 0), 18, 19), 3, lighter(paint, 0.25))
	for _, side := range [...]float32{-8, 8} {
		c.rect(box(at(25, side), 4, 5), cream)
		c.rect(box(at(-26, side), 3, 5), alarm)
	}
	c.Pop()
}

func (c *cast) goose(place geom.Vec2, f figure) {
	c.disc(place.Add(at(2, 4)), 12, shade)
	c.place(place, f.Rotation.Angle+float32(c.wave(3)/8))
	if span := 22 + float32(5*c.wave(6)); f.Goose.Angry {
		c.shape(0xe4e4ecff, at(6, 0), at(-8, -span), at(-6, 0), at(-8, span))
	}
	c.shape(0xe4e4ecff, at(-18, 0), at(-6, -7), at(-6, 7))
	c.rounded(box(at(0, 0), 24, 18), 8, draw.White)
	c.rect(box(at(14, 0), 12, 6), draw.White)
	c.shape(0xff9a2eff, at(22, -3), at(31, 0), at(22, 3))
	c.disc(at(20, 0), 5, draw.White)
	c.rect(box(at(21, -3), 2, 2), ink)
	c.rect(box(at(21, 3), 2, 2), ink)
	c.Pop()
	if f.Goose.Angry {
		c.write("HONK", place.Sub(at(0, 28)), outlined(13, cream))
	}
}

func (c *cast) courier(place geom.Vec2, f figure) {
	seat := c.roster.Seats[f.Owner.Player]
	color := uniform(f.Owner.Player)
	if seat.Away || f.Courier.Hearts == 0 {
		color = color.Lerp(tarmac, 0.7)
	}
	c.disc(place.Add(at(3, 4)), 15, shade)
	if f.Courier.Shielded && f.Courier.Hearts > 0 {
		c.disc(place, 22+c.wave(3), cream.Fade(0.4))
	}
	if f.Owner.Player == c.session.Player {
		c.halo(place, f.Legs)
	}
	stride := c.wave(4) * min(geom.Vec2(*f.Velocity).Len()/20, 9)
	c.place(place, f.Rotation.Angle)
	for _, side := range [...]float32{-1, 1} {
		c.rounded(box(at(3+float32(stride*side), float32(6*side)), 13, 7), 3, ink)
		c.disc(at(3-float32(stride*side/2), 14*side), 4, 0xf0c49aff)
	}
	c.rounded(box(at(-1, 0), 18, 30), 8, ink)
	c.rounded(box(at(-1, 0), 15, 27), 7, darker(color, 0.15))
	c.disc(at(7, 0), 7, darker(color, 0.5))
	c.disc(at(0, 0), 9, ink)
	c.disc(at(0, 0), 8, lighter(color, 0.15))
	c.disc(at(0, 0), 2, cream)
	c.Pop()
	for star := 0; star < 3 && f.Courier.Hearts == 0; star++ {
		c.disc(place.Add(geom.Heading(float32(c.clock.Tick%second+uint64(20*star))*math.Pi/30).Scale(17)), 3.5, gold)
	}
	c.write(seat.Name, at(geom.Clamp(place.X, 36, width-36), place.Y+31), outlined(13, lighter(color, 0.5)))
}

// halo marks the player's own courier. It is broken until the next dash is ready.
func (c *cast) halo(place geom.Vec2, l *legs) {
	const beads = 16
	if l == nil || l.Rest == 0 {
		c.Circle(place, 21, draw.Stroke(ink.Fade(0.5), 5))
		c.Circle(place, 21, draw.Stroke(cream, 2.5))
		return
	}
	for i := range beads * (restTicks - l.Rest) / restTicks {
		c.disc(place.Add(geom.Heading(float32(i-beads/4)*2*math.Pi/beads).Scale(21)), 2, cream)
	}
}

// guide marks the door that one of the player's parcels is for, and points the way.
func (c *cast) guide(from geom.Vec2, h house) {
	radius := 35 + float32(3*c.wave(2))
	c.Circle(h.mat, radius, draw.Stroke(darker(h.color, 0.4), 7))
	c.Circle(h.mat, radius, draw.Stroke(cream, 3.5))
	c.place(from, h.mat.Sub(from).Angle())
	c.shape(ink, at(28, -10), at(46, 0), at(28, 10))
	c.shape(lighter(h.color, 0.2), at(30, -6.5), at(42, 0), at(30, 6.5))
	c.Pop()
}

// stack draws the parcels at one height. Those that are carried go by their carrier,
// and so keep up with one that is predicted.
func (c *cast) stack(level int) {
	for p := range c.parcels.All() {
		if p.Parcel.Height != level {
			continue
		}
		place := c.canvas.Position(p.Entity)
		if level == 0 {
			c.rounded(box(place.Add(at(3, 4)), 28, 22), 4, shade)
			place.Y -= float32(p.Parcel.Flight * (flightTicks - p.Parcel.Flight) / 8)
		} else if carrier, ok := c.figures.Get(p.Parcel.Carrier); ok {
			place = c.canvas.Position(carrier.Entity).Sub(at(0, float32(6+21*level)))
			if carrier.Owner != nil && carrier.Owner.Player == c.session.Player {
				c.guide(c.canvas.Position(carrier.Entity), houseOf(p.Parcel.House))
			}
		}
		c.parcel(place, p.Parcel)
	}
}

func (p *pen) parcel(place geom.Vec2, it *parcel) {
	h := houseOf(it.House)
	p.place(place, 0)
	p.rounded(box(at(0, 0), 31, 24), 4, ink)
	p.rounded(box(at(0, 0), 28, 21), 3, [kindCount]draw.Color{cream, 0xb07a45ff, 0xbfe6f5ff, gold}[it.Kind%kindCount])
	switch it.Kind {
	case letter:
		p.shape(paving, at(-13, -10), at(13, -10), at(0, 3))
	case crate:
		p.Line(at(-12, -9), at(12, 9), draw.Stroke(0x7a4f2aff, 3))
		p.Line(at(-12, 9), at(12, -9), draw.Stroke(0x7a4f2aff, 3))
	case vase:
		p.shape(draw.White, at(-13, -2), at(-13, -9), at(-5, -9))
		p.shape(draw.White, at(13, 2), at(13, 9), at(5, 9))
	case express:
		p.shape(alarm, at(-14, -7), at(-25, -7), at(-14, -1))
		p.shape(alarm, at(-14, 1), at(-22, 1), at(-14, 7))
	}
	if it.Broken {
		p.Line(at(-9, -11), at(10, 11), draw.Stroke(ink, 2))
	}
	p.disc(at(0, 0), 8.5, darker(h.color, 0.1))
	p.write(h.sign, at(0, 0), bold(13, draw.White))
	if it.Taken && it.Due < 0 {
		p.write("late", at(32, 0), outlined(12, alarm))
	} else if left := 22 * float32(it.Due) / float32(it.Kind.terms().seconds); it.Taken {
		p.rect(box(at(20, 0), 6, 24), ink)
		p.rect(geom.RectAt(at(18, 11-left), at(4, left)), alarm.Lerp(0x7be07bff, left/22))
	}
	p.Pop()
}
