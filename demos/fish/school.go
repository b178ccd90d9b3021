package fish

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// school is some fish that swim together. Their neighbours alone would in time
// sweep them all into a few heaps. So a school has an unseen pilot, which roams
// about its home, keeps clear of rocks and of other schools, and leaves a trail.
// A fish is drawn gently to its berth on that trail.
type school struct {
	Kind int32
	// Speed, Length and Width are in pixels of the map.
	Speed, Length, Width float32

	Home    geom.Vec2
	Pilot   geom.Vec2
	Heading float32
	Turn    float32 // the rate at which it wanders, in radians a second
	Dodge   float32 // 1 or -1 while it turns from a rock
	Mood    float32 // seconds until it picks another Turn

	Trail [trailMarks]geom.Vec2 // where the pilot has been, latest first
	Since float32               // how far it has gone since Trail[0], in links
}

// schools is the resource that holds them all.
type schools struct{ All []school }

// of returns the school of a berth, even one that an inspector has edited.
func (s *schools) of(b berth) *school { return &s.All[min(uint32(b.School), uint32(len(s.All)-1))] }

// berth is a fish's place in its school.
type berth struct {
	School int32
	Back   float32 // from 0 at the head to 1 at the tail
	Side   float32 // from -1 to 1
	Size   float32 // the scale of its sprite when it is grown
}

const (
	trailMarks = 16
	// schoolLinks is how many links of the trail the school covers.
	schoolLinks = trailMarks - 3
	// roomPerFish is the area that a fish takes in its school.
	roomPerFish = 330
	// pilotSight is how far from itself a pilot minds other schools.
	pilotSight = 420
)

func newSchool(members int, at geom.Vec2, scale float32, r *geom.Rand) school {
	slenderness := r.Range(3.5, 8)
	width := geom.Sqrt(float32(max(members, 20))*roomPerFish/(slenderness*math.Pi/4)) * scale
	s := school{
		Speed: r.Range(72, 100) * scale, Length: width * slenderness, Width: width,
		Home: at, Pilot: at, Heading: r.Range(-math.Pi, math.Pi),
	}
	for i := range s.Trail {
		s.Trail[i] = at
	}
	return s
}

// newBerth picks a place in an oval.
func newBerth(school int, r *geom.Rand) berth {
	p := geom.Heading(r.Range(-math.Pi, math.Pi)).Scale(geom.Sqrt(r.Float32()))
	back := float32((p.X + 1) / 2)
	return berth{School: int32(school), Back: back, Side: p.Y * geom.Lerp(1.25, 0.7, back)}
}

// place returns where a berth is now, and the velocity of the trail there.
func (s *school) place(b berth) (at, velocity geom.Vec2) {
	links := float32(geom.Clamp(b.Back, 0, 1)*schoolLinks) + 1 - s.Since
	i := min(geom.Int32(links), trailMarks-3)
	t := links - float32(i)
	// A quadratic spline through the trail has no corners for the fish to jerk at.
	ahead := s.Trail[i].Sub(s.Trail[i+1])
	behind := s.Trail[i+1].Sub(s.Trail[i+2])
	dir := ahead.Lerp(behind, t)
	at = s.Trail[i+1].Add(ahead.Scale((1 - t) * (1 - t) / 2)).Sub(behind.Scale(t * t / 2))
	dir = dir.Scale(schoolLinks / s.Length)
	return at.Add(left(dir).Scale(b.Side * s.Width / 2)), dir.Scale(s.Speed)
}

// left returns v turned a quarter of the way round, against the clock.
func left(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: v.Y, Y: -v.X} }

// pilotSteering moves the pilots. It holds only scratch memory.
type pilotSteering struct {
	flock spatial.Flock
	marks []spatial.Boid
	seen  []spatial.Neighborhood
}

// marksPerSchool is a school's pilot, and every third mark of its trail.
const marksPerSchool = 1 + trailMarks/3

