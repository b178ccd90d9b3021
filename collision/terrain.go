package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/spatial"
)

// Terrain is the component for one static collider made of many pieces, such as a
// part of a tile map. It lies in world coordinates, and needs no other component.
type Terrain struct {
	// Mesh is shared by snapshots, and neither hashed nor saved: whoever made it
	// puts it back after a load. Nil meets nothing.
	Mesh *Mesh `ecs:"-"`
	// Key stands for the mesh in the world's hash. [Mesh.Key] gives one.
	Key uint64
	// Layer, Mask and Sensor are as in a [Collider].
	Layer  Layers `default:"1"`
	Mask   Layers `default:"0xffffffff"`
	Sensor bool

	filled bool `default:"filled"`
}

// Piece is one shape of a [Mesh]. Pieces may abut or overlap: nothing catches on
// the seams.
type Piece struct {
	// Box is the shape, if there are no Corners.
	Box geom.Rect
	// Corners make a segment, if two, or else a polygon: their convex hull.
	Corners []geom.Vec2
	// OneWay is as in a [Collider].
	OneWay bool
}

// Mesh is pieces baked into a tree. It never changes, so worlds and goroutines
// may share it.
type Mesh struct {
	pieces []piece
	tree   spatial.BVH[int32]
	bounds geom.Rect
	key    schema.Digest
}

type piece struct {
	shape
	oneWay bool
}

// NewMesh returns the mesh of a copy of pieces. It leaves out those with a NaN or an
// infinity in them.
func NewMesh(pieces []Piece) *Mesh {
	m := &Mesh{pieces: make([]piece, 0, len(pieces)), bounds: emptyRect}
	for _, p := range pieces {
		s := shape{core: geom.Segment{A: p.Box.Min, B: p.Box.Max}.Bounds()}
		if len(p.Corners) > 0 {
			s = hullOf(p.Corners)
		}
		if finite(s.core) {
			m.add(piece{s, p.OneWay})
		}
	}
	m.tree.Update()
	return m
}

func (m *Mesh) add(p piece) {
	m.tree.Add(p.core, int32(len(m.pieces)))
	m.pieces = append(m.pieces, p)
	m.bounds = m.bounds.Union(p.core)
	m.addToKey(p.core.Min, p.core.Max)
	m.addToKey(p.corners()...)
	if p.oneWay {
		m.key.Add(1)
	}
}

func (m *Mesh) addToKey(points ...geom.Vec2) {
	m.key.Add(uint64(len(points)))
	for _, p := range points {
		m.key.Add(uint64(math.Float32bits(p.X))<<32 | uint64(math.Float32bits(p.Y)))
	}
}

// Len returns the number of pieces.
func (m *Mesh) Len() int { return len(m.pieces) }

// Key returns a hash of the pieces, the same on every CPU.
func (m *Mesh) Key() uint64 { return uint64(m.key) }
