package solver

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// touch is the contact of two entities, however many of their shapes meet. All but its impulse
// is that of the deepest pair of shapes.
type touch = collision.Contact

// entityPair is two entities, the one with the lower bits first.
type entityPair struct{ a, b ecs.Entity }

func pairOf(a, b ecs.Entity) entityPair {
	if b.Bits() < a.Bits() {
		return entityPair{b, a}
	}
	return entityPair{a, b}
}

// touches turns the contacts of shapes into the beginnings and ends of those of entities.
type touches struct {
	// Began and Ended are those of the last step, in order. Ended has only entities and layers.
	Began, Ended []collision.Contact

	counts     map[entityPair]int32 // of reported contacts, for pairs that can have several
	changes    []touchChange
	order      []keyedRow
	unreported []int32 // contacts that are touching
}

type touchChange struct {
	touch  collision.Contact
	change int32 // 1 or -1
	plural bool
}

func isPlural(a, b shapeKey) bool { return a.Part|b.Part != 0 }

func touchOf(a, b shapeKey, m *kernel.Manifold, impulse, margin float32) touch {
	t := touch{A: b.Entity, B: a.Entity, LayerA: collision.Layers(b.Layer), LayerB: collision.Layers(a.Layer)}
	if m != nil {
		t.Normal = m.Normal
		t.Depth = max(-m.Least, 0)
		t.Impulse = impulse
		along := m.Span / 2
		if m.Gap[0] > margin {
			along = m.Span
		} else if m.Gap[1] > margin {
			along = 0
		}
		t.Point = m.Point.Add(kernel.Perp(m.Normal).Scale(along))
	}
	if t.A.Index() > t.B.Index() {
		t.A, t.B = t.B, t.A
		t.LayerA, t.LayerB = t.LayerB, t.LayerA
		t.Normal = vec{}.Sub(t.Normal)
	}
	return t
}

// count notes that two shapes have met in a contact, or if that is nil, have parted.
func (s *Solver) count(a, b shapeKey, c *kernel.Contact) {
	if c == nil {
		s.changes = append(s.changes, touchChange{touchOf(a, b, nil, 0, 0), -1, isPlural(a, b)})
	} else {
		s.changes = append(s.changes, touchChange{touchOf(a, b, &c.Manifold, c.Impulses.Total, s.t.Margin), 1, isPlural(a, b)})
	}
}

// noteFirstTouches reports the contacts that have closed their gap.
func (s *Solver) noteFirstTouches() {
	s.unreported = slices.DeleteFunc(s.unreported, func(row int32) bool {
		c := &s.t.Contacts[row]
		met := c.Impulses.Total > 0 || c.Manifold.Least < 0
		if met {
			c.Flags |= reported
			s.count(s.keys[c.ShapeA], s.keys[c.ShapeB], c)
		}
		return met
	})
}

// compareTouches orders by the pair, and then puts the deepest first. The rest of it only
// keeps the order from depending on a cache.
func compareTouches(a, b *touch) int {
	return cmp.Or(
		cmp.Compare(a.A.Index(), b.A.Index()), cmp.Compare(a.B.Index(), b.B.Index()),
		cmp.Compare(a.A.Bits(), b.A.Bits()), cmp.Compare(a.B.Bits(), b.B.Bits()),
		cmp.Compare(b.Depth, a.Depth), cmp.Compare(b.Impulse, a.Impulse),
		cmp.Compare(a.Point.X, b.Point.X), cmp.Compare(a.Point.Y, b.Point.Y),
		cmp.Compare(a.Normal.X, b.Normal.X), cmp.Compare(a.Normal.Y, b.Normal.Y),
		cmp.Compare(a.LayerA, b.LayerA), cmp.Compare(a.LayerB, b.LayerB),
	)
}

func samePair(a, b *touch) bool { return a.A == b.A && a.B == b.B }

// reportTouches sets Began and Ended from the step's changes. One that ends as another
// of the same pair begins, as when a ball rolls from tile to tile, makes neither.
func (s *Solver) reportTouches() {
	s.Began = s.Began[:0]
	s.Ended = s.Ended[:0]
	s.order = s.order[:0]
	for i := range s.changes {
		t := &s.changes[i].touch
		s.order = append(s.order, keyedRow{uint64(t.A.Index())<<32 | uint64(t.B.Index()), int32(i)})
	}
	s.sorter.sort(s.order, func(a, b int32) int {
		first, second := &s.changes[a], &s.changes[b]
		return cmp.Or(compareTouches(&first.touch, &second.touch), cmp.Compare(second.change, first.change))
	})

	for rest := s.order; len(rest) > 0; {
		// Sum the changes of one pair.
		first := &s.changes[rest[0].row].touch
		var began touch
		var net, plural int32
		for ; len(rest) > 0 && samePair(first, &s.changes[rest[0].row].touch); rest = rest[1:] {
			c := &s.changes[rest[0].row]
			net += c.change
			if c.plural {
				plural += c.change
			}
			if c.change > 0 && began.A == (ecs.Entity{}) {
				began = c.touch
			} else {
				began.Impulse += c.touch.Impulse
			}
		}

		var before, after int32
		if plural != 0 {
			before, after = addToCount(s.counts, pairOf(first.A, first.B), plural)
		}
		if net > 0 && before == 0 {
			s.Began = append(s.Began, began)
		} else if net < 0 && after == 0 {
			s.Ended = append(s.Ended, *first)
		}
	}
}

func addToCount(counts map[entityPair]int32, pair entityPair, change int32) (before, after int32) {
	before = counts[pair]
	after = before + change
	if after > 0 {
		counts[pair] = after
	} else {
		delete(counts, pair)
	}
	return before, after
}
