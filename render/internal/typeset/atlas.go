package typeset

import (
	"image"
	"maps"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// The limits of a [GlyphSpec], in pixels. Larger text is stretched.
const (
	MaxSize    = 256
	MaxOutline = 12
)

const (
	pageSide = 512
	maxPages = 16
)

// GlyphSpec says how to rasterize a glyph. Lengths are pixels.
type GlyphSpec struct {
	Face    *Face
	ID      uint32
	Size    float32 // of the em
	Shift   float32 // of the pen, to the right of a pixel's corner
	Outline float32 // by which the glyph is dilated
}

// glyphKey is a GlyphSpec with no floats, which a map hashes several times faster.
type glyphKey struct {
	face *Face
	bits [4]uint32
}

func (c GlyphSpec) key() glyphKey {
	return glyphKey{c.Face, [4]uint32{c.ID, math.Float32bits(c.Size), math.Float32bits(c.Shift), math.Float32bits(c.Outline)}}
}

// Bitmap is the picture of a glyph, white on transparent.
type Bitmap struct {
	Image  *draw.Image // nil if the glyph has no ink
	Src    geom.Rect
	Offset geom.Vec2 // from the pen to the corner of Src
}

// Atlas keeps glyph bitmaps in rows on a bounded number of pages. When all are full it
// forgets the oldest page but never paints over it, so a list that was drawn
// earlier stays right. Its zero value is ready.
type Atlas struct {
	bitmaps map[glyphKey]Bitmap
	recent  []recentBitmap    // direct-mapped, since hashing a key costs more than drawing its quad
	pages   []*draw.Image     // the last is being filled
	rows    []image.Rectangle // the free end of each row of that page
	top     int               // of the space below the rows
	raster  rasterizer
}

type recentBitmap struct {
	spec GlyphSpec
	Bitmap
}

// recentBits is the size of Atlas.recent, as a power of two.
const recentBits = 11

// Bitmap returns the picture of a glyph, which it rasterizes if it has none. The result is
// good until the next call.
func (a *Atlas) Bitmap(c GlyphSpec) *Bitmap {
	if a.recent == nil {
		a.recent = make([]recentBitmap, 1<<recentBits)
	}
	// Each size has its glyphs side by side, from a place that Fibonacci hashing picks.
	first := math.Float32bits(c.Size+c.Outline) >> 12 * 0x9e3779b9 >> (32 - recentBits)
	slot := &a.recent[(first+4*c.ID+uint32(4*c.Shift))%(1<<recentBits)]
	if slot.spec != c {
		*slot = recentBitmap{c, a.find(c)}
	}
	return &slot.Bitmap
}

func (a *Atlas) find(c GlyphSpec) Bitmap {
	s, ok := a.bitmaps[c.key()]
	if ok {
		return s
	}
	if a.bitmaps == nil || len(a.bitmaps) > 1<<16 { // glyphs with no ink fill no page, so bound them here
		a.bitmaps = map[glyphKey]Bitmap{}
	}
	if ink := a.raster.paint(c); ink != nil {
		size := ink.Rect.Size()
		at := a.place(size)
		s = Bitmap{a.pages[len(a.pages)-1], geom.RectAt(vec(at), vec(size)), vec(ink.Rect.Min)}
		s.Image.Write(at, ink)
	}
	a.bitmaps[c.key()] = s
	return s
}

func vec(p image.Point) geom.Vec2 { return geom.Vec2{X: float32(p.X), Y: float32(p.Y)} }

// place finds room on the last page, which may be a new one.
func (a *Atlas) place(size image.Point) image.Point {
	height := (size.Y + 3) &^ 3
	// Take a row that has room and is at most half as high again; else open a new one.
	for i := range a.rows {
		if row := &a.rows[i]; row.Dx() >= size.X && row.Dy() >= height && row.Dy() <= height+height/2 {
			at := row.Min
			row.Min.X += size.X
			return at
		}
	}
	if len(a.pages) == 0 || a.top+height > pageSide {
		a.addPage()
	}
	at := image.Pt(0, a.top)
	a.top += height
	a.rows = append(a.rows, image.Rect(size.X, at.Y, pageSide, a.top))
	return at
}

func (a *Atlas) addPage() {
	if len(a.pages) == maxPages {
		maps.DeleteFunc(a.bitmaps, func(_ glyphKey, s Bitmap) bool { return s.Image == a.pages[0] })
		clear(a.recent)
		a.pages = append(a.pages[:0], a.pages[1:]...)
	}
	a.pages = append(a.pages, draw.NewImage(pageSide, pageSide))
	a.rows = a.rows[:0]
	a.top = 0
}
