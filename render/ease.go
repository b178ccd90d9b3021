package render

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/online"
)

const (
	easeDecay = 0.8 // of an offset, each tick, so nine tenths are gone in about ten
	maxEased  = 160 // units; a larger correction is shown as a jump
	// minEaseWeight leaves less than a hundredth of a unit of the largest offset.
	minEaseWeight = 0.01 / maxEased
)

// easing hides the corrections of a rollback. What has been moved goes on being drawn where it
// was, by an offset that decays. All offsets are of one moment, so one weight decays them all.
type easing struct {
	before  history[pose] // as things were drawn, before the rollback under way
	offsets history[pose]
	since   float64 // the moment of the offsets, in ticks
	shown   float64 // the moment of the latest frame
	weight  float32 // of the offsets in that frame; 0 once they are spent
}

// pose is a position and an angle, or a change in those. A camera's is that of its view.
type pose struct {
	at    geom.Vec2
	angle float32
}

// easeCorrections has a window's canvas follow the rollbacks that a bus tells of.
func easeCorrections(c *Canvas, bus *event.Bus, transforms *ecs.Query[transformColumns], cameras *ecs.Nodes[cameraNode]) {
	e := &c.previous.easing
	forEachPose := func(visit func(ecs.Entity, pose)) {
		if c.output.Size.X == 0 {
			return
		}
		for chunk := range transforms.Chunks() {
			for i, entity := range chunk.Entities {
				now := pose{at: geom.Vec2(chunk.Pos[i])}
				if chunk.Rot != nil {
					now.angle = chunk.Rot[i].Angle
				}
				visit(entity, now)
			}
		}
		for n := range cameras.All() {
			if !c.positions.Has(n.Entity) {
				visit(n.Entity, pose{n.Camera.Center, n.Camera.Angle})
			}
		}
	}
	noteBefore, noteAfter := e.noteBefore, e.noteAfter
	event.Subscribe(bus, func(online.Correcting) {
		e.before.nextEpoch()
		forEachPose(noteBefore)
	})
	event.Subscribe(bus, func(online.Corrected) {
		e.offsets.nextEpoch()
		e.since = e.shown
		e.weight = 0
		forEachPose(noteAfter)
	})
	event.Subscribe(bus, func(app.Restored) { e.weight = 0 })
}

func (e *easing) noteBefore(entity ecs.Entity, now pose) {
	e.before.record([]ecs.Entity{entity}, []pose{e.apply(entity, now)})
}

func (e *easing) noteAfter(entity ecs.Entity, now pose) {
	was, ok := e.before.get(entity)
	if !ok || was == now {
		return
	}
	offset := pose{was.at.Sub(now.at), lerpAngle(now.angle, was.angle, 1) - now.angle}
	if offset.at.Len() <= maxEased {
		e.offsets.record([]ecs.Entity{entity}, []pose{offset})
		e.weight = 1
	}
}

// beginFrame decays the offsets to the moment that is drawn, in ticks.
func (e *easing) beginFrame(moment float64) {
	e.shown = moment
	if e.weight == 0 {
		return
	}
	e.weight = float32(geom.Exp(math.Log(easeDecay) * (moment - e.since)))
	if e.weight < minEaseWeight || moment < e.since {
		e.weight = 0
	}
}

// apply returns where an entity is drawn.
func (e *easing) apply(entity ecs.Entity, now pose) pose {
	offset, ok := e.offsets.get(entity)
	if !ok || e.weight == 0 {
		return now
	}
	return pose{now.at.Add(offset.at.Scale(e.weight)), now.angle + float32(offset.angle*e.weight)}
}

func (e *easing) easePositions(out []geom.Vec2, entities []ecs.Entity) {
	for i, entity := range entities {
		out[i] = e.apply(entity, pose{at: out[i]}).at
	}
}

func (e *easing) easeAngles(out []float32, entities []ecs.Entity) {
	for i, entity := range entities {
		out[i] = e.apply(entity, pose{angle: out[i]}).angle
	}
}
