package draw

import (
	"fmt"
	"image"
	stddraw "image/draw"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
)

// MaxTargetSide is the greatest width or height of a target. It is the largest
// texture that every GPU offers. Other images may be larger.
const MaxTargetSide = 4094

// Image is a picture in memory. A GPU renderer copies it into a texture atlas
// when it is first drawn, and follows later changes.
//
// A list refers to its images, so it shows them as they are when it is
// rendered. Several goroutines may draw one image while none changes it.
type Image struct {
	// CopyOf is the asset that the image has the pixels of, if it is not the store's own
	// image of that. So a map's tiles find their normal map.
	CopyOf asset.ID

	pixels   image.RGBA // Stride is 4·width; a target has no Pix until Software paints it
	target   bool
	borrowed bool // the pixels are another image's, until they are written
	revision uint64
	changes  [16]image.Rectangle // what the latest revisions touched, at revision % 16
	mipmaps  mipmaps
}

// NewImage returns a transparent image. It panics if a side is negative.
func NewImage(width, height int) *Image {
	if width < 0 || height < 0 {
		panic(fmt.Sprintf("draw: NewImage(%d, %d): a side is negative", width, height))
	}
	return &Image{pixels: *image.NewRGBA(image.Rect(0, 0, width, height))}
}

// ImageOf returns a copy of src, with its top left corner at (0, 0).
func ImageOf(src image.Image) *Image {
	img := new(Image)
	img.Replace(src)
	return img
}

// Borrow returns a copy of an image that will never change. It takes no memory for pixels until
// it is itself written.
func Borrow(from *Image) *Image {
	return &Image{pixels: from.pixels, revision: from.revision, changes: from.changes, borrowed: true}
}

// NewTarget returns a transparent image that a list can draw on (see
// [List.Target]), and then draw like any other. It keeps its picture from frame
// to frame, for as long as one renderer paints it. NewTarget panics unless
// each side is from 1 to [MaxTargetSide].
func NewTarget(width, height int) *Image {
	if min(width, height) < 1 || max(width, height) > MaxTargetSide {
		panic(fmt.Sprintf("draw: NewTarget(%d, %d): each side must be from 1 to %d", width, height, MaxTargetSide))
	}
	return &Image{pixels: image.RGBA{Rect: image.Rect(0, 0, width, height), Stride: 4 * width}, target: true}
}

// Size returns the width and height in pixels.
func (img *Image) Size() geom.Vec2 {
	return geom.Vec2{X: float32(img.pixels.Rect.Max.X), Y: float32(img.pixels.Rect.Max.Y)}
}

// Bounds returns the source rectangle of the whole image.
func (img *Image) Bounds() geom.Rect { return geom.Rect{Max: img.Size()} }

// IsTarget reports whether the image was made by [NewTarget].
func (img *Image) IsTarget() bool { return img.target }

// Pixels returns the image's own pixels, to be read only. Those of a target are
// what [Software] has painted; a GPU keeps its own.
func (img *Image) Pixels() *image.RGBA {
	if img.target && img.pixels.Pix == nil {
		img.pixels.Pix = make([]byte, img.pixels.Stride*img.pixels.Rect.Max.Y)
	}
	return &img.pixels
}

// Write replaces part of the image by src, whose top left corner goes to at.
// What falls outside is dropped. It panics for a target.
func (img *Image) Write(at image.Point, src image.Image) {
	if img.target {
		panic("draw: an image made by NewTarget cannot be written: draw on it with List.Target")
	}
	from := src.Bounds()
	area := image.Rectangle{Min: at, Max: at.Add(from.Size())}
	if img.borrowed {
		img.pixels.Pix = slices.Clone(img.pixels.Pix)
		img.borrowed = false
	}
	stddraw.Draw(&img.pixels, area, src, from.Min, stddraw.Src)
	img.markChanged(area.Intersect(img.pixels.Rect))
}

// Replace gives the image the size and pixels of src. It panics for a target.
func (img *Image) Replace(src image.Image) {
	if size := src.Bounds().Size(); size != img.pixels.Rect.Max && !img.target {
		img.pixels = *image.NewRGBA(image.Rectangle{Max: size})
	}
	img.Write(image.Point{}, src)
}

// Release frees the pixels now, and the texture within a frame. The image is
// then empty, and draws nothing. An image that is merely dropped is freed too,
// but later.
func (img *Image) Release() {
	img.pixels = image.RGBA{}
	img.markChanged(image.Rectangle{})
}

// Revision returns a number that grows with each Write, Replace and Release.
func (img *Image) Revision() uint64 { return img.revision }

// ChangedSince returns a rectangle that holds all pixels written after the
// given revision. A renderer uses it to keep its copy fresh.
func (img *Image) ChangedSince(revision uint64) image.Rectangle {
	const kept = uint64(len(img.changes))
	if img.revision-revision > kept {
		return img.pixels.Rect
	}
	var area image.Rectangle
	for r := revision + 1; r <= img.revision; r++ {
		area = area.Union(img.changes[r%kept])
	}
	return area.Intersect(img.pixels.Rect)
}

func (img *Image) markChanged(area image.Rectangle) {
	img.mipmaps.release()
	img.revision++
	img.changes[img.revision%uint64(len(img.changes))] = area
}
