package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// maxEdges bounds the presses and releases of one action that wait for ticks.
const maxEdges = 16

// latch carries one player's action from frames to ticks. Frames and ticks come
// at different rates, so each press and release waits in a queue, and a tick
// takes one: a tap between two ticks is down for the first and up for the second.
type latch struct {
	value    geom.Vec2 // as of now
	sum      geom.Vec2 // scratch, while routes are added up
	scripted geom.Vec2 // from an input file, for per-frame readers
	edges    []edge
	impulse  geom.Vec2 // wheel turns that no tick has seen

	frameImpulse      geom.Vec2
	pressed, released bool // in this frame
}

// edge is a press or a release that waits for a tick.
type edge struct {
	value     geom.Vec2
	changed   uint8     // bit 0 if x crossed the press point, bit 1 if y did
	byPointer bool      // the pointer caused it
	at        geom.Vec2 // where the pointer was, on the screen
}

func (l *latch) beginFrame() {
	l.frameImpulse = geom.Vec2{}
	l.pressed = false
	l.released = false
}

// add takes one more value into the sum. Those of an axis add up. Of a button's, the one
// pressed furthest counts.
func (l *latch) add(a *action, v geom.Vec2) {
	if a.axis {
		l.sum = l.sum.Add(v)
	} else {
		l.sum.X = max(l.sum.X, v.X)
	}
}

func (l *latch) addImpulse(impulse geom.Vec2) {
	l.impulse = l.impulse.Add(impulse)
	l.frameImpulse = l.frameImpulse.Add(impulse)
}

// set gives the action a new value, and queues an edge if that crosses the press point.
func (l *latch) set(v geom.Vec2, cause Event) {
	old := l.value
	l.value = v
	l.pressed = l.pressed || isDown(v) && !isDown(old)
	l.released = l.released || isDown(old) && !isDown(v)

	e := edge{value: v, byPointer: cause.Control.IsPointer(), at: cause.At}
	if side(v.X) != side(old.X) {
		e.changed |= 1
	}
	if side(v.Y) != side(old.Y) {
		e.changed |= 2
	}
	last := len(l.edges) - 1
	switch {
	case e.changed == 0:
	case last >= 0 && l.edges[last].changed&e.changed == 0:
		// Two keys of a diagonal need not take a tick each.
		e.changed |= l.edges[last].changed
		l.edges[last] = e
	case len(l.edges) == maxEdges:
		// Drop the oldest press together with its release.
		l.edges = append(slices.Delete(l.edges, 0, 2), e)
	default:
		l.edges = append(l.edges, e)
	}
}

// take returns what the next tick sees.
func (l *latch) take() edge {
	var e edge
	if len(l.edges) > 0 {
		e = l.edges[0]
		l.edges = slices.Delete(l.edges, 0, 1)
	}
	if len(l.edges) == 0 {
		e.value = l.value
	}
	e.value = e.value.Add(l.impulse)
	l.impulse = geom.Vec2{}
	return e
}

// dropEdges drops what waits, so that the next tick sees only what is held.
func (l *latch) dropEdges() {
	l.edges = l.edges[:0]
	l.impulse = geom.Vec2{}
}

// side returns -1, 0 or 1: which press point x has passed, if any.
func side(x float32) int {
	switch {
	case x >= pressPoint:
		return 1
	case x <= -pressPoint:
		return -1
	}
	return 0
}

func isDown(v geom.Vec2) bool { return side(v.X) != 0 || side(v.Y) != 0 }
