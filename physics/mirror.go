package physics

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/physics/internal/solver"
)

// mirror keeps the solver's bodies as the components say. It reads only the chunks that the
// game may have changed, so bodies that are left alone cost it nothing.
type mirror struct {
	solver  *solver.Solver
	builder builder
	entries []entry // by the solver's row

	bodies   int // entries that are not proxies
	sensors  int
	faults   int
	rebuild  bool // every definition is out of date
	reshaped bool // since package collision last asked
	renewed  bool // bodies have come or gone since the joints last asked

	moved    *ecs.Query[bodyChunk]   // changed in what the solver writes too
	changed  []*ecs.Query[bodyChunk] // in an optional component
	all      *ecs.Query[bodyChunk]
	results  *ecs.Query[resultChunk]
	result   *ecs.Nodes[resultNode]
	present  *ecs.Nodes[struct{ Entity ecs.Entity }]
	replicas *ecs.Reader[online.Replica]
}

// entry is what a body was last made from.
type entry struct {
	blueprint blueprint
	outline   outline
	badShape  error
	badPlace  error
	seen      uint32 // of a proxy: the step that last found it
}

func (e *entry) isFaulty() bool { return e.badShape != nil || e.badPlace != nil }

type bodyChunk struct {
	Entities []ecs.Entity
	Body     []RigidBody          `ecs:"read"`
	Position []motion.Position    `ecs:"read"`
	Rotation []motion.Rotation    `ecs:"read"`
	Velocity []motion.Velocity    `ecs:"read"`
	Collider []collision.Collider `ecs:"read,optional"`
	Scale    []motion.Scale       `ecs:"read,optional"`
	Polygon  []collision.Polygon  `ecs:"read,optional"`
	Shape    []Shape              `ecs:"read,optional"`
}

type resultChunk struct {
	Entities []ecs.Entity
	Body     []RigidBody
	Position []motion.Position
	Rotation []motion.Rotation
	Velocity []motion.Velocity
}

type resultNode struct {
	Body     *RigidBody
	Position *motion.Position
	Rotation *motion.Rotation
	Velocity *motion.Velocity
}

func (m *mirror) init(w *ecs.World, s *solver.Solver) {
	m.solver = s
	thawed := ecs.Without[ecs.Frozen]()
	m.all = ecs.QueryOf[bodyChunk](w, thawed)
	m.moved = ecs.QueryOf[bodyChunk](w, thawed,
		ecs.Changed[RigidBody](), ecs.Changed[motion.Position](), ecs.Changed[motion.Rotation](), ecs.Changed[motion.Velocity]())
	for _, filter := range []ecs.Filter{ecs.Changed[collision.Collider](), ecs.Changed[motion.Scale](), ecs.Changed[collision.Polygon](), ecs.Changed[Shape]()} {
		m.changed = append(m.changed, ecs.QueryOf[bodyChunk](w, thawed, filter))
	}
	m.results = ecs.QueryOf[resultChunk](w, thawed, ecs.Without[online.Replica]())
	m.result = ecs.NodesOf[resultNode](w, ecs.Without[online.Replica]())
	m.present = ecs.NodesOf[struct{ Entity ecs.Entity }](w, thawed,
		ecs.With[RigidBody](), ecs.With[motion.Position](), ecs.With[motion.Rotation](), ecs.With[motion.Velocity]())
	m.replicas = ecs.ReaderOf[online.Replica](w)
}

// refresh takes in the changes. count is how many bodies the world has.
func (m *mirror) refresh(count int) {
	moved := m.moved
	if m.rebuild {
		moved = m.all
		for row := range m.solver.Bodies() {
			if m.entries[row].blueprint.isProxy {
				m.remove(row) // the next step defines it again
			}
		}
	}
	read := 0
	for c := range moved.Chunks() {
		m.read(&c)
		read += len(c.Entities)
	}
	m.rebuild = false

	// These are run even if every body has been read, so that they take their changes as seen.
	for _, q := range m.changed {
		for c := range q.Chunks() {
			if read < count {
				m.read(&c)
			}
		}
	}

	// Every body now has an entry. If there are more entries, some bodies have gone.
	if m.bodies != count {
		for row := range m.solver.Bodies() {
			if _, ok := m.present.Get(m.solver.Entity(row)); !ok && !m.entries[row].blueprint.isProxy {
				m.remove(row)
			}
		}
	}
}

// at returns an element of an optional column, or nil.
func at[T any](column []T, i int) *T {
	if column == nil {
		return nil
	}
	return &column[i]
}

func scaleOf(scale *motion.Scale) geom.Vec2 {
	if scale == nil {
		return unscaled
	}
	return geom.Vec2(*scale)
}

func (m *mirror) read(c *bodyChunk) {
	// A client's copy of the server's body goes where it is told.
	isReplica := m.replicas.Has(c.Entities[0])
	for i, e := range c.Entities {
		body := &c.Body[i]
		b := blueprintOf(body, at(c.Collider, i), scaleOf(at(c.Scale, i)))
		p := solver.Placement{Position: geom.Vec2(c.Position[i]), Angle: c.Rotation[i].Angle, Asleep: body.Asleep, Waits: !body.stepped}
		if isReplica {
			b.body.Kinematic = true
		} else {
			p.Velocity = geom.Vec2(c.Velocity[i])
			p.Force = body.Force
			if !body.LockRotation {
				p.Spin = body.Spin
				p.Torque = body.Torque
			}
		}
		m.place(m.define(e, &b, outline{at(c.Polygon, i), at(c.Shape, i)}), &p)
	}
}

