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
	Turn    float32 // the pilot's whim, in radians a second
	Dodge   float32 // 1 or -1 while it turns from a rock
	Mood    float32 // seconds until the next whim

	Trail [trailMarks]geom.Vec2 // where the pilot has been, latest first
	Since float32               // how far it has gone since Trail[0], in links
}

// schools is the resource that holds them all.
type schools struct{ All []school }

// of returns the school of a berth, even one that an inspector has meddled with.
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
	ahead, behind := s.Trail[i].Sub(s.Trail[i+1]), s.Trail[i+1].Sub(s.Trail[i+2])
	way := ahead.Lerp(behind, t)
	at = s.Trail[i+1].Add(ahead.Scale((1 - t) * (1 - t) / 2)).Sub(behind.Scale(t * t / 2))
	way = way.Scale(schoolLinks / s.Length)
	return at.Add(left(way).Scale(b.Side * s.Width / 2)), way.Scale(s.Speed)
}

// left returns v turned a quarter of the way round, against the clock.
func left(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: v.Y, Y: -v.X} }

// pilotage moves the pilots. It holds only scratch memory.
type pilotage struct {
	flock spatial.Flock
	marks []spatial.Boid
	seen  []spatial.Neighborhood
}

// marksPerSchool is a school's pilot, and every third mark of its trail.
const marksPerSchool = 1 + trailMarks/3

func (g *game) movePilots(s *app.Setup) func() {
	all, clock, r := ecs.ResourceOf[schools](s), ecs.ReadResource[app.Clock](s), ecs.RandOf(s)
	var p pilotage
	return func() { p.advance(all.All, g.waters, clock.Step, r) }
}

func (p *pilotage) advance(schools []school, w *waters, dt float32, r *geom.Rand) {
	p.marks = p.marks[:0]
	for i := range schools {
		s := &schools[i]
		look := s.Pilot.Add(geom.Heading(s.Heading).Scale(s.Width / 2))
		p.marks = append(p.marks, spatial.Boid{Position: look, Group: uint32(i)})
		for mark := range marksPerSchool - 1 {
			p.marks = append(p.marks, spatial.Boid{Position: s.Trail[3*mark], Group: uint32(i)})
		}
	}
	p.flock.Sight, p.flock.Space, p.flock.Bounds = pilotSight*w.scale, w.scale, w.bounds
	p.seen = p.flock.AppendNeighborhoods(p.seen[:0], p.marks)
	for i := range schools {
		schools[i].roam(p.seen[i*marksPerSchool].Strangers.Scale(1/p.flock.Sight), w, dt, r)
	}
}

// roam moves the pilot. Others points to the schools near it.
func (s *school) roam(others geom.Vec2, w *waters, dt float32, r *geom.Rand) {
	// At this rate of turn the head of the school meets its tail, and it mills.
	mill := min(2*math.Pi*s.Speed/s.Length, 0.8)
	if s.Mood -= dt; s.Mood <= 0 {
		s.Turn, s.Mood = r.Range(-0.9, 0.9)*mill, r.Range(0.8, 2)/mill
		if r.IntN(7) == 0 {
			s.Turn, s.Mood = mill*float32(2*r.IntN(2)-1), r.Range(10, 20)/mill
		}
	}
	way := geom.Heading(s.Heading)
	home := s.Home.Sub(s.Pilot)
	longing := geom.Clamp(home.Len()/(float32(s.Length/3)+float32(250*w.scale))-1, 0, 1)
	turn := geom.Lerp(s.Turn, float32(geom.Atan2(way.Cross(home), way.Dot(home))*mill), longing)
	turn = geom.Clamp(turn-float32(way.Cross(others)*mill*1.2), -mill, mill)
	if dodge := s.dodge(way, w); dodge != 0 {
		turn = dodge
	}
	s.Heading = wrapAngle(s.Heading + float32(turn*dt))
	s.Pilot = w.bounds.Clamp(s.Pilot.Add(w.shore.slide(s.Pilot, way.Scale(s.Speed), 0).Scale(dt)))
	for s.Since += s.Speed * dt * schoolLinks / s.Length; s.Since >= 1; s.Since-- {
		copy(s.Trail[1:], s.Trail[:])
		s.Trail[0] = s.Pilot
	}
}

// dodge returns the rate of turn that avoids a rock ahead, or 0 if there is none.
// The pilot keeps to the side that it first chose, or it would dither in a corner.
func (s *school) dodge(way geom.Vec2, w *waters) float32 {
	margin := float32(s.Width/2) + float32(120*w.scale)
	here, ahead := w.shore.at(s.Pilot), w.shore.at(s.Pilot.Add(way.Scale(margin)))
	if ahead.clearance > min(margin, here.clearance+float32(margin/5)) {
		s.Dodge = 0
		return 0
	}
	if s.Dodge == 0 {
		s.Dodge = 1
		if way.Cross(here.away.Add(ahead.away)) < 0 {
			s.Dodge = -1
		}
	}
	return s.Dodge * s.Speed / margin * geom.Clamp(2-float32(1.5*ahead.clearance/margin), 0.5, 2)
}
