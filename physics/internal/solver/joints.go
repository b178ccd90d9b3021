package solver

import (
	"cmp"
	"iter"
	"math/bits"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// JointKinds is how many joints one entity can have, each of another kind.
const JointKinds = 6

// JointKey names a joint.
type JointKey struct {
	Entity ecs.Entity
	Kind   uint64
}

// JointDef is what a joint is made of. Its pin and axes name no bodies. All have the pin's
// anchors, which are from the bodies' positions. An end that has no body is the world.
type JointDef struct {
	A, B        ecs.Entity
	Pin         kernel.Pin
	Axes        [3]kernel.Axis
	Pins, Count int32   // 1 if it has a pin; how many axes
	Break       float32 // the force at which it does
	Collide     int32   // 1 if its bodies collide with each other
}

// Break is a joint that has been pulled harder than it bears.
type Break struct {
	JointKey
	Force float32
}

type joint struct {
	key          JointKey
	a, b         ecs.Entity
	digest       uint64 // of its definition
	bodyA, bodyB int32
	pin          int32
	axes         [3]int32
	anchors      [2]vec // from the positions
	breakForce   float32
	collide      bool
	known        bool // its impulses are state: a step has seen it
}

type jointStore struct {
	// Broken is the joints that broke in the last step, in order. The host must remove them.
	Broken []Break

	joints                         []joint
	jointRows                      [][JointKinds]int32 // by the entity's index
	freeJoints, freePins, freeAxes freeList
	newJoints                      []int32
	jointed                        map[entityPair]int32 // how many joints keep two entities from colliding

	bodiesRedefined bool       // so the joints' rows of bodies, or their centres, may be wrong
	colorsStale     bool       // joints have come or gone
	jointsStale     bool       // other joints are awake
	pinOrder        []keyedRow // the key is the colour
	axisOrder       []keyedRow
	jointOrder      []keyedRow
	breakable       []int32
	jointColors     []uint32
}

// JointCount returns how many joints there are.
func (s *Solver) JointCount() int { return len(s.joints) - 1 - len(s.freeJoints) }

func (s *Solver) findJoint(key JointKey) int32 {
	if index := key.Entity.Index(); int(index) < len(s.jointRows) {
		if row := s.jointRows[index][key.Kind]; s.joints[row].key == key {
			return row
		}
	}
	return 0
}

// SetJoint adds or changes a joint. Call it, and KeepJoints, only just before a step.
func (s *Solver) SetJoint(key JointKey, def *JointDef) {
	row := s.findJoint(key)
	sum := digest(def)
	if row != 0 && s.joints[row].digest == sum {
		return
	}
	if row != 0 && !s.joints[row].isLike(def) {
		s.removeJoint(row)
		row = 0
	}
	if row == 0 {
		row = s.addJoint(key, def)
	}

	j := &s.joints[row]
	if j.known {
		s.disturbed = append(s.disturbed, j.a, j.b)
	}
	s.colorsStale = s.colorsStale || (j.breakForce < kernel.Far) != (def.Break < kernel.Far)
	j.digest = sum
	j.breakForce = def.Break
	j.anchors = [2]vec{def.Pin.AnchorA, def.Pin.AnchorB}
	impulses := s.jointRecordOf(j)
	if j.pin != 0 {
		s.t.Pins[j.pin] = def.Pin
	}
	for i, axis := range j.axes[:def.Count] {
		s.t.Axes[axis] = def.Axes[i]
	}
	s.setImpulses(j, &impulses)
	s.bind(j)
}

// isLike reports whether a definition has the same bodies, pins and axes.
func (j *joint) isLike(def *JointDef) bool {
	for i, axis := range j.axes {
		if (axis != 0) != (int32(i) < def.Count) {
			return false
		}
	}
	return j.a == def.A && j.b == def.B && (j.pin != 0) == (def.Pins != 0) && j.collide == (def.Collide != 0)
}

func (s *Solver) addJoint(key JointKey, def *JointDef) int32 {
	index := key.Entity.Index()
	for int(index) >= len(s.jointRows) {
		extend(&s.jointRows)
	}
	row := s.freeJoints.take(func() int32 { return extend(&s.joints) })
	s.jointRows[index][key.Kind] = row
	j := &s.joints[row]
	*j = joint{key: key, a: def.A, b: def.B, collide: def.Collide != 0}
	if def.Pins != 0 {
		j.pin = s.freePins.take(func() int32 { return extend(&s.t.Pins) })
	}
	for i := range def.Count {
		j.axes[i] = s.freeAxes.take(func() int32 { return extend(&s.t.Axes) })
	}
	s.setImpulses(j, &jointRecord{})
	s.newJoints = append(s.newJoints, row)
	s.countJoint(j, 1)
	return row
}

// KeepJoints removes each joint for which keep returns false, or of which an end has gained
// or lost its body. It reports whether there were any.
func (s *Solver) KeepJoints(keep func(key JointKey, a, b ecs.Entity) bool) (removed bool) {
	for row := range s.joints {
		j := &s.joints[row]
		sameEnds := (s.Find(j.a) == 0) == (j.bodyA == 0) && (s.Find(j.b) == 0) == (j.bodyB == 0)
		if j.key != (JointKey{}) && (!sameEnds || !keep(j.key, j.a, j.b)) {
			s.removeJoint(int32(row))
			removed = true
		}
	}
	return removed
}

func (s *Solver) removeJoint(row int32) {
	j := &s.joints[row]
	if j.known {
		s.stash.joints = append(s.stash.joints, s.jointRecordOf(j))
	}
	if at := &s.jointRows[j.key.Entity.Index()][j.key.Kind]; *at == row {
		*at = 0
	}
	if j.pin != 0 {
		s.freePins = append(s.freePins, j.pin)
	}
	for _, axis := range j.axes {
		if axis != 0 {
			s.freeAxes = append(s.freeAxes, axis)
		}
	}
	s.countJoint(j, -1)
	*j = joint{}
	s.freeJoints = append(s.freeJoints, row)
}

// countJoint notes that a joint has come or gone, which may change what collides.
func (s *Solver) countJoint(j *joint, change int32) {
	s.colorsStale = true
	if j.collide || j.a == (ecs.Entity{}) || j.b == (ecs.Entity{}) {
		return
	}
	addToCount(s.jointed, pairOf(j.a, j.b), change)
	for _, e := range [...]ecs.Entity{j.a, j.b} {
		for shape := range s.ShapesOf(s.Find(e)) {
			s.refind(shape)
		}
	}
}

func (s *Solver) isJointedTo(body int32, e ecs.Entity) bool {
	return len(s.jointed) > 0 && s.jointed[pairOf(s.Entity(body), e)] > 0
}

// bind gives a joint's pin and axes their bodies, and anchors from the centres of those.
func (s *Solver) bind(j *joint) {
	a, b := s.Find(j.a), s.Find(j.b)
	s.colorsStale = s.colorsStale || a != j.bodyA || b != j.bodyB
	j.bodyA, j.bodyB = a, b
	anchorA, anchorB := j.anchors[0].Sub(s.t.Bodies[a].LocalCenter), j.anchors[1].Sub(s.t.Bodies[b].LocalCenter)
	if j.pin != 0 {
		pin := &s.t.Pins[j.pin]
		pin.BodyA, pin.BodyB = a, b
		pin.AnchorA, pin.AnchorB = anchorA, anchorB
	}
	for _, row := range j.axes {
		if axis := &s.t.Axes[row]; row != 0 {
			axis.BodyA, axis.BodyB = a, b
			axis.AnchorA, axis.AnchorB = anchorA, anchorB
		}
	}
}

// colorJoints gives each pin and axis a colour, greedily and in the order of the entities.
// So the colours follow from which joints there are, and are not state.
func (s *Solver) colorJoints() {
	s.colorsStale = false
	s.jointsStale = true
	s.jointOrder = s.jointOrder[:0]
	for row := range s.joints {
		if j := &s.joints[row]; j.bodyA|j.bodyB != 0 {
			s.jointOrder = append(s.jointOrder, keyedRow{uint64(j.key.Entity.Index()), int32(row)})
		}
	}
	s.sorter.sort(s.jointOrder, func(a, b int32) int { return cmp.Compare(s.joints[a].key.Kind, s.joints[b].key.Kind) })

	// Axes are solved before pins, so that a hinge's motor or limit does not pull it apart.
	s.axisOrder = s.colorParts(s.axisOrder[:0], func(j *joint) [3]int32 { return j.axes })
	s.pinOrder = s.colorParts(s.pinOrder[:0], func(j *joint) [3]int32 { return [3]int32{j.pin} })
	s.breakable = s.breakable[:0]
	for _, k := range s.jointOrder {
		if s.joints[k.row].breakForce < kernel.Far {
			s.breakable = append(s.breakable, k.row)
		}
	}
}

// colorParts appends the pins or the axes of all joints, each with its colour as the key.
func (s *Solver) colorParts(dst []keyedRow, partsOf func(*joint) [3]int32) []keyedRow {
	s.jointColors = resize(s.jointColors, len(s.bodies))
	clear(s.jointColors)
	for _, k := range s.jointOrder {
		j := &s.joints[k.row]
		for _, row := range partsOf(j) {
			if row == 0 {
				break
			}
			color := min(bits.TrailingZeros32(^(s.jointColors[j.bodyA] | s.jointColors[j.bodyB])), overflow)
			s.jointColors[j.bodyA] |= 1 << color
			s.jointColors[j.bodyB] |= 1 << color
			s.jointColors[0] = 0
			dst = append(dst, keyedRow{uint64(color), row})
		}
	}
	return dst
}

// load returns the size of the impulse, moments apart, that a joint applied in its last
// sub-step. Its axes are at right angles to each other.
func (s *Solver) load(j *joint) float32 {
	var squared float32
	if j.pin != 0 {
		squared = s.t.Pins[j.pin].Impulse.Dot(s.t.Pins[j.pin].Impulse)
	}
	for _, row := range j.axes {
		if axis := &s.t.Axes[row]; row != 0 && axis.Measure != kernel.Angle {
			sum := axis.Impulses.Spring + axis.Impulses.Motor + axis.Impulses.Limit
			squared += float32(sum * sum)
		}
	}
	return geom.Sqrt(squared)
}

// JointLines yields the centre and the anchor of each joint's first body, and then the anchor
// and the centre of its second.
func (s *Solver) JointLines() iter.Seq[[4]geom.Vec2] {
	return func(yield func([4]geom.Vec2) bool) {
		for i := range s.joints {
			j := &s.joints[i]
			a, b := &s.t.Bodies[j.bodyA], &s.t.Bodies[j.bodyB]
			from, to := a.Position.Add(kernel.Turn(j.anchors[0], a.Pose.Heading)), b.Position.Add(kernel.Turn(j.anchors[1], b.Pose.Heading))
			line := [4]vec{a.Pose.At, from, to, b.Pose.At}
			if j.bodyA == 0 {
				line[0] = from
			}
			if j.bodyB != 0 && !yield(line) {
				return
			}
		}
	}
}

func (s *Solver) breakJoints() {
	for _, row := range s.breakable {
		j := &s.joints[row]
		if force := float32(s.load(j) * s.t.SubRate); force > j.breakForce {
			s.Broken = append(s.Broken, Break{j.key, force})
		}
	}
}
