package solver

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// The Flags of a contact. Those up to stateFlags are in its record.
const (
	colorMask  = 1<<5 - 1
	touching   = 1 << 5 // its shapes are within the margin, and it is solved
	reported   = 1 << 6 // they have really met, and the game has been told
	stateFlags = 1<<7 - 1

	polygonal = 1 << 7 // a shape is not a box
	oneSided  = 1 << 8 // a shape is OneWay or a Walker
	quiet     = 1 << 9 // it is never reported
)

// overflow is the last colour, which any number of a body's contacts may have. They are
// solved one by one.
const overflow = colorMask

// contactStore has the contacts of which a body is awake in the kernels' table, in no
// order, and the others apart.
type contactStore struct {
	dormant        []kernel.Contact
	partitionStale bool // a contact may be in the wrong one of the two
	lanesStale     bool // the touching contacts, or their rows, have changed

	turned      [][]int32 // by job: the contacts that began or ceased to touch, or came apart
	starting    []keyedRow
	collideLoop jobs.Loop
	collideJob  func(int)
}

func (s *Solver) addContact(a, b int32) {
	shapeA, shapeB := &s.shapes[a], &s.shapes[b]
	c := &s.t.Contacts[extend(&s.t.Contacts)]
	c.ShapeA, c.ShapeB = a, b
	c.BodyA, c.BodyB = shapeA.body, shapeB.body
	c.Friction = geom.Sqrt(shapeA.surface.Friction * shapeB.surface.Friction)
	c.Restitution = max(shapeA.surface.Restitution, shapeB.surface.Restitution)
	c.Belt = shapeA.surface.Belt + shapeB.surface.Belt
	if shapeA.surface.Traits&shapeB.surface.Traits&IsBox == 0 {
		c.Flags |= polygonal
	}
	if (shapeA.surface.Traits|shapeB.surface.Traits)&(OneWay|Walker) != 0 {
		c.Flags |= oneSided
	}
	if (shapeA.flags|shapeB.flags)&ofProxy != 0 {
		c.Flags |= quiet
	}
	s.partitionStale = s.partitionStale || s.isDormant(c)
}

// release undoes what a contact that is being removed holds.
func (s *Solver) release(c *kernel.Contact) {
	s.uncolor(c)
	if c.BodyA == 0 {
		s.unlink(c.ShapeA, c.ShapeB)
	}
}

// moveOut removes the contacts from row first on for which leaves returns true.
func moveOut(contacts []kernel.Contact, first int, leaves func(*kernel.Contact) bool) []kernel.Contact {
	n := first
	for i := first; i < len(contacts); i++ {
		if leaves(&contacts[i]) {
			continue
		}
		if n != i {
			contacts[n] = contacts[i]
		}
		n++
	}
	return contacts[:n]
}

func (s *Solver) isDormant(c *kernel.Contact) bool {
	return s.asleep[c.BodyB] && (c.BodyA == 0 || s.asleep[c.BodyA])
}

func (s *Solver) isApart(c *kernel.Contact) bool {
	return !s.wasFat[c.ShapeA].Overlaps(s.wasFat[c.ShapeB])
}

// partition moves contacts between the kernels' table and the dormant ones.
func (s *Solver) partition() {
	if !s.partitionStale && !s.movedAsleep {
		return
	}
	s.t.Contacts = moveOut(s.t.Contacts, 1, func(c *kernel.Contact) bool {
		leaves := s.isDormant(c)
		if leaves {
			s.dormant = append(s.dormant, *c)
		}
		return leaves
	})
	s.dormant = moveOut(s.dormant, 0, func(c *kernel.Contact) bool {
		switch {
		case s.movedAsleep && c.Flags&touching == 0 && s.isApart(c):
			s.release(c)
		case !s.isDormant(c):
			s.t.Contacts = append(s.t.Contacts, *c)
		default:
			return false
		}
		return true
	})
	s.partitionStale = false
	s.movedAsleep = false
	s.lanesStale = true
}

// collideJobSize is how many contacts make a job. They stay in the first level of the cache
// from the kernel to the loop after it.
const collideJobSize = 32 * kernel.Lanes

// collide is the narrow phase. It gives each contact its manifold, and then starts, stops
// and drops contacts accordingly.
func (s *Solver) collide() {
	count := len(s.t.Contacts) - 1
	jobCount := (count + collideJobSize - 1) / collideJobSize
	for len(s.turned) < jobCount {
		s.turned = append(s.turned, make([]int32, 0, collideJobSize))
	}
	s.collideLoop.Run(s.jobs, jobCount, s.collideJob)

	// Colours are given up first, and then taken in an order that no cache affects.
	s.starting = s.starting[:0]
	for _, rows := range s.turned[:jobCount] {
		for _, row := range rows {
			c := &s.t.Contacts[row]
			if c.Manifold.Least < s.t.Margin {
				s.starting = append(s.starting, s.keyed(row))
			} else if c.Flags&touching != 0 {
				s.stop(c)
			}
		}
	}
	s.sortRows(s.starting)
	for _, k := range s.starting {
		s.start(&s.t.Contacts[k.row])
	}

	// Drop from the end, so that the row which fills a gap has been dealt with.
	for _, rows := range slices.Backward(s.turned[:jobCount]) {
		for _, row := range slices.Backward(rows) {
			s.lanesStale = true
			if c := &s.t.Contacts[row]; c.Flags&touching == 0 && s.isApart(c) {
				s.release(c)
				last := len(s.t.Contacts) - 1
				*c = s.t.Contacts[last]
				s.t.Contacts = s.t.Contacts[:last]
			}
		}
	}
}

