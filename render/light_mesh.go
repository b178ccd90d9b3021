package render

import (
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/shadow"
)

// lightMesh builds the triangles of one lamp, from points that are measured from that lamp.
type lightMesh struct {
	// A point lies at origin + scale·point on the list.
	origin geom.Vec2
	scale  float32

	vertices []draw.Vertex
	indices  []draw.Index
	rim      []geom.Vec2
}

func (m *lightMesh) vertex(at, src geom.Vec2, tint draw.Color) draw.Index {
	m.vertices = append(m.vertices, draw.Vertex{})
	v := &m.vertices[len(m.vertices)-1] // filled in place, which is much quicker than a copy
	v.Pos = m.origin.Add(at.Scale(m.scale))
	v.Src = src
	v.Tint = tint
	return draw.Index(len(m.vertices) - 1)
}

func (m *lightMesh) triangle(a, b, c draw.Index) { m.indices = append(m.indices, a, b, c) }

// draw draws what has been built, and starts afresh.
func (m *lightMesh) draw(l *draw.List, img *draw.Image, blend draw.Blend) {
	l.Mesh(draw.Mesh{Image: img, Vertices: m.vertices, Indices: m.indices, Blend: blend, Filter: draw.Smooth})
	m.vertices = m.vertices[:0]
	m.indices = m.indices[:0]
}

// fan draws what a lamp reaches, with an image stretched over the lamp's square.
func (m *lightMesh) fan(l *draw.List, p *lamp, sectors []shadow.Sector, img *draw.Image, tint draw.Color) {
	half := img.Size().Scale(0.5)
	turn := geom.Transform{X: geom.XY(p.heading.X, -p.heading.Y), Y: geom.XY(p.heading.Y, p.heading.X)}
	src := turn.Then(geom.Scaling(half.Scale(1 / p.Radius))).Then(geom.Translation(half))

	// Vertices 2i and 2i+1 are the ends of sector i.
	for _, s := range sectors {
		m.vertex(s.From, src.Point(s.From), tint)
		m.vertex(s.To, src.Point(s.To), tint)
	}
	center := m.vertex(geom.Vec2{}, half, tint)

	before := len(sectors) - 1
	for i, s := range sectors {
		after := i + 1
		if after == len(sectors) {
			after = 0
		}
		// Where a neighbour is shorter, this sector gets a corner at its end too. Or the two
		// would round their common side apart, and leave stray pixels along it.
		from, to := draw.Index(2*i), draw.Index(2*i+1)
		nearFrom, nearTo := from, to
		if nearer(sectors[before].To, s.From) {
			nearFrom = draw.Index(2*before + 1)
			m.triangle(nearFrom, from, to)
		}
		if nearer(sectors[after].From, s.To) {
			nearTo = draw.Index(2 * after)
			m.triangle(nearFrom, to, nearTo)
		}
		m.triangle(center, nearFrom, nearTo)
		before = i

		// The light fades out inside a dark shape.
		if s.End == shadow.Dark && p.Depth > 0 {
			a, b := p.sunk(s.From), p.sunk(s.To)
			deepFrom := m.vertex(a, src.Point(a), draw.Transparent)
			deepTo := m.vertex(b, src.Point(b), draw.Transparent)
			m.triangle(from, deepFrom, deepTo)
			m.triangle(from, deepTo, to)
		}
	}
	m.draw(l, img, draw.Add)
}

func nearer(a, b geom.Vec2) bool { return a.Dot(a) < b.Dot(b) }

// sunk returns where the light that meets a wall at a point dies out, within the lamp's square.
func (p *lamp) sunk(at geom.Vec2) geom.Vec2 {
	distance := geom.Sqrt(at.Dot(at))
	deep := distance + p.Depth
	if deep > p.Radius {
		return at.Scale(min(deep/distance, p.Radius/max(geom.Abs(at.X), geom.Abs(at.Y))))
	}
	return at.Scale(deep / distance)
}

// shade adds a wedge of the penumbra's picture, which darkens wholly along the dark side and
// not at all along the bright one.
func (m *lightMesh) shade(w shadow.Wedge, radius float32) {
	// It starts a little inside the shadow, so that rounding leaves no lit pixel between the two.
	const overlap = 0.02
	turn := w.Dark.Cross(w.Bright)
	inside := geom.XY(w.Dark.Y, -w.Dark.X).Scale(float32(math.Copysign(overlap, float64(turn))))
	m.rim = shadow.Wedge{Apex: w.Apex, Dark: w.Dark.Add(inside), Bright: w.Bright}.AppendRim(m.rim[:0], radius)

	// The picture's axes run along the wedge's sides, for three radii: that spans the square.
	texels := (penumbraSide - 1) / (3 * radius * turn)
	corner := geom.XY(0.5, 0.5)
	apex := m.vertex(w.Apex, corner, draw.White)
	for i, at := range m.rim {
		way := at.Sub(w.Apex)
		src := geom.XY(way.Cross(w.Bright), w.Dark.Cross(way)).Scale(texels)
		next := m.vertex(at, corner.Add(src), draw.White)
		if i > 0 {
			m.triangle(apex, next-1, next)
		}
	}
}

// blackOut adds a wedge that is all the darkest texel of the penumbra's picture.
func (m *lightMesh) blackOut(w shadow.Wedge, radius float32) {
	m.rim = w.AppendRim(m.rim[:0], radius)
	apex := m.vertex(w.Apex, geom.Vec2{}, draw.White)
	for i, at := range m.rim {
		next := m.vertex(at, geom.Vec2{}, draw.White)
		if i > 0 {
			m.triangle(apex, next-1, next)
		}
	}
}

// cutCone blacks out what is outside a lamp's beam, and feathers the beam's sides.
func (m *lightMesh) cutCone(p *lamp) {
	const (
		leastFeather = 0.01 // radians, which anti-aliases a hard side
		mostFeather  = 2    // well short of a half turn, which no wedge may reach
	)
	half := float32(p.Cone / 2)
	feather := geom.Clamp(half*p.Feather, leastFeather, min(half, mostFeather))
	for _, side := range [...]float32{-1, 1} {
		edge := p.heading.Rotate(side * half)
		m.shade(shadow.Wedge{Dark: edge, Bright: p.heading.Rotate(side * (half - feather))}, p.Radius)
		m.blackOut(shadow.Wedge{Dark: edge, Bright: p.heading.Scale(-1)}, p.Radius)
	}
}
