package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Emit is the name of the system that starts particles, in phase [app.PostTick].
const Emit = "render.emit"

// MaxParticles is the most particles that are alive at once. More do not start.
const MaxParticles = 1 << 18

// maxParticleBatches bounds the memory of particles, at about 6 MB.
const maxParticleBatches = 1 << 15

// Emitter gives off particles at an entity's motion.Position, in a direction that
// turns with its motion.Rotation and is mirrored with it. They stay behind when it
// moves or is despawned.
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
	batches  []particleBatch // oldest first, and so by depth
	count    int             // of the particles in them
	depth    int             // of the stack of scenes; batches of a lower one are frozen
	nextTick uint64          // the tick that is expected; another means a restore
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
func (ps *Particles) Clear() {
	ps.batches = ps.batches[:0]
	ps.count = 0
}

// SetSceneDepth says how many scenes are stacked up. Particles that were born at a
// lower depth stand still, as under a pause menu, and those of a higher one are
// removed. Package scene calls it in each tick; a game that pauses in a way of its
// own may call it instead.
func (ps *Particles) SetSceneDepth(depth int) {
	if depth < ps.depth {
		ps.remove(func(p particleBatch) bool { return p.depth > depth })
	}
	ps.depth = depth
}

func (ps *Particles) remove(which func(particleBatch) bool) {
	ps.batches = slices.DeleteFunc(ps.batches, which)
	ps.count = 0
	for i := range ps.batches {
		ps.count += int(ps.batches[i].count)
	}
}

// beginTick drops the batches that are dead or not yet born, and keeps those under a
// stacked scene from ageing.
func (ps *Particles) beginTick(clock *app.Clock) {
	if clock.Tick < ps.nextTick { // ticks are being run again, and must not be counted twice
		for i := 0; i < len(ps.batches) && ps.batches[i].depth < ps.depth; i++ {
			frozen := &ps.batches[i].frozenTicks
			*frozen -= min(*frozen, ps.nextTick-clock.Tick)
		}
	}
	const sweepEvery = 8 // ticks; a dead batch draws nothing, so it can wait
	if clock.Tick%sweepEvery == 0 || clock.Tick != ps.nextTick {
		ps.remove(func(p particleBatch) bool {
			return p.tick >= clock.Tick || p.age(clock.Tick)*clock.Step >= p.Life
		})
	}
	for i := 0; i < len(ps.batches) && ps.batches[i].depth < ps.depth; i++ {
		ps.batches[i].frozenTicks++
	}
	ps.nextTick = clock.Tick + 1
}

// add starts as much of a batch as there is room for, and fills in its defaults.
func (ps *Particles) add(p particleBatch) {
	p.count = min(p.count, int32(MaxParticles-ps.count))
	if p.count <= 0 || len(ps.batches) == maxParticleBatches {
		return
	}
	if !p.filled {
		p.Particle = ecs.WithDefaults(p.Particle)
	}
	p.Life = positiveOr(p.Life, 0)
	p.Drag = positiveOr(p.Drag, 0)
	p.Variety = min(positiveOr(p.Variety, 0), 1)
	p.Color = cmp.Or(p.Color, draw.White)
	p.EndColor = cmp.Or(p.EndColor, p.Color&^0xff)
	p.depth = ps.depth
	ps.batches = append(ps.batches, p)
	ps.count += int(p.count)
}

type emitterColumns struct {
	Entities   []ecs.Entity
	Emitters   []Emitter         `ecs:"read"`
	Positions  []motion.Position `ecs:"read"`
	Velocities []motion.Velocity `ecs:"read,optional"`
	Rotations  []motion.Rotation `ecs:"read,optional"`
}

func emit(s *app.Setup) func() {
	particles := ParticlesOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	q := ecs.QueryOf[emitterColumns](s)
	mirrors := motion.MirrorsOf(s)
	bursts := ecs.ReceiverOf[Burst](s)
	return func() {
		particles.beginTick(clock)
		rand := geom.NewRand(clock.Tick)
		for _, b := range bursts.Read() {
			particles.add(particleBatch{Particle: b.Particle, source: b.At, count: b.Count, tick: clock.Tick, seed: rand.Uint64()})
		}
		for c := range q.Chunks() {
			for i := range c.Emitters {
				if count := c.due(i, clock); count > 0 {
					particles.add(c.batch(i, mirrors.Of(c.Entities[i]), clock, count, rand.Uint64()))
				}
			}
		}
	}
}

// due returns how many particles an emitter starts in this tick: how many whole
// numbers rate·time passes in it. So no remainder need be kept.
func (c *emitterColumns) due(i int, clock *app.Clock) int32 {
	rate := min(positiveOr(c.Emitters[i].Rate, 0), 1e9)
	perTick := float64(rate * clock.Step)
	// A phase for each entity keeps slow emitters from all firing together. 159/256 is
	// near the golden ratio's 0.618, which spreads successive indexes evenly.
	phase := float64(float32(c.Entities[i].Index()*159%256) / 256)
	before := float64(perTick*float64(clock.Tick)) + phase
	return geom.Int32(geom.Floor(before+perTick) - geom.Floor(before))
}

func (c *emitterColumns) batch(i int, mirror motion.Mirror, clock *app.Clock, count int32, seed uint64) particleBatch {
	e := &c.Emitters[i]
	p := particleBatch{Particle: e.Particle, count: count, tick: clock.Tick, seed: seed, birthSpan: clock.Step}
	offset := mirror.Vec(e.Offset)
	p.Angle = mirror.Angle(p.Angle)
	if c.Rotations != nil {
		offset = offset.Rotate(c.Rotations[i].Angle)
		p.Angle += c.Rotations[i].Angle
	}
	p.source = geom.Vec2(c.Positions[i]).Add(offset)
	if c.Velocities != nil {
		p.trail = geom.Vec2(c.Velocities[i]).Scale(-clock.Step)
	}
	return p
}
