package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Mask lets one layer show only through a shape at an entity's motion.Position, which turns
// and grows with the entity. The masks of a layer add up.
type Mask struct {
	// Image lets the layer through in proportion to its alpha. Src is the part of it to use.
	Image asset.ID
	Src   geom.Rect
	// Size is that of the image, or with no image of a box. The default, -1 by -1, is that of Src.
	Size geom.Vec2 `default:"-1,-1"`
	// Radius makes the shape a circle.
	Radius float32
	// Layer is the layer that is masked, and Screen makes that one of the screen's.
	Layer  int16
	Screen bool
	// Invert, on any mask of a layer, makes them all holes in it.
	Invert bool
	Filter draw.Filter
	// Hidden turns the mask off.
	Hidden bool

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Mask) StableName() string { return "render.Mask" }

type maskNode struct {
	Entity ecs.Entity
	Mask   *Mask `ecs:"read"`
}

// masks is the masks of a frame.
type masks struct {
	nodes   *ecs.Nodes[maskNode]
	byLayer []maskNode
}

func (m *masks) find() {
	clear(m.byLayer)
	m.byLayer = m.byLayer[:0]
	for n := range m.nodes.All() {
		if !n.Mask.Hidden {
			m.byLayer = append(m.byLayer, n)
		}
	}
	slices.SortFunc(m.byLayer, func(a, b maskNode) int { return cmp.Compare(a.Mask.Layer, b.Mask.Layer) })
}

// drawMasked is drawLayers under the masks.
func (c *Canvas) drawMasked(l *draw.List, v *View, painters []layerPainter, layers layerRange) {
	for i, n := range c.masks.byLayer {
		if n.Mask.Screen != v.screen || !layers.holds(n.Mask.Layer) || !v.shows(n.Mask.Layer) {
			continue
		}
		masked := oneLayer(n.Mask.Layer)
		alike := func(other maskNode) bool { return other.Mask.Layer == n.Mask.Layer && other.Mask.Screen == v.screen }
		inverted := slices.ContainsFunc(c.masks.byLayer[i:], func(other maskNode) bool { return alike(other) && other.Mask.Invert })
		shapes := func() {
			for _, other := range c.masks.byLayer[i:] {
				if alike(other) {
					c.drawMask(l, other)
				}
			}
		}
		c.drawLayers(l, v, painters, layerRange{layers.from, masked.from})
		l.Masked(inverted, shapes, func() { c.drawLayers(l, v, painters, masked) })
		layers.from = masked.to
	}
	c.drawLayers(l, v, painters, layers)
}

func (c *Canvas) drawMask(l *draw.List, n maskNode) {
	m := n.Mask
	if !m.filled { // a literal that was assigned through a pointer
		m = new(ecs.WithDefaults(*m))
	}
	paint := draw.Paint{Color: draw.White, Smooth: m.Filter != draw.Nearest}
	l.Push()
	l.Transform(c.place(n.Entity))
	switch img := c.image(n.Entity, m.Image); {
	case img != nil:
		q := draw.QuadOf(img, m.Src, geom.RectAround(geom.Vec2{}, sizeOrOwn(m.Size, img, m.Src)))
		q.Filter = m.Filter
		l.Quad(q)
	case m.Radius > 0:
		l.Circle(geom.Vec2{}, m.Radius, paint)
	default:
		l.Rect(geom.RectAround(geom.Vec2{}, sizeOrOwn(m.Size, nil, geom.Rect{})), paint)
	}
	l.Pop()
}
