package physics

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/physics/internal/solver"
)

// joints keeps the solver's joints as the components say. Unlike the mirror it changes state,
// so it runs only in the step.
type joints struct {
	*world
	entities  *ecs.World
	kinds     [solver.JointKinds]jointKind // their order is in saves
	positions *ecs.Reader[motion.Position]
	rigid     *ecs.Reader[RigidBody]

	assembly  assembly
	lastSetup solver.Config
	waiting   int                     // joints that were left out by the last reading of all, as an end is frozen
	fixedEnds map[ecs.Entity]struct{} // ends that are no bodies, and so are not watched by the mirror
	isKept    func(key solver.JointKey, a, b ecs.Entity) bool

	orphans []solver.JointKey // whose ends have been despawned
	added   [][2]ecs.Entity   // each new joint, and its A
}

// jointKind is the handles for one component.
type jointKind struct {
	name   string
	count  func() int
	read   func(all bool) error
	get    func(ecs.Entity) joint // nil unless the solver should have it
	remove func(ecs.Entity)
}

type jointChunk[T any] struct {
	Entities []ecs.Entity
	Joints   []T
}

// addKind makes the handles for the component T. Its kind is its place in joints.kinds.
func addKind[T any, P interface {
	*T
	joint
}](j *joints, kind uint64, name string) {
	w := j.entities
	active := []ecs.Filter{ecs.Without[ecs.Frozen](), ecs.Without[online.Replica]()}
	every := ecs.QueryOf[jointChunk[T]](w, active...)
	changed := ecs.QueryOf[jointChunk[T]](w, append(active, ecs.Changed[T]())...)
	reader := ecs.ReaderOf[T](w)

	// When all are read, the query of the changed is still run, so that it takes them as seen.
	read := func(all bool) (err error) {
		for _, q := range [...]*ecs.Query[jointChunk[T]]{every, changed} {
			if q == every && !all {
				continue
			}
			for c := range q.Chunks() {
				for i := 0; i < len(c.Entities) && (q == every || !all); i++ {
					err = cmp.Or(err, j.read(solver.JointKey{Entity: c.Entities[i], Kind: kind}, P(&c.Joints[i])))
				}
			}
		}
		return err
	}
	get := func(e ecs.Entity) joint {
		if p := reader.Get(e); p != nil && !j.frozen.Has(e) {
			return P(p)
		}
		return nil
	}
	j.kinds[kind] = jointKind{name, every.Count, read, get, ecs.StoreOf[T](w).Remove}
}

func (j *joints) init(e *ecs.World, w *world) {
	j.world = w
	j.entities = e
	j.positions = ecs.ReaderOf[motion.Position](e)
	j.rigid = ecs.ReaderOf[RigidBody](e)
	j.fixedEnds = map[ecs.Entity]struct{}{}
	j.isKept = j.keep
	addKind[Hinge](j, 0, "Hinge")
	addKind[Slider](j, 1, "Slider")
	addKind[Distance](j, 2, "Distance")
	addKind[Weld](j, 3, "Weld")
	addKind[Wheel](j, 4, "Wheel")
	addKind[Drag](j, 5, "Drag")
}

func (j *joints) count() (n int) {
	for i := range j.kinds {
		n += j.kinds[i].count()
	}
	return n
}

// refresh gives the solver the joints that have changed, and takes from it those that have gone.
func (j *joints) refresh() error {
	count := j.count()
	if count == 0 && j.solver.JointCount() == 0 {
		return nil
	}

	// A joint may also change by what happens to its ends.
	all := j.waiting > 0 || j.lastSetup != j.solver.Config()
	if j.lostFixedEnds() || j.mirror.renewed {
		all = j.solver.KeepJoints(j.isKept) || all
	}
	j.mirror.renewed = false
	j.lastSetup = j.solver.Config()
	j.waiting = 0
	for i := range j.kinds {
		if err := j.kinds[i].read(all); err != nil {
			j.waiting++ // so that it is read again
			return err
		}
	}

	// Drop what the solver has too many of, and discard the joints that have lost an end.
	if j.waiting > 0 || j.solver.JointCount() != count {
		j.solver.KeepJoints(j.isKept)
	}

	for _, key := range j.orphans {
		j.discard(key)
	}
	j.orphans = j.orphans[:0]
	j.parentAdded()
	return nil
}

// lostFixedEnds forgets the fixed ends that have been despawned or frozen, and reports whether any has.
func (j *joints) lostFixedEnds() bool {
	before := len(j.fixedEnds)
	maps.DeleteFunc(j.fixedEnds, func(e ecs.Entity, _ struct{}) bool { return j.isGone(e) || j.frozen.Has(e) })
	return len(j.fixedEnds) < before
}

