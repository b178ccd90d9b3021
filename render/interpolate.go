package render

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// previousTransforms holds where things were before the last tick, so that a frame
// can be drawn between that and the present. It is outside the world, so
// interpolation costs a game no component and leaves its hash alone. An entity with
// no entry, because it is new or was teleported, is drawn where it is now.
type previousTransforms struct {
	positions history[motion.Position]
	angles    history[motion.Rotation]
	scales    history[motion.Scale]
	cameras   []previousCamera

	tick      uint64                           // the clock when they were copied
	teleports *ecs.Receiver[motion.Teleported] // since then
	// behind is the weight of the previous values in this frame, from 0 to 1.
	behind float32

	// nudges are added to positions in this frame, to put them on the grid of pixels.
	nudges    history[geom.Vec2]
	anyNudged bool

	easing   easing
	screenOf func(camera ecs.Entity) online.Screen
}

type previousCamera struct {
	entity ecs.Entity
	Camera
}

// history holds one value for each entity index. An entry is valid only if its stamp
// is the entity's bits XOR the epoch, so one comparison rejects both an earlier
// entity of that index and an earlier epoch, and a new epoch needs no clearing.
type history[T any] struct {
	entries []entry[T]
	epoch   uint64 // below 2³², so that the XOR leaves an entity's generation alone
}

type entry[T any] struct {
	stamp uint64
	value T
}

func (h *history[T]) nextEpoch() { h.epoch = uint64(uint32(h.epoch + 1)) }

// get returns e's value, if it has one.
func (h history[T]) get(e ecs.Entity) (value T, ok bool) {
	if i := e.Index(); uint(i) < uint(len(h.entries)) && h.entries[i].stamp == e.Bits()^h.epoch {
		return h.entries[i].value, true
	}
	return value, false
}

// record sets the values of some entities.
func (h *history[T]) record(entities []ecs.Entity, values []T) {
	entries, epoch := h.entries, h.epoch // locals stay in registers
	entities = entities[:len(values)]
	for i, value := range values {
		e := entities[i]
		for uint(e.Index()) >= uint(len(entries)) {
			entries = append(entries, entry[T]{})
		}
		entries[e.Index()] = entry[T]{e.Bits() ^ epoch, value}
	}
	h.entries = entries
}

func (h *history[T]) forget(e ecs.Entity) {
	if _, ok := h.get(e); ok {
		h.entries[e.Index()].stamp = 0
	}
}

