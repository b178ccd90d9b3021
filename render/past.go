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
	positions history[motion.Position]
	angles    history[motion.Rotation]
	scales    history[motion.Scale]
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

// history is one value for each entity index. An entry counts only if its mark is
// that of its entity in the current round, so a new round needs no clearing.
type history[T any] struct {
	entries []entry[T]
	round   uint64 // below 2³², so that it leaves an entity's generation alone
}

type entry[T any] struct {
	mark  uint64
	value T
}

func (h *history[T]) restart() { h.round = uint64(uint32(h.round + 1)) }

// of returns e's value, if it has one.
func (h history[T]) of(e ecs.Entity) (value T, ok bool) {
	if i := e.Index(); uint(i) < uint(len(h.entries)) && h.entries[i].mark == e.Bits()^h.round {
		return h.entries[i].value, true
	}
	return value, false
}

// keep sets the values of some entities.
func (h *history[T]) keep(entities []ecs.Entity, values []T) {
	entries, round, entities := h.entries, h.round, entities[:len(values)]
	for i, value := range values {
		e := entities[i]
		for uint(e.Index()) >= uint(len(entries)) {
			entries = append(entries, entry[T]{})
		}
		entries[e.Index()] = entry[T]{e.Bits() ^ round, value}
	}
	h.entries = entries
}

func (h *history[T]) forget(e ecs.Entity) {
	if _, ok := h.of(e); ok {
		h.entries[e.Index()].mark = 0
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
		p.positions.restart()
		p.angles.restart()
		p.scales.restart()
		for c := range things.Chunks() {
			p.positions.keep(c.Entities, c.Pos)
			p.angles.keep(c.Entities, c.Rot)
			p.scales.keep(c.Entities, c.Scale)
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

// positionsOf fills out with where some entities are drawn.
func (p *past) positionsOf(out []geom.Vec2, entities []ecs.Entity, now []motion.Position) {
	h, back, out, entities := p.positions, p.back, out[:len(now)], entities[:len(now)]
	if back == 0 {
		h.entries = nil
	}
	for i, at := range now {
		if was, ok := h.of(entities[i]); ok {
			at = motion.Position{X: at.X + float32((was.X-at.X)*back), Y: at.Y + float32((was.Y-at.Y)*back)}
		}
		out[i] = geom.Vec2(at)
	}
}

func (p *past) anglesOf(out []float32, entities []ecs.Entity, now []motion.Rotation) {
	h, back, out, entities := p.angles, p.back, out[:len(now)], entities[:len(now)]
	if back == 0 {
		h.entries = nil
	}
	for i, rot := range now {
		if was, ok := h.of(entities[i]); ok {
			rot.Angle = turn(rot.Angle, was.Angle, back)
		}
		out[i] = rot.Angle
	}
}

// scale does not pass through zero: a change of sign is a flip, not a squeeze.
func (p *past) scale(e ecs.Entity, now motion.Scale) geom.Vec2 {
	if was, ok := p.scales.of(e); ok && p.back != 0 && was.X*now.X >= 0 && was.Y*now.Y >= 0 {
		return geom.Vec2(now).Lerp(geom.Vec2(was), p.back)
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
	gap := to - from
	turns := float32(gap*(0.5/math.Pi)) + rounder - rounder
	return from + float32((gap-float32(turns*(2*math.Pi)))*t)
}

// rounder, added to a float32 of a usual size, leaves the nearest whole number in
// its low bits.
const rounder = 3 << 22
