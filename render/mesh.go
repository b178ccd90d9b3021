package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
)

// Mesh shows textured or plain triangles at an entity's motion.Position. They turn and grow
// with the entity.
type Mesh struct {
	Image asset.ID
	// Vertices are the corners, in the entity's own coordinates. One with no Tint is white.
	Vertices []draw.Vertex
	// Indices names three vertices for each triangle. If there are none, the vertices are taken three at a time.
	Indices []draw.Index

	Tint   draw.Color `default:"0xffffffff"`
	Layer  int16
	Blend  draw.Blend
	Filter draw.Filter
	// Screen places it in logical pixels of the screen, over the world.
	Screen bool
	Hidden bool

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Mesh) StableName() string { return "render.Mesh" }

func (m *Mesh) where() (layer int16, screen, hidden bool) { return m.Layer, m.Screen, m.Hidden }

func (m *Mesh) paint(l *draw.List, p *figurePainter, e ecs.Entity) {
	mesh := draw.Mesh{Image: p.image(e, m.Image), Vertices: m.Vertices, Indices: m.Indices, Tint: m.Tint, Blend: m.Blend, Filter: m.Filter}
	if err := mesh.Check(); err != nil {
		p.fail(e, err)
		return
	}
	l.Push()
	l.Transform(p.place(e))
	l.Mesh(mesh)
	l.Pop()
}
