package behavior

import (
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
)

// walk is one walker in one tick.
type walk struct {
	*Walker
	*note
	at       geom.Vec2
	velocity *motion.Velocity
	step     float32
	looks    bool      // this is one of the ticks in which it looks about
	heading  geom.Vec2 // what its field says, or zero if it follows its plan
	place    int32     // in the query, if it asks for a search
}

// pace is how a walker is getting on.
type pace struct {
	from    geom.Vec2 // where it was on the last tick
	stride  geom.Vec2 // how far it then meant to go
	held    float32   // the share of its recent strides that it lost
	veer    float32   // how far it turns to its right, as a tangent, to pass others
	settled bool      // its last walk ended at its goal, or as near as it could get
}

const (
	// lookEvery is the ticks between a walker's looks at its neighbours and its way.
	lookEvery = 8
	// heldMemory is the seconds over which pace.held is averaged.
	heldMemory = 0.25
	// heldUp is the value of that at which a walker counts as stopped.
	heldUp = 0.6
	// inSight is the cells within which one that follows a field makes straight for its goal.
	inSight = 4
)

// begin brings a walker up to date.
func (k *walk) begin() {
	k.fill(k.at)
	if k.led > 0 {
		k.led--
		k.Going = k.Going && k.led > 0
	}
	if k.lost && k.Going {
		k.stop(true)
	}
	k.heading = geom.Vec2{}
	if !k.Going {
		return
	}
	k.Blocked = false
	pace := &k.pace
	pace.settled = false
	if meant := pace.stride.Dot(pace.stride); meant > 0 {
		lost := 1 - k.at.Sub(pace.from).Dot(pace.stride)/meant
		if !(lost > 0) {
			lost = 0
		}
		pace.held += float32((min(lost, 1) - pace.held) * min(k.step/heldMemory, 1))
	}
}

// stop ends a walk.
func (k *walk) stop(blocked bool) {
	k.Going = false
	k.Blocked = blocked
	k.pace = pace{settled: true}
}

// steer sets the velocity.
func (k *walk) steer() {
	var velocity geom.Vec2
	if k.Going && !k.waits {
		velocity = k.desiredVelocity()
	}

	// A dead end is remembered for a while, or asking again would search on every tick.
	if k.plan.count > 0 {
		ticks.Down(&k.plan.rest, k.step)
		if !k.Going && (!k.Blocked || k.plan.rest == 0) {
			k.plan = plan{}
		}
	}
	if k.Acceleration < math.MaxFloat32 {
		old := geom.Vec2(*k.velocity)
		velocity = old.Add(velocity.Sub(old).Limit(float32(max(k.Acceleration, 0) * k.step)))
	}
	*k.velocity = motion.Velocity(velocity)
	if k.Going {
		k.pace.from = k.at
		k.pace.stride = velocity.Scale(k.step)
	} else {
		k.pace = pace{settled: k.pace.settled}
	}
}

// followsField sets the heading from the group's field, if that has one here.
func (k *walk) followsField() (ok bool) {
	if k.group.field == nil || k.plan.rest > 0 {
		return false
	}
	k.heading, ok = k.group.field.Direction(&k.ground.Index, k.at)
	if ok && k.plan.count > 0 {
		k.plan = plan{}
	}
	return ok
}

// desiredVelocity returns the velocity that a walker would like, and notes when it has arrived.
func (k *walk) desiredVelocity() geom.Vec2 {
	switch {
	case k.ground == nil:
		return k.toward(k.Goal, true)
	case k.heading == geom.Vec2{}:
		return k.alongPlan()
	}
	way := k.Goal.Sub(k.at)
	sight := float32(inSight*k.ground.cell) + float32(k.Speed*k.step)
	if way.Dot(way) < sight*sight && k.ground.Direct(k.at, k.Goal, k.radius) {
		return k.toward(k.Goal, true)
	}
	return k.alongField()
}

// alongField follows a field for a tick, in steps short enough to miss no turn.
func (k *walk) alongField() geom.Vec2 {
	const maxSteps = 16
	on := k.ground
	left := float32(k.Speed * k.step)
	heading := k.heading
	var moved geom.Vec2
	for range maxSteps {
		length := min(left, on.cell/2)
		moved = moved.Add(on.Slide(k.at.Add(moved), k.veered(heading).Scale(length), k.radius))
		left -= length
		if !(left > 0) {
			break
		}
		var ok bool
		heading, ok = k.group.field.Direction(&on.Index, k.at.Add(moved))
		if !ok {
			break
		}
	}
	return moved.Scale(1 / k.step)
}

// veered turns a direction by the walker's veer.
func (k *walk) veered(direction geom.Vec2) geom.Vec2 {
	if k.pace.veer == 0 {
		return direction
	}
	return direction.Add(rightOf(direction).Scale(k.pace.veer)).Unit()
}

// toward returns the velocity to a point. If that is the last, the walk ends there.
func (k *walk) toward(target geom.Vec2, last bool) geom.Vec2 {
	speed := k.Speed
	stride := float32(speed * k.step)
	way := target.Sub(k.at)
	distance := way.Len()

	// An eighth of a tick's way is near enough. So is its own size, if a wall or a crowd
	// keeps it from the very spot.
	if last && (!(distance > stride/8) || k.pace.held > heldUp && distance < 1.5*max(k.radius, k.size)) {
		k.stop(target != k.Goal)
		return geom.Vec2{}
	}
	if last && k.Acceleration > 0 && k.Acceleration < math.MaxFloat32 {
		speed = min(speed, geom.Sqrt(k.Acceleration*distance)) // leaves room to brake
	}
	speed = min(speed, distance/k.step)

	// One of a crowd is jostled off its line, so it has to mind the walls.
	if k.size == 0 || distance < 2*k.size {
		return way.Unit().Scale(speed)
	}
	velocity := k.veered(way.Unit()).Scale(speed)
	if on := k.ground; on != nil && stride <= on.cell/2 && distance > on.cell {
		return on.Slide(k.at, velocity.Scale(k.step), k.radius).Scale(1 / k.step)
	}
	return velocity
}
