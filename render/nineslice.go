package render

import (
	"cmp"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// NineSlice fills a box about an entity's motion.Position with an image, without distorting
// it. The corners keep their size, and the edges and the middle stretch or repeat. With no
// borders and Tile, it is a tiled sprite. It turns and grows with the entity.
type NineSlice struct {
	Image asset.ID
	// Src is the part of the image to show, in pixels. Zero is all of it.
	Src geom.Rect
	// Size is that of the box. The default, -1 by -1, is the size of Src.
	Size geom.Vec2 `default:"-1,-1"`
	// Origin is the point that lies on the entity's position, measured from the centre of the box.
	Origin geom.Vec2
	// Left, Top, Right and Bottom are the widths of the borders, in the image's pixels.
	Left, Top, Right, Bottom float32
	// Tile repeats the edges and the middle, which otherwise stretch.
	Tile bool
	// Scroll moves what repeats, in the image's pixels.
	Scroll geom.Vec2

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
func (NineSlice) StableName() string { return "render.NineSlice" }

func (n *NineSlice) where() (layer int16, screen, hidden bool) { return n.Layer, n.Screen, n.Hidden }

// sizeOrOwn returns a size, or in place of the default that of the part of an image.
func sizeOrOwn(size geom.Vec2, img *draw.Image, src geom.Rect) geom.Vec2 {
	switch {
	case size != geom.XY(-1, -1):
		return size
	case img == nil || src != geom.Rect{}:
		return src.Size()
	}
	return img.Size()
}

func (n *NineSlice) paint(l *draw.List, p *figurePainter, e ecs.Entity) {
	if !n.filled { // a literal that was assigned through a pointer
		n = new(ecs.WithDefaults(*n))
	}
	img := p.image(e, n.Image)
	q := draw.QuadOf(img, n.Src, geom.RectAround(n.Origin.Scale(-1), sizeOrOwn(n.Size, img, n.Src)))
	q.Tint = cmp.Or(n.Tint, draw.White)
	q.Blend = n.Blend
	q.Filter = n.Filter
	l.Push()
	l.Transform(p.place(e))
	if q.Bounds().Overlaps(l.Visible()) {
		l.NineSlice(q, draw.Slices{Left: n.Left, Top: n.Top, Right: n.Right, Bottom: n.Bottom, Tile: n.Tile, Scroll: n.Scroll})
	}
	l.Pop()
}