func (g *game) movePilots(s *app.Setup) func() {
	all := ecs.ResourceOf[schools](s)
	clock := ecs.ReadResource[app.Clock](s)
	r := ecs.RandOf(s)
	var p pilotSteering
	return func() { p.advance(all.All, g.waters, clock.Step, r) }
}

func (p *pilotSteering) advance(schools []school, w *waters, dt float32, r *geom.Rand) {
	p.marks = p.marks[:0]
	for i := range schools {
		s := &schools[i]
		look := s.Pilot.Add(geom.Heading(s.Heading).Scale(s.Width / 2))
		p.marks = append(p.marks, spatial.Boid{Position: look, Group: uint32(i)})
		for mark := range marksPerSchool - 1 {
			p.marks = append(p.marks, spatial.Boid{Position: s.Trail[3*mark], Group: uint32(i)})
		}
	}
	p.flock.Sight = pilotSight * w.scale
	p.flock.Space = w.scale
	p.flock.Bounds = w.bounds
	p.seen = p.flock.AppendNeighborhoods(p.seen[:0], p.marks)
	for i := range schools {
		schools[i].roam(p.seen[i*marksPerSchool].Strangers.Scale(1/p.flock.Sight), w, dt, r)
	}
}

// roam moves the pilot. The vector others points to the schools near it.
func (s *school) roam(others geom.Vec2, w *waters, dt float32, r *geom.Rand) {
	// At this rate of turn the head of the school meets its tail, and it mills.
	mill := min(2*math.Pi*s.Speed/s.Length, 0.8)
	s.Mood -= dt
	if s.Mood <= 0 {
		s.Turn = r.Range(-0.9, 0.9) * mill
		s.Mood = r.Range(0.8, 2) / mill
		if r.IntN(7) == 0 {
			s.Turn = mill * float32(2*r.IntN(2)-1)
			s.Mood = r.Range(10, 20) / mill
		}
	}

	// Blend that with turning for home and away from other schools. A rock overrides all.
	dir := geom.Heading(s.Heading)
	home := s.Home.Sub(s.Pilot)
	homing := geom.Clamp(home.Len()/(float32(s.Length/3)+float32(250*w.scale))-1, 0, 1)
	turn := geom.Lerp(s.Turn, float32(geom.Atan2(dir.Cross(home), dir.Dot(home))*mill), homing)
	turn = geom.Clamp(turn-float32(dir.Cross(others)*mill*1.2), -mill, mill)
	if dodge := s.dodge(dir, w); dodge != 0 {
		turn = dodge
	}

	// Move, and leave a mark on the trail for each link covered.
	s.Heading = wrapAngle(s.Heading + float32(turn*dt))
	s.Pilot = w.bounds.Clamp(s.Pilot.Add(w.shore.slide(s.Pilot, dir.Scale(s.Speed), 0).Scale(dt)))
	s.Since += s.Speed * dt * schoolLinks / s.Length
	for ; s.Since >= 1; s.Since-- {
		copy(s.Trail[1:], s.Trail[:])
		s.Trail[0] = s.Pilot
	}
}

// dodge returns the rate of turn that avoids a rock ahead, or 0 if there is none.
// The pilot keeps to the side that it first chose, or it would dither in a corner.
func (s *school) dodge(dir geom.Vec2, w *waters) float32 {
	margin := float32(s.Width/2) + float32(120*w.scale)
	here := w.shore.at(s.Pilot)
	ahead := w.shore.at(s.Pilot.Add(dir.Scale(margin)))
	if ahead.clearance > min(margin, here.clearance+float32(margin/5)) {
		s.Dodge = 0
		return 0
	}
	if s.Dodge == 0 {
		s.Dodge = 1
		if dir.Cross(here.away.Add(ahead.away)) < 0 {
			s.Dodge = -1
		}
	}
	return s.Dodge * s.Speed / margin * geom.Clamp(2-float32(1.5*ahead.clearance/margin), 0.5, 2)
}
