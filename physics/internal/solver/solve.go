package solver

import "github.com/shoal/shoal/physics/internal/kernel"

// schedule is the passes of a step over its batches.
type schedule struct {
	bodyBatches  []kernel.BodyBatch
	shapeBatches []kernel.ShapeBatch
	contactLanes colored[kernel.ContactBatch]
	pinLanes     colored[kernel.PinBatch]
	axisLanes    colored[kernel.AxisBatch]
	bouncy       bool // some contact has restitution
	overflowed   []keyedRow
	runner       stageRunner
}

// colored is constraints in batches, colour by colour. No two of a colour share a body, so
// they may be solved in any order, or at once.
type colored[B any] struct {
	rows    [overflow + 1][]int32
	batches []B
	ends    [overflow + 1]int // of each colour's batches
}

func (c *colored[B]) reset() {
	for color := range c.rows {
		c.rows[color] = c.rows[color][:0]
	}
}

func (c *colored[B]) add(color uint32, row int32) { c.rows[color] = append(c.rows[color], row) }

// pack puts the rows in batches. Each of the overflow has a batch to itself.
func (c *colored[B]) pack(rowsOf func(*B) *kernel.Rows) {
	count := len(c.rows[overflow])
	for _, rows := range c.rows[:overflow] {
		count += (len(rows) + kernel.Lanes - 1) / kernel.Lanes
	}
	c.batches = resize(c.batches, count)
	n := 0
	for color, rows := range &c.rows {
		for len(rows) > 0 {
			lanes := rowsOf(&c.batches[n])
			n++
			switch {
			case color == overflow:
				*lanes = kernel.Rows{rows[0]}
				rows = rows[1:]
			case len(rows) >= kernel.Lanes:
				*lanes = kernel.Rows(rows)
				rows = rows[kernel.Lanes:]
			default:
				*lanes = kernel.Rows{}
				rows = rows[copy(lanes[:], rows):]
			}
		}
		c.ends[color] = n
	}
}

// plan adds a stage for each colour.
func (c *colored[B]) plan(r *stageRunner, p pass) {
	from := 0
	for color, to := range &c.ends {
		r.add(p, from, to, color != overflow)
		from = to
	}
}

// pass is a kernel, or two that follow each other.
type pass uint8

const (
	beginBodies pass = iota
	accelerate
	advance
	finishBodies
	placeShapes
	prepareAxes
	solveAxes
	relaxAxes
	finishAxes
	preparePins
	solvePins
	relaxPins
	finishPins
	prepareContacts
	solveContacts
	relaxContacts
	bounce
	finishContacts
)

// solve runs the sub-steps.
func (s *Solver) solve() {
	s.listContacts()
	s.listJoints()

	r := &s.runner
	bodies := func(p pass) { r.add(p, 0, len(s.bodyBatches), true) }
	constraints := func(axes, pins, contacts pass) {
		s.axisLanes.plan(r, axes)
		s.pinLanes.plan(r, pins)
		s.contactLanes.plan(r, contacts)
	}
	bodies(beginBodies)
	constraints(prepareAxes, preparePins, prepareContacts)
	for range s.config.SubSteps {
		bodies(accelerate)
		constraints(solveAxes, solvePins, solveContacts)
		bodies(advance)
		constraints(relaxAxes, relaxPins, relaxContacts)
	}
	if s.bouncy {
		s.contactLanes.plan(r, bounce)
	}
	r.add(finishAxes, 0, len(s.axisLanes.batches), true)
	r.add(finishPins, 0, len(s.pinLanes.batches), true)
	r.add(finishContacts, 0, len(s.contactLanes.batches), true)
	bodies(finishBodies)
	r.add(placeShapes, 0, len(s.shapeBatches), true)
	r.run(s.jobs)
}

