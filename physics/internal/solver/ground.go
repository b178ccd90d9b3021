package solver

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/convex"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// Piece is a part of the ground. Its frame is in the world, and not turned.
type Piece struct {
	Entity ecs.Entity
	Number uint32 // tells apart the pieces of one entity, and is below 2³¹
	Part   Part
	Bounds geom.Rect
}

// groundStore holds only the pieces that some body is near. Each is a shape of body 0.
type groundStore struct {
	pieceRows map[pieceKey]int32
	pieceKeys []pieceKey // by shape
	pieces    []Piece    // of one search
	// Each shape of a body has a list of the pieces that it has contacts with.
	links     []groundLink
	freeLinks freeList
}

type pieceKey struct {
	shapeKey
	digest uint64
}

type groundLink struct{ piece, next int32 }

// GroundChanged says that the ground within a box is not as it was.
func (s *Solver) GroundChanged(box geom.Rect) {
	box = box.Grow(s.t.Margin)
	for body := range s.Bodies() {
		for row := range s.ShapesOf(body) {
			if k := &s.t.Shapes[row]; k.Fat.Overlaps(box) || k.Bounds.Overlaps(box) {
				s.refind(row)
				s.addSuspect(body)
			}
		}
	}
}

// groundNear returns the pieces that a shape can collide with, within a box. The list lasts
// until the next call.
func (s *Solver) groundNear(row int32, box geom.Rect) []Piece {
	shape := &s.shapes[row]
	if !s.isDynamic(shape.body) {
		return nil
	}
	s.pieces = s.host.AppendGround(s.pieces[:0], box)
	n := 0
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.Bounds.Overlaps(box) && p.Part.Surface.meets(&shape.surface) && !s.isJointedTo(shape.body, p.Entity) {
			s.pieces[n] = *p
			n++
		}
	}
	return s.pieces[:n]
}

// searchGround adds a contact for each piece that a shape has come near.
func (s *Solver) searchGround(row int32) {
	pieces := s.groundNear(row, s.t.Shapes[row].Fat)
	for i := range pieces {
		if pieces[i].Bounds.Overlaps(s.wasFat[row]) {
			continue
		}
		piece := s.pieceRow(&pieces[i])
		s.shapes[piece].ground++
		link := s.freeLinks.take(func() int32 { return extend(&s.links) })
		s.links[link] = groundLink{piece, s.shapes[row].ground}
		s.shapes[row].ground = link
		s.addContact(piece, row)
	}
}

// pieceRow returns the shape of a piece, which it adds if no body is near it yet.
func (s *Solver) pieceRow(p *Piece) int32 {
	key := pieceKey{shapeKey{p.Entity, groundPart | p.Number, p.Part.Surface.Layer}, digest(&p.Part) + digest(&p.Bounds)}
	row := s.pieceRows[key]
	if row != 0 {
		return row
	}
	row = s.addShape(&p.Part, key.shapeKey, 0, vec{})
	k := &s.t.Shapes[row]
	k.Pose = k.Local
	k.Bounds = p.Bounds
	k.Fat = p.Bounds
	s.wasFat[row] = p.Bounds
	s.pieceRows[key] = row
	for int(row) >= len(s.pieceKeys) {
		extend(&s.pieceKeys)
	}
	s.pieceKeys[row] = key
	return row
}

// unlink takes a piece off a shape's list, and drops it if it is on no other.
func (s *Solver) unlink(piece, row int32) {
	at := &s.shapes[row].ground
	for s.links[*at].piece != piece {
		at = &s.links[*at].next
	}
	s.freeLinks = append(s.freeLinks, *at)
	*at = s.links[*at].next

	s.shapes[piece].ground--
	if s.shapes[piece].ground == 0 {
		delete(s.pieceRows, s.pieceKeys[piece])
		s.shapes[piece].flags &^= inUse
		s.freeShapes = append(s.freeShapes, piece)
	}
}

// groundChecksum returns a hash of the ground that a body lies on or in.
func (s *Solver) groundChecksum(body int32) (checksum uint64) {
	for row := range s.ShapesOf(body) {
		pieces := s.groundNear(row, s.t.Shapes[row].Bounds)
		for i := range pieces {
			checksum += digest(&pieces[i].Part)
		}
	}
	return checksum
}

// avoidGhost mends the manifold of a shape that is near several pieces of ground.
//
// Taken alone, a piece has faces and corners that are really inside the ground, where another
// piece joins it. A body would catch on those. Such a manifold is made again from the piece's
// next best face, which at a join is the surface, or else it is dropped.
func (s *Solver) avoidGhost(c *kernel.Contact) {
	m := &c.Manifold
	own := &s.outlines[c.ShapeA]
	face := int32(-1)
	for i := range own.Count {
		if own.Normals[i].Dot(m.Normal) > 1-1e-6 { // equal, but for rounding
			face = i
		}
	}
	if !s.isBuried(c, face >= 0) {
		return
	}

	var other convex.Polygon
	pose := s.t.Shapes[c.ShapeA].Pose
	other.Place(&s.outlines[c.ShapeB], s.t.Shapes[c.ShapeB].Pose.Within(pose))
	next, gap := own.WidestGap(&other, face)
	depth := max(-m.Least, 0)
	*m = own.CollideFace(next, &other, pose, s.t.Slop)
	// A face that is much deeper than the first is the far side of the piece.
	farSide := other.Radius+own.Radius-gap > depth+s.t.Bodies[c.BodyB].SafeTravel+float32(2*s.t.Margin)
	if own.Count == 1 || farSide || m.Least < s.t.Margin && s.isBuried(c, true) {
		m.Least = kernel.Far
	}
}

// isBuried reports whether other ground rises above a manifold at its deeper point, or if it
// lies on a face of the piece, at both.
func (s *Solver) isBuried(c *kernel.Contact, onFace bool) bool {
	m := &c.Manifold
	first := m.Point.Sub(m.Normal.Scale(m.Least / 2))
	second := first.Add(kernel.Perp(m.Normal).Scale(m.Span))
	switch {
	case onFace:
		return s.risesAt(c, first) && s.risesAt(c, second)
	case m.Gap[1] < m.Gap[0]:
		return s.risesAt(c, second)
	}
	return s.risesAt(c, first)
}

// risesAt reports whether another piece near a contact's body holds a point, and goes on
// from there along the normal. Pieces are convex, so one corner that is higher shows it.
func (s *Solver) risesAt(c *kernel.Contact, point vec) bool {
	bounds := s.t.Shapes[c.ShapeB].Bounds
	spot := geom.Rect{Min: point, Max: point}.Grow(s.t.Slop)
	oneWay := s.shapes[c.ShapeA].surface.Traits & OneWay
	for link := s.shapes[c.ShapeB].ground; link != 0; link = s.links[link].next {
		row := s.links[link].piece
		k := &s.t.Shapes[row]
		// The list has more than overlap the bounds, but which more is a matter of the cache.
		if row == c.ShapeA || !k.Bounds.Overlaps(spot) || !k.Bounds.Overlaps(bounds) || s.shapes[row].surface.Traits&OneWay > oneWay {
			continue
		}
		piece := &s.outlines[row]
		local := point.Sub(k.Pose.At)
		rise := piece.Radius - piece.Lowest(c.Manifold.Normal.Scale(-1)) - local.Dot(c.Manifold.Normal)
		if rise > float32(2*kernel.Tie*s.t.Slop) && piece.Holds(local, s.t.Slop) {
			return true
		}
	}
	return false
}
