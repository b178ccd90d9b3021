package draw

import (
	"cmp"
	"fmt"
	"slices"
)

// Mesh is triangles that share their corners and an image.
type Mesh struct {
	Image *Image // nil for plain tints
	// Vertices are the corners. A zero Tint is white.
	Vertices []Vertex
	// Indices names three vertices for each triangle. If there are none, the vertices are
	// taken three at a time.
	Indices []Index
	Tint    Color // multiplies that of each vertex; zero for none
	Blend   Blend
	Filter  Filter
}

// Index is the place of a vertex in a [Mesh]. In Lua it counts from 1.
type Index uint32

// Check returns why the mesh cannot be drawn, or nil.
func (m *Mesh) Check() error {
	switch {
	case len(m.Indices) == 0 && len(m.Vertices)%3 != 0:
		return fmt.Errorf("a mesh with no indices needs three vertices for each triangle, and has %d", len(m.Vertices))
	case len(m.Indices)%3 != 0:
		return fmt.Errorf("a mesh needs three indices for each triangle, and has %d", len(m.Indices))
	case len(m.Indices) > 0 && uint64(slices.Max(m.Indices)) >= uint64(len(m.Vertices)):
		return fmt.Errorf("an index of a mesh names none of its %d vertices", len(m.Vertices))
	}
	return nil
}

func (m *Mesh) mustCheck() {
	if err := m.Check(); err != nil {
		panic("draw: List.Mesh: " + err.Error())
	}
}

// Mesh draws a copy of m. It panics if [Mesh.Check] finds a fault.
func (l *List) Mesh(m Mesh) {
	vertices := m.Vertices
	indices := m.Indices
	corners := cmp.Or(len(indices), len(vertices))
	if corners%3 != 0 {
		m.mustCheck()
	}
	out := l.Triangles(corners / 3)
	for i := range out {
		a, b, c := uint(3*i), uint(3*i+1), uint(3*i+2)
		if len(indices) > 0 {
			a, b, c = uint(indices[a]), uint(indices[b]), uint(indices[c])
		}
		if max(a, b, c) >= uint(len(vertices)) {
			m.mustCheck()
		}
		t := &out[i]
		t.Image = m.Image
		t.Corners[0] = vertices[a]
		t.Corners[1] = vertices[b]
		t.Corners[2] = vertices[c]
		t.Blend = m.Blend
		t.Filter = m.Filter
		if m.Tint != 0 || min(vertices[a].Tint, vertices[b].Tint, vertices[c].Tint) == 0 {
			t.tint(cmp.Or(m.Tint, White))
		}
	}
}

// tint multiplies the tints of the corners, of which zero is white.
func (t *Triangle) tint(by Color) {
	for i := range t.Corners {
		own := cmp.Or(t.Corners[i].Tint, White)
		if by != White {
			own = own.Mul(by)
		}
		t.Corners[i].Tint = own
	}
}

// Triangles is [List.Quads] for triangles.
func (l *List) Triangles(n int) []Triangle {
	from := len(l.triangles)
	l.triangles = slices.Grow(l.triangles, n)[:from+n]
	l.extend(triangleRun, from, from+n)
	return l.triangles[from : from+n : from+n]
}

// between fills the quadrilateral between the segments a0-a1 and b0-b1 with two triangles,
// which have the image, blend and filter of t.
func (l *List) between(a0, a1, b0, b1 Vertex, t Triangle) {
	out := l.Triangles(2)
	t.Corners = [3]Vertex{a0, b0, b1}
	out[0] = t
	t.Corners = [3]Vertex{a0, b1, a1}
	out[1] = t
}
