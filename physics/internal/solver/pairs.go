package solver

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/spatial"
)

// broadPhase finds the pairs of shapes whose fat bounds have come to overlap. A shape keeps
// its fat bounds until it leaves them, so a step in which none does costs nothing. A pair is
// new just if the old bounds did not overlap, so there is no table of pairs to look in.
//
// Shapes that moved of late are active, and are swept against each other afresh. The rest
// are settled, in a tree that is never refitted: one that moves just leaves it.
type broadPhase struct {
	moved   []int32
	wasFat  []geom.Rect // by shape: its fat bounds as of the last search
	active  []int32
	settled spatial.BVH[int32]

	sweep spatial.Broadphase
	boxes []geom.Rect
	pairs []spatial.Pair
	found []int32

	movedAsleep bool // so that the contacts of sleepers may have come apart
}

// nowhere overlaps nothing.
var nowhere = geom.Rect{Min: vec{X: kernel.Far, Y: kernel.Far}, Max: vec{X: -kernel.Far, Y: -kernel.Far}}

// settleSteps is for how long a shape must keep its fat bounds to be settled.
const settleSteps = 32

func (s *Solver) markMoved(row int32) {
	if shape := &s.shapes[row]; shape.flags&isMoved == 0 {
		shape.flags |= isMoved
		s.moved = append(s.moved, row)
	}
}

// refind has the next step put a shape's contacts in the stash, and find them again.
func (s *Solver) refind(row int32) {
	s.shapes[row].flags |= isNew
	s.needsPurge = true
	s.markMoved(row)
}

// findPairs adds a contact for each new pair.
func (s *Solver) findPairs() error {
	// Give new fat bounds to the shapes that have moved, less those that have gone since.
	s.moved = slices.DeleteFunc(s.moved, func(row int32) bool {
		shape := &s.shapes[row]
		gone := shape.flags&inUse == 0 || shape.body == 0
		if gone {
			shape.flags &^= isMoved
		}
		return gone
	})
	if len(s.moved) == 0 {
		return nil
	}
	for _, row := range s.moved {
		s.fatten(row)
	}

	// Sweep the active shapes, less those that can meet none of the others.
	var layers, masks uint32
	s.active = slices.DeleteFunc(s.active, func(row int32) bool {
		shape := &s.shapes[row]
		if shape.flags&inUse == 0 || shape.body == 0 {
			shape.flags &^= isListed
			return true
		}
		layers |= shape.surface.Layer
		masks |= shape.surface.Mask
		return false
	})
	if layers&masks != 0 {
		if err := s.sweepActive(); err != nil {
			return err
		}
	}

	for _, row := range s.moved {
		s.searchSettled(row)
		s.searchGround(row)
	}
	for _, row := range s.moved {
		s.shapes[row].flags &^= isMoved | isNew
		s.wasFat[row] = s.t.Shapes[row].Fat
	}
	s.moved = s.moved[:0]
	if s.steps%settleSteps == 1 {
		s.settle()
	}
	return nil
}

// fatten gives a shape new fat bounds, and makes it active.
func (s *Solver) fatten(row int32) {
	shape := &s.shapes[row]
	k := &s.t.Shapes[row]
	size := max(k.Half.X, k.Half.Y) + k.Radius
	k.Fat = k.Bounds.Grow(min(float32(size*0.2), float32(s.t.Margin*4)))
	if shape.flags&isNew != 0 {
		s.wasFat[row] = nowhere
	}
	if shape.flags&isListed == 0 {
		s.active = append(s.active, row)
	}
	shape.flags = shape.flags&^isSettled | isListed
	shape.movedAt = int32(s.steps)
	s.movedAsleep = s.movedAsleep || s.asleep[shape.body]
}

// A step may have basePairs pairs, and pairsPerShape more for each shape. So a large world is
// never refused, but a heap is: 730 bodies on one spot reach the limit.
const (
	basePairs     = 1 << 18
	pairsPerShape = 16
)

func (s *Solver) maxPairs() int { return basePairs + pairsPerShape*len(s.shapes) }

func (s *Solver) sweepActive() error {
	s.boxes = resize(s.boxes, len(s.active))
	for i, row := range s.active {
		s.boxes[i] = s.t.Shapes[row].Fat
	}
	limit := s.maxPairs()
	var ok bool
	s.pairs, ok = s.sweep.AppendPairsUpTo(s.pairs[:0], s.boxes, limit)
	if !ok {
		return fmt.Errorf("more than %d pairs of rigid bodies overlap, as when hundreds are on one spot: spread them out", limit)
	}
	for _, pair := range s.pairs {
		s.addIfNew(s.active[pair.A], s.active[pair.B])
	}
	return nil
}

func (s *Solver) searchSettled(row int32) {
	if s.settled.Len() == 0 {
		return
	}
	s.found = s.settled.AppendInRect(s.found[:0], s.t.Shapes[row].Fat)
	for _, other := range s.found {
		if s.shapes[other].flags&isSettled != 0 {
			s.addIfNew(row, other)
		}
	}
}

// addIfNew takes two shapes whose fat bounds overlap.
func (s *Solver) addIfNew(a, b int32) {
	if !s.wasFat[a].Overlaps(s.wasFat[b]) && s.canCollide(&s.shapes[a], &s.shapes[b]) {
		if s.keys[b].Entity.Bits() < s.keys[a].Entity.Bits() {
			a, b = b, a
		}
		s.addContact(a, b)
	}
}

// settle builds the tree anew, if that would repay itself: most of the active shapes have
// come to rest, or most of the tree has left it.
func (s *Solver) settle() {
	const fewest = 64 // are swept about as fast as one searches a tree
	isStill := func(shape *shape) bool { return int32(s.steps)-shape.movedAt >= settleSteps || s.asleep[shape.body] }
	still := 0
	for _, row := range s.active {
		if isStill(&s.shapes[row]) {
			still++
		}
	}
	inTree := len(s.shapes) - len(s.freeShapes) - len(s.pieceRows) - 1 - len(s.active)
	cameToRest := still > max(fewest, inTree/32) && still > 3*len(s.active)/4
	if !cameToRest && 2*inTree >= s.settled.Len() {
		return
	}

	s.settled.Reset()
	s.active = s.active[:0]
	for i := range s.shapes {
		shape := &s.shapes[i]
		shape.flags &^= isListed | isSettled
		switch {
		case shape.flags&inUse == 0 || shape.body == 0:
		case cameToRest && isStill(shape):
			shape.flags |= isSettled
			s.settled.Add(s.t.Shapes[i].Fat, int32(i))
		default:
			shape.flags |= isListed
			s.active = append(s.active, int32(i))
		}
	}
	s.settled.Update()
}