// keep reports whether one of the solver's joints is still the world's.
func (j *joints) keep(key solver.JointKey, first, second ecs.Entity) bool {
	component := j.kinds[key.Kind].get(key.Entity)
	if component == nil {
		return false
	}
	e := component.ends()
	return e.b == first && e.a == second && !j.isGone(e.a) && !j.isGone(e.b) && !j.frozen.Has(e.a) && !j.frozen.Has(e.b)
}

func (j *joints) isGone(e ecs.Entity) bool { return e != ecs.Entity{} && !j.entities.Alive(e) }

// read gives the solver one joint.
func (j *joints) read(key solver.JointKey, component joint) error {
	e := component.ends()
	switch {
	case j.isGone(e.a) || j.isGone(e.b):
		j.orphans = append(j.orphans, key)
		j.waiting++
		return nil
	case j.frozen.Has(e.a) || j.frozen.Has(e.b):
		j.waiting++
		return nil
	}

	// Make it of pins and axes, between the bodies as they lie.
	rowA, rowB := j.solver.Find(e.a), j.solver.Find(e.b)
	a := &j.assembly
	*a = assembly{ends: e, bodyA: j.solver.Body(rowA), bodyB: j.solver.Body(rowB), isFixed: [2]bool{rowA == 0, rowB == 0}, config: j.lastSetup}
	if at := j.positions.Get(e.b); at != nil {
		a.placeB = geom.Vec2(*at)
	}
	isNew := e.fit.a == ecs.Entity{}
	switch {
	case e.a == e.b && rowA != 0:
		a.err = errors.New("its A and B are the same")
	case rowA == 0 && isNew:
		a.err = errors.New("its A must be an entity with a RigidBody")
	case isNew && !j.rigid.Has(e.a) && !j.rigid.Has(e.b): // the solver knows a walker, but never moves it
		a.err = errors.New("its A must be an entity with a RigidBody: a joint cannot move a Body or a Solid")
	case rowA == 0: // it has lost its RigidBody, and may get it back
		j.waiting++
		return nil
	default:
		a.check(field{"strength", e.strength, 0, inf})
		component.assemble(a)
	}
	if a.err != nil {
		return blame(j.kinds[key.Kind].name, key.Entity, a.err)
	}

	// Hand it over, and note what must be watched from now on.
	a.def.A, a.def.B = e.b, e.a
	a.def.Break = min(e.strength, kernel.Far)
	if e.collide {
		a.def.Collide = 1
	}
	j.solver.SetJoint(key, &a.def)
	if rowB == 0 && e.b != (ecs.Entity{}) {
		j.fixedEnds[e.b] = struct{}{}
	}
	if isNew {
		j.added = append(j.added, [2]ecs.Entity{key.Entity, e.a})
	}
	return nil
}

// parentAdded makes each new joint that stands alone a child of its A, so that it is cloned with that.
func (j *joints) parentAdded() {
	for _, pair := range j.added {
		joint, body := pair[0], pair[1]
		j.family = j.tree.AppendFamily(j.family[:0], joint)
		if j.tree.Parent(joint) == (ecs.Entity{}) && j.solver.Find(joint) == 0 && !slices.Contains(j.family, body) {
			j.tree.Attach(joint, body)
		}
	}
	j.added = j.added[:0]
}

// discard despawns a joint, or if its entity is a body, takes the joint from it.
func (j *joints) discard(key solver.JointKey) {
	if j.solver.Find(key.Entity) != 0 {
		j.kinds[key.Kind].remove(key.Entity)
	} else {
		j.entities.Despawn(key.Entity)
	}
}

// breakOff discards the joints that the step broke.
func (j *joints) breakOff(broke *ecs.Sender[Broke]) {
	for _, b := range j.solver.Broken {
		if component := j.kinds[b.Kind].get(b.Entity); component != nil {
			e := component.ends()
			broke.Send(Broke{e.a, e.b, b.Entity, b.Force})
			j.discard(b.JointKey)
		}
	}
}

// JointLine is a joint as it lies: from the centre of B to its anchor, and on by A's anchor to
// the centre of A. An end that is no body has its centre at its anchor.
type JointLine [4]geom.Vec2

// JointLinesOf declares a read of the solver. The function that it returns appends each joint
// of the last step, for drawing, in no promised order. It needs [Plugin].
func JointLinesOf(s ecs.Scope) func(dst []JointLine) []JointLine {
	w := worldOf(s)
	return func(dst []JointLine) []JointLine {
		for line := range w.solver.JointLines() {
			dst = append(dst, line)
		}
		return dst
	}
}
