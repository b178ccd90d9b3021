package solver

import (
	"iter"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// BodyDef is what a body is made of.
type BodyDef struct {
	Parts []Part
	// Mass is zero for a kinematic body. Center is from the body's position.
	Mass                               kernel.Mass
	Center                             geom.Vec2
	GravityScale, Damping, SpinDamping float32
	// Bullet has it swept against dynamic bodies too.
	Bullet bool
	// Proxy marks a kinematic body that another package moves, and reports the contacts of.
	Proxy bool
}

// Placement is where a body is and how it moves.
type Placement struct {
	Position, Velocity, Force geom.Vec2
	Angle, Spin, Torque       float32 // the angle is from -π to π
	// Asleep leaves a sleeper be. With Waits, it also has a new body start asleep.
	Asleep, Waits bool
}

// body is what the kernels do not need of a body.
type body struct {
	record     bodyRecord // but for RestTime, which the kernels keep
	known      bool       // the record is state: a step has seen the body
	dead       bool       // it has been removed, and awaits the next step
	bullet     bool
	proxy      bool
	wantsSleep bool // as the game last said
	waits      bool
	suspect    bool // it is in the list of suspects
	firstShape int32
	digest     uint64 // of its definition
	nextAsleep int32  // in its island
}

type bodyStore struct {
	bodies []body
	asleep []bool   // by row
	colors []uint32 // by row: a bit for the colour of each contact that touches

	rowOf      []int32 // by the entity's index
	freeBodies freeList
	live       int
	deadBodies []int32
	newBodies  []int32

	awake      []int32
	awakeStale bool
	changed    []int32
}

func (s *Solver) addBodyRow() int32 {
	extend(&s.t.Bodies)
	extend(&s.t.Velocity)
	extend(&s.t.Free)
	extend(&s.t.Travel)
	extend(&s.t.Shift)
	extend(&s.asleep)
	extend(&s.colors)
	return extend(&s.bodies)
}

// Find returns the row of an entity's body, or 0.
func (s *Solver) Find(e ecs.Entity) int32 {
	if uint(e.Index()) < uint(len(s.rowOf)) {
		if row := s.rowOf[e.Index()]; s.bodies[row].record.Entity == e {
			return row
		}
	}
	return 0
}

// RowOf is [Solver.Find] for an entity that is sure to have a body.
func (s *Solver) RowOf(e ecs.Entity) int32 { return s.rowOf[e.Index()] }

// BodyCount returns how many bodies there are.
func (s *Solver) BodyCount() int { return s.live }

// Entity undoes [Solver.Find].
func (s *Solver) Entity(row int32) ecs.Entity { return s.bodies[row].record.Entity }

// Bodies yields the row of each body. It may be removed meanwhile.
func (s *Solver) Bodies() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for row := range s.bodies {
			if b := &s.bodies[row]; b.record.Entity != (ecs.Entity{}) && !b.dead && !yield(int32(row)) {
				return
			}
		}
	}
}

// Define adds an entity's body or replaces it, and returns its row. Then call [Solver.Place].
func (s *Solver) Define(e ecs.Entity, def *BodyDef) int32 {
	row := s.Find(e)
	if row == 0 {
		row = s.freeBodies.take(s.addBodyRow)
		for int(e.Index()) >= len(s.rowOf) {
			s.rowOf = append(s.rowOf, 0)
		}
		s.rowOf[e.Index()] = row
		s.bodies[row] = body{record: bodyRecord{Entity: e}}
		s.t.Bodies[row] = kernel.Body{}
		s.t.Travel[row] = kernel.Motion{}
		s.newBodies = append(s.newBodies, row)
		s.live++
	}
	b := &s.bodies[row]
	b.bullet = def.Bullet
	b.proxy = def.Proxy
	k := &s.t.Bodies[row]
	k.Pose = kernel.Pose{} // so that Place finds that it has moved
	k.Mass = def.Mass
	k.LocalCenter = def.Center
	k.GravityScale = def.GravityScale
	k.Damping = def.Damping
	k.SpinDamping = def.SpinDamping

	b.digest = digest(&[...]float32{def.Mass.Inverse, def.Mass.InverseInertia, def.GravityScale})
	s.removeShapes(row)
	s.addShapes(row, def.Parts)
	s.awakeStale = true
	s.bodiesRedefined = true
	return row
}

// Remove removes a body.
func (s *Solver) Remove(row int32) {
	b := &s.bodies[row]
	if index := b.record.Entity.Index(); s.rowOf[index] == row {
		s.rowOf[index] = 0
	}
	b.dead = true
	s.removeShapes(row)
	s.deadBodies = append(s.deadBodies, row)
	s.live--
	s.awakeStale = true
	s.bodiesRedefined = true
}

// Place says where a body is and how it moves, and reports whether it is somewhere new.
func (s *Solver) Place(row int32, p *Placement) (moved bool) {
	k := &s.t.Bodies[row]
	k.Force = p.Force
	k.Torque = p.Torque
	s.t.Velocity[row] = kernel.Motion{Linear: p.Velocity.Add(vec{}), Angular: p.Spin + 0} // the sums turn -0 to 0
	s.bodies[row].wantsSleep = p.Asleep
	s.bodies[row].waits = p.Waits

	moved = k.Position != p.Position || k.Angle != p.Angle || k.Pose.Heading == vec{}
	k.Position = p.Position
	k.Angle = p.Angle
	if moved {
		k.Place(p.Position, p.Angle)
		s.placeShapes(row)
	}
	if s.asleep[row] && (moved || s.isDisturbed(row)) {
		s.addSuspect(row)
	}
	return moved
}

// Changed returns the bodies that the last step may have changed. The list lasts until the next.
func (s *Solver) Changed() []int32 { return s.changed }

// Result returns a body as the last step left it, and forgets the forces on it.
func (s *Solver) Result(row int32) (k *kernel.Body, velocity *kernel.Motion, asleep bool) {
	k = &s.t.Bodies[row]
	k.Force = vec{}
	k.Torque = 0
	return k, &s.t.Velocity[row], s.asleep[row]
}

// Body returns the kernels' row of a body, for reading.
func (s *Solver) Body(row int32) *kernel.Body { return &s.t.Bodies[row] }

// Travel returns how far a body's centre went in the last step, and how far it turned.
func (s *Solver) Travel(row int32) (way geom.Vec2, angle float32) {
	if s.asleep[row] {
		return way, 0
	}
	return s.t.Travel[row].Linear, s.t.Travel[row].Angular
}

func (s *Solver) isDynamic(row int32) bool { return s.t.Bodies[row].Mass.Inverse > 0 }

// listAwake puts the bodies that are awake, and their shapes, in batches.
func (s *Solver) listAwake() {
	if !s.awakeStale {
		return
	}
	s.awakeStale = false
	s.jointsStale = true
	s.awake = s.awake[:0]
	s.kinematic = s.kinematic[:0]
	s.bodyBatches = s.bodyBatches[:0]
	s.shapeBatches = s.shapeBatches[:0]
	shapes := 0
	for row := range s.Bodies() {
		if !s.isDynamic(row) {
			s.kinematic = append(s.kinematic, row)
		}
		if s.asleep[row] {
			continue
		}
		batch, lane := batchOf(&s.bodyBatches, len(s.awake))
		batch.Row[lane] = row
		s.awake = append(s.awake, row)
		for shape := s.bodies[row].firstShape; shape != 0; shape = s.shapes[shape].next {
			batch, lane := batchOf(&s.shapeBatches, shapes)
			batch.Row[lane] = shape
			batch.Body[lane] = row
			shapes++
		}
	}
}
