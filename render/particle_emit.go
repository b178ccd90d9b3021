package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Emit is the name of the system that starts particles, in phase [app.PostTick].
const Emit = "render.emit"

// MaxParticles is the most particles that are alive at once. More do not start.
const MaxParticles = 1 << 18

// maxPuffs bounds the memory of particles, at about 6 MB.
const maxPuffs = 1 << 15

// Emitter gives off particles at an entity's motion.Position, in a direction that
// turns with its motion.Rotation. They stay behind when it moves or is despawned.
type Emitter struct {
	Particle Particle
	// Rate is particles a second. Zero turns the emitter off.
	Rate float32
	// Offset moves the source, and turns with the entity.
	Offset geom.Vec2
}

// Burst is the event that starts many particles at once, with no entity.
type Burst struct {
	Particle Particle
	At       geom.Vec2
	Count    int32
}

// Particles holds the live particles. They follow the ticks, so they pause with
// the game and are the same in every run, but they are outside the simulation: they
// are not saved or hashed, and after a restore only those that had been born remain.
type Particles struct {
	puffs []puff // oldest first, and so by depth
	count int
	depth int
	next  uint64 // the tick that is expected
}

// ParticlesOf returns the world's particles, and declares a write of them. It
// panics if [Plugin] has not been used.
func ParticlesOf(s ecs.Scope) *Particles {
	if !ecs.HasResource[Particles](s) {
		panic("render: the world has no particles: use render.Plugin first")
	}
	return ecs.ResourceOf[Particles](s)
}

// Clear removes every particle, as at a change of scene.
func (ps *Particles) Clear() { ps.puffs, ps.count = ps.puffs[:0], 0 }

// setDepth is [backstage.Stacking.SetDepth].
func (ps *Particles) setDepth(depth int) {
	if depth < ps.depth {
		ps.remove(func(p puff) bool { return p.depth > depth })
	}
	ps.depth = depth
}

func (ps *Particles) remove(which func(puff) bool) {
	ps.count, ps.puffs = 0, slices.DeleteFunc(ps.puffs, which)
	for i := range ps.puffs {
		ps.count += int(ps.puffs[i].count)
	}
}

// begin opens a tick. It forgets the particles that are dead or are not born before
// it, and holds back those that stand still.
func (ps *Particles) begin(clock *app.Clock) {
	if clock.Tick%8 == 0 || clock.Tick != ps.next {
		ps.remove(func(p puff) bool { return p.tick >= clock.Tick || p.age(clock.Tick)*clock.Step >= p.Life })
	}
	for i := 0; i < len(ps.puffs) && ps.puffs[i].depth < ps.depth; i++ {
		ps.puffs[i].held++
	}
	ps.next = clock.Tick + 1
}

func (ps *Particles) add(p puff) {
	if p.count = min(p.count, int32(MaxParticles-ps.count)); p.count <= 0 || len(ps.puffs) == maxPuffs {
		return
	}
	p.Life, p.Drag, p.Variety = positiveOr(p.Life, 1), positiveOr(p.Drag, 0), min(positiveOr(p.Variety, 0), 1)
	p.depth, p.Color = ps.depth, cmp.Or(p.Color, draw.White)
	p.EndColor = cmp.Or(p.EndColor, p.Color&^0xff)
	ps.puffs, ps.count = append(ps.puffs, p), ps.count+int(p.count)
}

type emitting struct {
	Entities   []ecs.Entity
	Emitters   []Emitter         `ecs:"read"`
	Positions  []motion.Position `ecs:"read"`
	Velocities []motion.Velocity `ecs:"read,optional"`
	Rotations  []motion.Rotation `ecs:"read,optional"`
}

func emit(s *app.Setup) func() {
	particles, clock := ParticlesOf(s), ecs.ReadResource[app.Clock](s)
	q, bursts := ecs.QueryOf[emitting](s), ecs.ReceiverOf[Burst](s)
	return func() {
		particles.begin(clock)
		chance := geom.NewRand(clock.Tick)
		for _, b := range bursts.Read() {
			particles.add(puff{Particle: b.Particle, at: b.At, count: b.Count, tick: clock.Tick, seed: chance.Uint64()})
		}
		for c := range q.Chunks() {
			for i := range c.Emitters {
				if count := c.due(i, clock); count > 0 {
					particles.add(c.puff(i, clock, count, chance.Uint64()))
				}
			}
		}
	}
}

// due returns how many particles an emitter starts in this tick. It follows from
// the time, so no remainder need be kept; the entity shifts it, so that slow
// emitters do not all fire together.
func (c *emitting) due(i int, clock *app.Clock) int32 {
	rate := min(positiveOr(c.Emitters[i].Rate, 0), 1e9)
	perTick := float64(rate * clock.Step)
	before := float64(perTick*float64(clock.Tick)) + float64(float32(c.Entities[i].Index()*159%256)/256)
	return geom.Int32(geom.Floor(before+perTick) - geom.Floor(before))
}

func (c *emitting) puff(i int, clock *app.Clock, count int32, seed uint64) puff {
	e := &c.Emitters[i]
	p := puff{Particle: e.Particle, count: count, tick: clock.Tick, seed: seed, lag: clock.Step}
	offset := e.Offset
	if c.Rotations != nil {
		offset, p.Angle = offset.Rotate(c.Rotations[i].Angle), p.Angle+c.Rotations[i].Angle
	}
	p.at = geom.Vec2(c.Positions[i]).Add(offset)
	if c.Velocities != nil {
		p.trail = geom.Vec2(c.Velocities[i]).Scale(-clock.Step)
	}
	return p
}

type shownPuff struct {
	*puff
	image *draw.Image
}

func drawParticles(s *app.Setup) func() {
	canvas, particles, clock := CanvasOf(s), ParticlesOf(s), ecs.ReadResource[app.Clock](s)
	images := Images(ecs.ReadResource[asset.Store](s))
	shelves := overSprites[shownPuff]{paint: func(l *draw.List, puffs []shownPuff) {
		visible := l.Visible()
		for _, p := range puffs {
			age := p.age(clock.Tick)
			if p.depth == particles.depth {
				age -= canvas.Behind()
			}
			p.paint(l, p.image, float32(age*clock.Step), visible)
		}
	}}
	return func() {
		shelves.reset()
		for i := range particles.puffs {
			p := shownPuff{puff: &particles.puffs[i]}
			if p.Image != 0 {
				var err error
				if p.image, err = images.Get(p.Image); err != nil {
					s.Fail(err)
					continue
				}
			}
			if p.tick < clock.Tick {
				shelves.add(canvas, p.Layer, p.Screen, p)
			}
		}
	}
}
