package solver

import (
	"iter"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/convex"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// Part is one convex shape of a body, or of the ground.
type Part struct {
	// Outline is about the origin of Frame, which is from the body's position.
	Outline convex.Polygon
	Frame   kernel.Pose
	Surface Surface
}

// Surface is how a part meets others.
type Surface struct {
	Friction, Restitution, Belt float32
	Layer, Mask                 uint32
	Traits                      Traits
}

// Traits is a set of a part's properties.
type Traits uint32

// The traits.
const (
	// IsBox says that the outline is a box about the origin, as [convex.Box] makes.
	IsBox Traits = 1 << iota
	// Sensor collides with nothing.
	Sensor
	// OneWay stops only what comes down on it.
	OneWay
	// Walker does not meet what it stands on.
	Walker
)

// shapeKey names a shape in the state.
type shapeKey struct {
	Entity ecs.Entity
	// Part is 0 for a body's only shape, and counts from 1 in a compound. For the ground it
	// is groundPart plus the number of the piece.
	Part  uint32
	Layer uint32
}

const groundPart = 1 << 31

// shape is what the kernels do not need of a shape, but for its outline.
type shape struct {
	surface Surface
	body    int32
	next    int32 // of its body
	ground  int32 // its first groundLink; of the ground, how many links name it
	flags   shapeFlags
	movedAt int32 // the step in which it last got new fat bounds
}

type shapeFlags uint8

const (
	inUse    shapeFlags = 1 << iota
	isNew               // it has no contacts, or is about to lose them, and needs all of them found
	isMoved             // it is in the list of those that need new fat bounds
	isListed            // it is in the list of the active shapes
	ofProxy
	isSettled // the tree of the settled has its fat bounds
)

type shapeStore struct {
	shapes     []shape
	keys       []shapeKey
	outlines   []convex.Polygon // about the origin of the kernels' Pose
	freeShapes freeList
	deadShapes []int32
	needsPurge bool // some shape has contacts that it must lose
}

func (s *Solver) addShapeRow() int32 {
	extend(&s.t.Shapes)
	extend(&s.t.Outlines)
	extend(&s.outlines)
	extend(&s.keys)
	extend(&s.wasFat)
	return extend(&s.shapes)
}

// addShape adds a part, whose frame is taken from a centre.
func (s *Solver) addShape(p *Part, key shapeKey, body int32, center vec) int32 {
	row := s.freeShapes.take(s.addShapeRow)
	s.keys[row] = key
	s.shapes[row] = shape{surface: p.Surface, body: body, flags: inUse | s.shapes[row].flags&(isMoved|isListed)}

	// The kernels take the box round the outline to be about the origin.
	core := p.Outline.Core()
	s.outlines[row].Place(&p.Outline, kernel.Pose{At: core.Center().Scale(-1), Heading: vec{X: 1}})
	s.t.Outlines[row] = s.outlines[row].Outline()
	at := p.Frame.At.Sub(center).Add(kernel.Turn(core.Center(), p.Frame.Heading))
	s.t.Shapes[row] = kernel.Shape{
		Half:       core.Size().Scale(0.5),
		Radius:     p.Outline.Radius,
		Reluctance: p.Outline.Reluctance(s.t.Slop),
		Local:      kernel.Pose{At: at, Heading: p.Frame.Heading},
	}
	return row
}

// addShapes gives a body its shapes, and works out how far it reaches and may safely go.
func (s *Solver) addShapes(row int32, parts []Part) {
	b := &s.bodies[row]
	k := &s.t.Bodies[row]
	k.Reach = 0
	k.SafeTravel = kernel.Far
	for i := range parts {
		p := &parts[i]
		key := shapeKey{Entity: b.record.Entity, Layer: p.Surface.Layer}
		if len(parts) > 1 {
			key.Part = uint32(i + 1)
		}
		shape := s.addShape(p, key, row, k.LocalCenter)
		s.shapes[shape].next = b.firstShape
		b.firstShape = shape
		if b.proxy {
			s.shapes[shape].flags |= ofProxy
		}
		s.refind(shape)
		b.digest += digest(p)

		var placed convex.Polygon
		placed.Place(&s.outlines[shape], s.t.Shapes[shape].Local)
		for _, corner := range placed.Corners[:placed.Count] {
			k.Reach = max(k.Reach, corner.Len())
		}
		_, thickness := placed.Middle()
		k.SafeTravel = min(k.SafeTravel, thickness/2)
		if p.Surface.Restitution > 0 {
			// A bounce from inside the ground would gain height.
			k.SafeTravel = min(k.SafeTravel, s.t.Margin)
		}
	}
	if len(parts) == 0 {
		k.SafeTravel = 0
	}
}

func (s *Solver) removeShapes(row int32) {
	for shape := range s.ShapesOf(row) {
		s.shapes[shape].flags &^= inUse | isSettled
		s.deadShapes = append(s.deadShapes, shape)
		s.needsPurge = true
	}
	s.bodies[row].firstShape = 0
}

// ShapesOf yields the rows of a body's shapes.
func (s *Solver) ShapesOf(body int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for shape := s.bodies[body].firstShape; shape != 0 && yield(shape); {
			shape = s.shapes[shape].next
		}
	}
}

// Shape sets dst to the outline of a shape in the world, and returns its surface.
func (s *Solver) Shape(dst *convex.Polygon, shape int32) Surface {
	dst.Place(&s.outlines[shape], s.t.Shapes[shape].Pose)
	return s.shapes[shape].surface
}

func (s *Solver) placeShapes(body int32) {
	for shape := range s.ShapesOf(body) {
		if s.t.Shapes[shape].Place(s.t.Bodies[body].Pose, s.t.Margin) > 0 {
			s.markMoved(shape)
		}
	}
}

// noteEscapes lists the shapes that the step took out of their fat bounds.
func (s *Solver) noteEscapes() {
	for i := range s.shapeBatches {
		batch := &s.shapeBatches[i]
		for lane, escape := range &batch.Escape {
			if escape > 0 && batch.Row[lane] != 0 {
				s.markMoved(batch.Row[lane])
			}
		}
	}
}

func (a *Surface) meets(b *Surface) bool {
	return a.Layer&b.Mask != 0 && a.Mask&b.Layer != 0 && (a.Traits|b.Traits)&Sensor == 0
}

// canCollide reports whether the shapes of two bodies can have a contact.
func (s *Solver) canCollide(a, b *shape) bool {
	if a.body == b.body || !a.surface.meets(&b.surface) || !s.isDynamic(a.body) && !s.isDynamic(b.body) {
		return false
	}
	return len(s.jointed) == 0 || s.jointed[pairOf(s.Entity(a.body), s.Entity(b.body))] == 0
}
