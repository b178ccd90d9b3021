// Package solver is the world of rigid bodies, in flat arrays. Package physics copies
// components into it, calls [Solver.Step], and copies the results back. Start at Step.
//
// # State and cache
//
// Where bodies are, and what they are made of, is held by components: the solver only
// mirrors that, and the mirror may be brought up to date at any time. Its own state is
// three kinds of record (state.go): how long each body has rested, and the impulses of each
// contact and joint. Only Step changes those.
//
// All else is a cache, and changes no result: the rows that things lie in, their fat bounds,
// and which pairs are watched. So whatever is done in order is first sorted by entity. A
// record whose row has gone waits in the stash, and the next step gives it to the row that
// has its key. A restore just puts every record there.
//
// # Invariants
//
//   - Two shapes that can collide have a row in the contacts just if their fat bounds overlap.
//   - A contact that is touching has a colour, which no other contact of its bodies has.
//   - Bodies that touch or are jointed are both awake, or asleep in one island.
package solver

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

type vec = geom.Vec2

// Config is the settings of a world.
type Config struct {
	Gravity  geom.Vec2
	Meter    float32 // in the game's units; every tolerance is a share of it
	Step     float32 // seconds
	SubSteps int
	Sleep    bool
}

// Host is what a solver needs of the world around it.
type Host interface {
	// AppendGround appends the pieces of ground whose bounds overlap a box.
	AppendGround(dst []Piece, box geom.Rect) []Piece
	// Frozen reports whether an entity is out of the simulation only for a time.
	Frozen(e ecs.Entity) bool
}

// Solver is a world of rigid bodies. Only one goroutine may change it at a time.
type Solver struct {
	t      kernel.Tables
	config Config
	host   Host
	jobs   *jobs.Pool
	steps  int // a count for caches alone

	bodyStore
	shapeStore
	groundStore
	broadPhase
	contactStore
	jointStore
	islands
	schedule
	sweeper
	touches

	byEntity touchIndex
	stash    State
	stashed  stashIndex
	sorter   rowSorter
}

// New returns an empty solver. It must be configured before it is given bodies.
func New(host Host, pool *jobs.Pool) *Solver {
	s := &Solver{host: host, jobs: pool}
	s.t.AVX2 = cpu.AVX2()
	s.sweep.Jobs = pool
	s.pieceRows = map[pieceKey]int32{}
	s.jointed = map[entityPair]int32{}
	s.members = map[ecs.Entity]int32{}
	s.counts = map[entityPair]int32{}
	s.collideJob = s.collideRange
	s.runner.init(s.runStage)

	// Row 0 of each table.
	s.addBodyRow()
	s.addShapeRow()
	s.t.Bodies[0].Place(vec{}, 0)
	s.t.Shift[0].Heading = vec{X: 1}
	s.t.Contacts = make([]kernel.Contact, 1)
	s.t.Pins = make([]kernel.Pin, 1)
	s.t.Axes = make([]kernel.Axis, 1)
	s.links = make([]groundLink, 1)
	s.joints = make([]joint, 1)
	return s
}

// Config returns the settings.
func (s *Solver) Config() Config { return s.config }

// Configure changes the settings. After a change of Meter, every body must be defined again.
func (s *Solver) Configure(c Config) {
	if c == s.config {
		return
	}
	s.config = c
	s.suspectAll()

	// Lengths are in metres. The slop is ten times what float32 resolves four kilometres out,
	// and the margin is a little more than a body too slow to bounce goes in a step at 60 Hz.
	t := &s.t
	t.Gravity = c.Gravity
	t.Step = c.Step
	t.SubStep = c.Step / float32(c.SubSteps)
	t.SubRate = 1 / t.SubStep
	t.Slop = 0.005 * c.Meter
	t.Margin = 0.02 * c.Meter
	t.MaxSpeed = 400 * c.Meter
	t.MaxPush = 3 * c.Meter
	t.MinBounce = c.Meter
	t.RestSpeed = 0.05 * c.Meter

	// A constraint stays stable up to a quarter of the rate of sub-steps. Contacts between
	// bodies are softer, since a pile has many in a row, and heavily damped.
	t.BodyContact = kernel.NewSoftness(t.SubRate/7, 10, t.SubStep)
	t.GroundContact = kernel.NewSoftness(t.SubRate/4, 10, t.SubStep)
	t.Joint = kernel.NewSoftness(t.SubRate/4, 2, t.SubStep)
}

// Idle reports whether the solver holds nothing, so that a step would do nothing.
func (s *Solver) Idle() bool {
	return s.live == 0 && len(s.deadBodies) == 0 && s.JointCount() == 0 && s.stash.isEmpty()
}

// Step moves the bodies on. Afterwards [Solver.Changed] lists the bodies to copy back, and
// the fields Began, Ended and Broken say what happened.
func (s *Solver) Step(tick uint64) error {
	s.steps++
	s.changes = s.changes[:0]
	s.changed = s.changed[:0]
	s.Broken = s.Broken[:0]

	// Take in what the game has done since the last step.
	s.purge()
	s.recallBodies()
	s.recallJoints()
	if err := s.findPairs(); err != nil {
		return err
	}
	s.recallContacts()
	s.wakeDisturbed()
	s.partition()

	// Find what touches. That may wake more.
	s.collide()
	s.partition()
	s.listAwake()

	if len(s.awake) > 0 {
		s.solve()
		s.sweepFastBodies()
		s.noteEscapes()
		s.noteFirstTouches()
		s.breakJoints()
		s.changed = append(s.changed, s.awake...)
		s.fallAsleep(tick)
	}
	s.reportTouches()
	return nil
}

// batchOf returns the batch and the lane of item i, and lengthens the list to hold it.
// Items must come in order, from an empty list.
func batchOf[B any](batches *[]B, i int) (batch *B, lane int) {
	if i%kernel.Lanes == 0 {
		var zero B
		*batches = append(*batches, zero)
	}
	return &(*batches)[i/kernel.Lanes], i % kernel.Lanes
}

// freeList hands out rows that are no longer in use.
type freeList []int32

// take returns a free row, or else the one that grow adds.
func (f *freeList) take(grow func() int32) int32 {
	if len(*f) == 0 {
		return grow()
	}
	row := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return row
}

// extend appends a zero row to a table, and returns its number.
func extend[T any](table *[]T) int32 {
	var zero T
	*table = append(*table, zero)
	return int32(len(*table) - 1)
}

// resize sets the length of a list, whose contents are then of no use.
func resize[T any](list []T, n int) []T {
	if n > cap(list) {
		return make([]T, n, n+n/4)
	}
	return list[:n]
}