// runStage runs a pass over some of its batches.
func (s *Solver) runStage(p pass, from, to int) {
	t := &s.t
	switch p {
	case beginBodies:
		kernel.BeginBodies(t, s.bodyBatches[from:to])
	case accelerate:
		kernel.Accelerate(t, s.bodyBatches[from:to])
	case advance:
		kernel.Advance(t, s.bodyBatches[from:to])
		if len(s.jointOrder) > 0 {
			kernel.Shift(t, s.bodyBatches[from:to])
		}
	case finishBodies:
		kernel.FinishBodies(t, s.bodyBatches[from:to])
	case placeShapes:
		kernel.PlaceShapes(t, s.shapeBatches[from:to])
	case prepareAxes:
		kernel.PrepareAxes(t, s.axisLanes.batches[from:to])
	case solveAxes:
		kernel.SolveAxes(t, s.axisLanes.batches[from:to])
	case relaxAxes:
		kernel.RelaxAxes(t, s.axisLanes.batches[from:to])
	case finishAxes:
		kernel.FinishAxes(t, s.axisLanes.batches[from:to])
	case preparePins:
		kernel.PreparePins(t, s.pinLanes.batches[from:to])
	case solvePins:
		kernel.SolvePins(t, s.pinLanes.batches[from:to])
	case relaxPins:
		kernel.RelaxPins(t, s.pinLanes.batches[from:to])
	case finishPins:
		kernel.FinishPins(t, s.pinLanes.batches[from:to])
	case prepareContacts:
		kernel.PrepareContacts(t, s.contactLanes.batches[from:to])
		if s.bouncy {
			kernel.PrepareBounces(t, s.contactLanes.batches[from:to])
		}
	case solveContacts:
		kernel.SolveContacts(t, s.contactLanes.batches[from:to])
	case relaxContacts:
		kernel.RelaxContacts(t, s.contactLanes.batches[from:to])
	case bounce:
		kernel.Bounce(t, s.contactLanes.batches[from:to])
	case finishContacts:
		kernel.FinishContacts(t, s.contactLanes.batches[from:to])
	}
}

// listContacts puts the touching contacts in batches.
func (s *Solver) listContacts() {
	if !s.lanesStale {
		return
	}
	s.lanesStale = false
	lanes := &s.contactLanes
	lanes.reset()
	s.unreported = s.unreported[:0]
	s.bouncy = false
	for row := range s.t.Contacts {
		c := &s.t.Contacts[row]
		if c.Flags&touching == 0 {
			continue
		}
		lanes.add(c.Flags&colorMask, int32(row))
		s.bouncy = s.bouncy || c.Restitution > 0
		if c.Flags&(reported|quiet) == 0 {
			s.unreported = append(s.unreported, int32(row))
		}
	}

	// The order of the overflow matters.
	s.overflowed = s.overflowed[:0]
	for _, row := range lanes.rows[overflow] {
		s.overflowed = append(s.overflowed, s.keyed(row))
	}
	s.sortRows(s.overflowed)
	for i, k := range s.overflowed {
		lanes.rows[overflow][i] = k.row
	}
	lanes.pack(func(b *kernel.ContactBatch) *kernel.Rows { return &b.Row })
}

// listJoints puts the pins and axes of the joints that are awake in batches.
func (s *Solver) listJoints() {
	if !s.jointsStale {
		return
	}
	s.jointsStale = false
	s.pinLanes.reset()
	for _, k := range s.pinOrder {
		if pin := &s.t.Pins[k.row]; s.isAwake(pin.BodyA, pin.BodyB) {
			s.pinLanes.add(uint32(k.key), k.row)
		}
	}
	s.pinLanes.pack(func(b *kernel.PinBatch) *kernel.Rows { return &b.Row })
	s.axisLanes.reset()
	for _, k := range s.axisOrder {
		if axis := &s.t.Axes[k.row]; s.isAwake(axis.BodyA, axis.BodyB) {
			s.axisLanes.add(uint32(k.key), k.row)
		}
	}
	s.axisLanes.pack(func(b *kernel.AxisBatch) *kernel.Rows { return &b.Row })
}
