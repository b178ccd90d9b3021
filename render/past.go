package render

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// past holds where things were before the last tick. It is outside the world, so
// interpolation costs a game no component and leaves its hash alone. Whatever has
// no past, because it is new or was teleported, is drawn where it is now.
type past struct {
	positions history[geom.Vec2]
	angles    history[float32]
	scales    history[geom.Vec2]
	cameras   []pastCamera

	tick  uint64                           // the clock when they were copied
	jumps *ecs.Receiver[motion.Teleported] // since then
	// back is how far to go from the present towards the past, from 0 to 1.
	back float32
}

type pastCamera struct {
	entity ecs.Entity
	Camera
}

// history is one value for each entity index.
type history[T any] struct{ entries []entry[T] }

type entry[T any] struct {
	entity ecs.Entity
	value  T
}

// of returns e's entry, or nil.
func (h *history[T]) of(e ecs.Entity) *entry[T] {
	if i := e.Index(); uint(i) < uint(len(h.entries)) && h.entries[i].entity == e {
		return &h.entries[i]
	}
	return nil
}

func (h *history[T]) set(e ecs.Entity, value T) {
	for uint(e.Index()) >= uint(len(h.entries)) {
		h.entries = append(h.entries, entry[T]{})
	}
	h.entries[e.Index()] = entry[T]{e, value}
}

func (h *history[T]) forget(e ecs.Entity) {
	if was := h.of(e); was != nil {
		was.entity = ecs.Entity{}
	}
}

type placed struct {
	Entities []ecs.Entity
	Pos      []motion.Position `ecs:"read"`
	Rot      []motion.Rotation `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// sample makes the system that copies the world before a frame's last tick.
func sample(s *app.Setup) func() {
	p, clock := &CanvasOf(s).past, ecs.ReadResource[app.Clock](s)
	things, cameras := ecs.QueryOf[placed](s), ecs.NodesOf[seenCamera](s)
	p.jumps = ecs.ReceiverOf[motion.Teleported](s)
	return func() {
		p.jumps.Read()
		p.tick, p.cameras = clock.Tick, p.cameras[:0]
		clear(p.positions.entries)
		clear(p.angles.entries)
		clear(p.scales.entries)
		for c := range things.Chunks() {
			for i, pos := range c.Pos {
				p.positions.set(c.Entities[i], geom.Vec2(pos))
			}
			for i, rot := range c.Rot {
				p.angles.set(c.Entities[i], rot.Angle)
			}
			for i, scale := range c.Scale {
				p.scales.set(c.Entities[i], geom.Vec2(scale))
			}
		}
		for n := range cameras.All() {
			p.cameras = append(p.cameras, pastCamera{n.Entity, *n.Camera})
		}
	}
}

// aim sets the moment to draw. The copies are of no use unless they are one tick
// old, which they are not after App.Step or a restore.
func (p *past) aim(tick uint64, alpha float32) {
	for _, jump := range p.jumps.Read() {
		p.forget(jump.Entity)
	}
	if p.back = 0; tick == p.tick+1 {
		p.back = 1 - alpha
	}
}

func (p *past) forget(e ecs.Entity) {
	p.positions.forget(e)
	p.angles.forget(e)
	p.scales.forget(e)
	for i := range p.cameras {
		if p.cameras[i].entity == e {
			p.cameras[i].entity = ecs.Entity{}
		}
	}
}

func (p *past) position(e ecs.Entity, now motion.Position) geom.Vec2 {
	if was := p.positions.of(e); was != nil && p.back != 0 {
		return geom.Vec2(now).Lerp(was.value, p.back)
	}
	return geom.Vec2(now)
}

func (p *past) angle(e ecs.Entity, now motion.Rotation) float32 {
	if was := p.angles.of(e); was != nil && p.back != 0 {
		return turn(now.Angle, was.value, p.back)
	}
	return now.Angle
}

// scale does not pass through zero: a change of sign is a flip, not a squeeze.
func (p *past) scale(e ecs.Entity, now motion.Scale) geom.Vec2 {
	if was := p.scales.of(e); was != nil && p.back != 0 && was.value.X*now.X >= 0 && was.value.Y*now.Y >= 0 {
		return geom.Vec2(now).Lerp(was.value, p.back)
	}
	return geom.Vec2(now)
}

func (p *past) camera(e ecs.Entity, now Camera) Camera {
	for i := range p.cameras {
		if was := &p.cameras[i]; was.entity == e && p.back != 0 {
			now.Center, now.Zoom = now.Center.Lerp(was.Center, p.back), geom.Lerp(now.zoom(), was.zoom(), p.back)
			now.Angle, now.Shake = turn(now.Angle, was.Angle, p.back), geom.Lerp(now.Shake, was.Shake, p.back)
		}
	}
	return now
}

// turn goes a fraction t of the short way round from one angle to another.
func turn(from, to, t float32) float32 {
	const whole = 2 * math.Pi
	gap := to - from
	if geom.Abs(gap) > math.Pi {
		gap -= float32(whole * geom.Floor(gap/whole+0.5))
	}
	return from + float32(gap*t)
}