func (m *mirror) isCurrent(row int32, b *blueprint, o outline) bool {
	e := &m.entries[row]
	return e.blueprint == *b && (e.outline == o || e.outline.equal(o))
}

// define returns the row of a body, which it defines anew if it is made from something else.
func (m *mirror) define(e ecs.Entity, b *blueprint, o outline) int32 {
	row := m.solver.Find(e)
	if row != 0 && !m.rebuild && m.isCurrent(row, b, o) {
		return row
	}
	if row != 0 {
		m.tally(&m.entries[row], -1)
	} else {
		m.renewed = true
	}
	def, err := m.builder.build(b, o, m.solver.Config().Meter)
	if err != nil {
		def = &solver.BodyDef{}
	}
	row = m.solver.Define(e, def)
	for int(row) >= len(m.entries) {
		m.entries = append(m.entries, entry{})
	}
	m.entries[row] = entry{blueprint: *b, outline: o.clone()}
	if !b.isProxy { // package collision takes such a collider to meet nothing
		m.entries[row].badShape = err
	}
	m.tally(&m.entries[row], 1)
	return row
}

func (m *mirror) remove(row int32) {
	m.tally(&m.entries[row], -1)
	m.entries[row] = entry{}
	m.solver.Remove(row)
	m.renewed = true
}

// tally counts an entry in or out.
func (m *mirror) tally(e *entry, change int) {
	if e.blueprint.isProxy {
		return
	}
	m.reshaped = true
	m.bodies += change
	if e.blueprint.collider.Sensor {
		m.sensors += change
	}
	if e.isFaulty() {
		m.faults += change
	}
}

// place tells the solver where a body is. A number that is out of range is noted as its fault.
func (m *mirror) place(row int32, p *solver.Placement) {
	entry := &m.entries[row]
	var err error
	// One sum shows whether any of them needs a closer look.
	size := p.Position.Dot(p.Position) + p.Velocity.Dot(p.Velocity) + p.Force.Dot(p.Force) + geom.Abs(p.Angle) + geom.Abs(p.Spin) + geom.Abs(p.Torque)
	if !(size < maxNumber) {
		err = check(
			anyNumber("position", p.Position.X), anyNumber("position", p.Position.Y), anyNumber("angle", p.Angle),
			anyNumber("velocity", p.Velocity.X), anyNumber("velocity", p.Velocity.Y), anyNumber("spin", p.Spin),
			anyNumber("force", p.Force.X), anyNumber("force", p.Force.Y), field{"torque", p.Torque, -maxNumber * maxSize, maxNumber * maxSize},
		)
	}
	if err != nil || entry.badPlace != nil {
		m.tally(entry, -1)
		entry.badPlace = err
		m.tally(entry, 1)
	}
	if err != nil {
		*p = solver.Placement{}
	}
	p.Angle = wrap(p.Angle)
	if m.solver.Place(row, p) && !entry.blueprint.isProxy {
		m.reshaped = true
	}
}

// wrap brings an angle to between -π and π.
func wrap(angle float32) float32 {
	if geom.Abs(angle) <= math.Pi {
		return angle
	}
	return float32(math.Remainder(float64(angle), 2*math.Pi))
}

// fault returns the error of the first entity that has one, or nil.
func (m *mirror) fault() (err error) {
	if m.faults == 0 {
		return nil
	}
	first := uint32(math.MaxUint32)
	for row := range m.solver.Bodies() {
		entry := &m.entries[row]
		if e := m.solver.Entity(row); entry.isFaulty() && !entry.blueprint.isProxy && e.Index() < first {
			first = e.Index()
			err = blame("RigidBody", e, cmp.Or(entry.badShape, entry.badPlace))
		}
	}
	return err
}

// writeBack copies the results of a step to the components.
func (m *mirror) writeBack() {
	rows := m.solver.Changed()
	if len(rows) == 0 {
		return
	}
	m.reshaped = true
	// Looking a body up takes about four times as long as coming to it in its chunk.
	if 4*len(rows) < m.bodies {
		for _, row := range rows {
			if n, ok := m.result.Get(m.solver.Entity(row)); ok {
				m.write(row, n)
			}
		}
	} else {
		for c := range m.results.Chunks() {
			for i, e := range c.Entities {
				m.write(m.solver.RowOf(e), resultNode{&c.Body[i], &c.Position[i], &c.Rotation[i], &c.Velocity[i]})
			}
		}
	}

	// The mirror has just what was written, so it need not read that again.
	for range m.moved.Chunks() {
		continue
	}
}

func (m *mirror) write(row int32, n resultNode) {
	k, v, asleep := m.solver.Result(row)
	*n.Position = motion.Position(k.Position)
	*n.Velocity = motion.Velocity(v.Linear)
	n.Rotation.Angle = k.Angle
	n.Body.Spin = v.Angular
	n.Body.Asleep = asleep
	n.Body.stepped = true
	n.Body.Force = geom.Vec2{}
	n.Body.Torque = 0
}