func (s *Solver) keyed(row int32) keyedRow {
	c := &s.t.Contacts[row]
	return keyedRow{uint64(s.keys[c.ShapeA].Entity.Index())<<32 | uint64(s.keys[c.ShapeB].Entity.Index()), row}
}

func (s *Solver) sortRows(rows []keyedRow) {
	s.sorter.sort(rows, func(a, b int32) int {
		first, second := &s.t.Contacts[a], &s.t.Contacts[b]
		return cmp.Or(cmp.Compare(s.keys[first.ShapeA].Part, s.keys[second.ShapeA].Part),
			cmp.Compare(s.keys[first.ShapeB].Part, s.keys[second.ShapeB].Part))
	})
}

// pairList is the contacts of a job that one kernel takes.
type pairList struct {
	all   [collideJobSize / kernel.Lanes]kernel.PairBatch
	count uint
}

func (l *pairList) add(row int) {
	l.all[l.count/kernel.Lanes].Row[l.count%kernel.Lanes] = int32(row)
	l.count++
}

func (l *pairList) batches() []kernel.PairBatch { return l.all[:(l.count+kernel.Lanes-1)/kernel.Lanes] }

// collideRange is one job of the narrow phase.
func (s *Solver) collideRange(job int) {
	from := 1 + job*collideJobSize
	to := min(from+collideJobSize, len(s.t.Contacts))
	contacts := s.t.Contacts[from:to]
	var boxes, polygons pairList
	for i := range contacts {
		if contacts[i].Flags&polygonal == 0 {
			boxes.add(from + i)
		} else {
			polygons.add(from + i)
		}
	}
	kernel.CollideBoxes(&s.t, boxes.batches())
	kernel.CollidePolygons(&s.t, polygons.batches())

	turned := s.turned[job][:0]
	margin := s.t.Margin
	for i := range contacts {
		c := &contacts[i]
		if c.Flags&oneSided != 0 || c.BodyA == 0 {
			s.refine(c)
		}
		near := c.Manifold.Least < margin
		if near != (c.Flags&touching != 0) || !near && s.isApart(c) {
			turned = append(turned, int32(from+i))
		}
	}
	s.turned[job] = turned
}

// refine does for a manifold what the kernels cannot.
func (s *Solver) refine(c *kernel.Contact) {
	m := &c.Manifold
	if m.Least < s.t.Margin && c.BodyA == 0 && s.links[s.shapes[c.ShapeB].ground].next != 0 {
		s.avoidGhost(c)
	}
	if m.Least < s.t.Margin && c.Flags&oneSided != 0 && !s.admits(c) {
		m.Least = kernel.Far
	}
}

// faces reports whether a part meets anything in the direction of a normal out of it.
func (t Traits) faces(normal vec) bool {
	const (
		oneWayNormalY = -0.1 // as in package collision: up to 84 degrees steep
		soleNormalY   = 0.5  // a floor of up to 60 degrees is under a walker's feet
	)
	return (t&OneWay == 0 || normal.Y < oneWayNormalY) && (t&Walker == 0 || normal.Y < soleNormalY)
}

// admits reports whether a one-sided contact holds.
func (s *Solver) admits(c *kernel.Contact) bool {
	a, b := s.shapes[c.ShapeA].surface.Traits, s.shapes[c.ShapeB].surface.Traits
	m := &c.Manifold
	if !a.faces(m.Normal) || !b.faces(m.Normal.Scale(-1)) {
		return false
	}
	if (a|b)&OneWay == 0 || c.Flags&touching != 0 {
		return true
	}
	// What is deeper in than one step could have taken it came from below.
	closing := s.t.Velocity[c.BodyA].Linear.Sub(s.t.Velocity[c.BodyB].Linear).Dot(m.Normal)
	return m.Least > -s.t.Margin-float32(max(closing, 0)*s.t.Step)
}

// start gives a contact the first colour that its bodies have free. Those with the ground
// take late colours, so that they are solved last and hold best.
func (s *Solver) start(c *kernel.Contact) {
	const firstForGround = 12
	used := s.colors[c.BodyA] | s.colors[c.BodyB]
	if c.BodyA == 0 {
		used |= 1<<firstForGround - 1
	}
	c.Flags |= touching | uint32(min(bits.TrailingZeros32(^used), overflow))
	s.color(c)
	s.wake(c.BodyA)
	s.wake(c.BodyB)
}

func (s *Solver) stop(c *kernel.Contact) {
	if c.Flags&reported != 0 {
		s.count(s.keys[c.ShapeA], s.keys[c.ShapeB], nil)
	}
	s.uncolor(c)
	c.Flags &^= stateFlags
	c.Impulses = kernel.Impulses{}
}

func colorBit(c *kernel.Contact) uint32 {
	if c.Flags&touching == 0 || c.Flags&colorMask == overflow {
		return 0
	}
	return 1 << (c.Flags & colorMask)
}

func (s *Solver) color(c *kernel.Contact) {
	s.colors[c.BodyA] |= colorBit(c)
	s.colors[c.BodyB] |= colorBit(c)
	s.colors[0] = 0
}

func (s *Solver) uncolor(c *kernel.Contact) {
	s.colors[c.BodyA] &^= colorBit(c)
	s.colors[c.BodyB] &^= colorBit(c)
}