type transformColumns struct {
	Entities []ecs.Entity
	Pos      []motion.Position `ecs:"read"`
	Rot      []motion.Rotation `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// sample makes the system that copies the world before a frame's last tick.
func sample(s *app.Setup) func() {
	p := &CanvasOf(s).previous
	clock := ecs.ReadResource[app.Clock](s)
	transforms := ecs.QueryOf[transformColumns](s)
	cameras := ecs.NodesOf[cameraNode](s)
	p.teleports = ecs.ReceiverOf[motion.Teleported](s)
	p.screenOf = online.ScreensOf(s)
	easeCorrections(CanvasOf(s), ecs.ResourceOf[event.Bus](s), transforms, cameras)
	return func() {
		p.teleports.Read() // those before the copy do not matter
		p.tick = clock.Tick
		p.positions.nextEpoch()
		p.angles.nextEpoch()
		p.scales.nextEpoch()
		for c := range transforms.Chunks() {
			p.positions.record(c.Entities, c.Pos)
			p.angles.record(c.Entities, c.Rot)
			p.scales.record(c.Entities, c.Scale)
		}
		p.cameras = p.cameras[:0]
		for n := range cameras.All() {
			p.cameras = append(p.cameras, previousCamera{n.Entity, *n.Camera})
		}
	}
}

// beginFrame sets the moment to draw: a share alpha of the way through the last tick.
func (p *previousTransforms) beginFrame(tick uint64, alpha float32) {
	for _, teleport := range p.teleports.Read() {
		p.forget(teleport.Entity)
	}
	p.nudges.nextEpoch()
	p.anyNudged = false

	// The copies are of no use unless they are one tick old, which they are not after
	// App.Step or a restore.
	p.behind = 0
	if tick == p.tick+1 {
		p.behind = 1 - alpha
	}
	p.easing.beginFrame(float64(tick) - float64(p.behind))
}

func (p *previousTransforms) nudge(e ecs.Entity, by geom.Vec2) {
	p.nudges.record([]ecs.Entity{e}, []geom.Vec2{by})
	p.anyNudged = true
}

func (p *previousTransforms) forget(e ecs.Entity) {
	p.positions.forget(e)
	p.angles.forget(e)
	p.scales.forget(e)
	p.easing.offsets.forget(e)
	for i := range p.cameras {
		if p.cameras[i].entity == e {
			p.cameras[i].entity = ecs.Entity{}
		}
	}
}

// positionsOf fills out with where some entities are drawn.
func (p *previousTransforms) positionsOf(out []geom.Vec2, entities []ecs.Entity, now []motion.Position) {
	out, entities = out[:len(now)], entities[:len(now)]
	h, behind := p.positions, p.behind
	if behind == 0 {
		h.entries = nil // in this copy, so that every look-up misses
	}
	for i, at := range now {
		if was, ok := h.get(entities[i]); ok {
			at = motion.Position{X: at.X + float32((was.X-at.X)*behind), Y: at.Y + float32((was.Y-at.Y)*behind)}
		}
		out[i] = geom.Vec2(at)
	}
	if p.easing.weight != 0 {
		p.easing.easePositions(out, entities)
	}
	if p.anyNudged {
		for i, e := range entities {
			if by, ok := p.nudges.get(e); ok {
				out[i] = out[i].Add(by)
			}
		}
	}
}

// anglesOf is positionsOf for rotations.
func (p *previousTransforms) anglesOf(out []float32, entities []ecs.Entity, now []motion.Rotation) {
	out, entities = out[:len(now)], entities[:len(now)]
	h, behind := p.angles, p.behind
	if behind == 0 {
		h.entries = nil
	}
	for i, rot := range now {
		if was, ok := h.get(entities[i]); ok {
			rot.Angle = lerpAngle(rot.Angle, was.Angle, behind)
		}
		out[i] = rot.Angle
	}
	if p.easing.weight != 0 {
		p.easing.easeAngles(out, entities)
	}
}

// scale returns the scale that e is drawn at. It is not interpolated through zero:
// a change of sign flips the sprite at once.
func (p *previousTransforms) scale(e ecs.Entity, now motion.Scale) geom.Vec2 {
	if was, ok := p.scales.get(e); ok && p.behind != 0 && was.X*now.X >= 0 && was.Y*now.Y >= 0 {
		return geom.Vec2(now).Lerp(geom.Vec2(was), p.behind)
	}
	return geom.Vec2(now)
}

// camera returns the camera of e as this frame shows it.
func (p *previousTransforms) camera(e ecs.Entity, now Camera) Camera {
	for i := range p.cameras {
		if was := &p.cameras[i]; was.entity == e && p.behind != 0 {
			now.Center = now.Center.Lerp(was.Center, p.behind)
			now.Zoom = geom.Lerp(now.zoom(), was.zoom(), p.behind)
			now.Angle = lerpAngle(now.Angle, was.Angle, p.behind)
			now.Shake = geom.Lerp(now.Shake, was.Shake, p.behind)
		}
	}
	eased := p.easing.apply(e, pose{now.Center, now.Angle})
	now.Center = eased.at
	now.Angle = eased.angle
	return now
}

// lerpAngle goes a fraction t of the short way round from one angle to another.
func lerpAngle(from, to, t float32) float32 {
	gap := to - from
	turns := float32(gap*(0.5/math.Pi)) + roundingBias - roundingBias
	return from + float32((gap-float32(turns*(2*math.Pi)))*t)
}

// roundingBias is 1.5·2²³. A float32 of that size has no bits for a fraction, so adding
// it to a number within ±2²² rounds that to the nearest integer, which is left in
// the low bits of the sum. Subtracting it again gives the integer as a float.
const roundingBias = 3 << 22
