//go:build !headless

package window

import (
	"image"
	stddraw "image/draw"
	"weak"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/texel"
	"github.com/shoal/shoal/window/internal/atlas"
)

const (
	maxSide    = draw.MaxTargetSide
	maxPacked  = 2048 // the longest side of an image that shares a page
	idleFrames = 600  // after which an image that is not drawn leaves the GPU
)

// surface is what one draw call can read: a page of the atlas, a texture that
// one image has to itself, or the pieces of an image too large for that.
type surface struct {
	texture *ebiten.Image
	packer  *atlas.Packer // of a page, whose texel (0, 0) is white
	pieces  []piece
}

type piece struct {
	texture  *ebiten.Image
	area     image.Rectangle // in the image, with the border
	uniforms map[string]any
}

// gpuImage is the GPU's copy of an image.
type gpuImage struct {
	surface  *surface
	at, size image.Point
	revision uint64
	lastUsed uint64 // the last frame that used it
}

// source is a source rectangle on a surface.
type source struct {
	area   geom.Rect
	limits [4]float32
	empty  bool
}

// white returns the texel of any page that untextured shapes read.
func white() source { return source{limits: [4]float32{0.5, 0.5, 0.5, 0.5}} }

// locate returns where the part src of the image is.
func (r *gpuImage) locate(src geom.Rect) source {
	if src == (geom.Rect{}) {
		src.Max = vecOf(r.size)
	}
	texels := texel.Within(src, r.size).Add(r.at)
	return source{src.Move(vecOf(r.at)), limitsOf(texels), texels.Empty()}
}

// limitsOf returns the centres of the first and last of some texels.
func limitsOf(texels image.Rectangle) [4]float32 {
	first, end := vecOf(texels.Min), vecOf(texels.Max)
	return [4]float32{first.X + 0.5, first.Y + 0.5, end.X - 0.5, end.Y - 0.5}
}

func vecOf(p image.Point) geom.Vec2 { return geom.Vec2{X: float32(p.X), Y: float32(p.Y)} }

// textures keeps on the GPU the images that are being drawn.
type textures struct {
	frame  uint64
	pages  []*surface
	images map[*draw.Image]*gpuImage
	// An idle target has no copy in memory, so it stays until nothing refers to it.
	idle    map[weak.Pointer[draw.Image]]*gpuImage
	scratch []byte
	cache   imageCache
}

// imageCache is a direct-mapped cache of the images drawn in this frame, which is
// quicker than the map and which the kernel can read.
type imageCache [1 << cacheBits]cachedImage

const cacheBits = 10

type cachedImage struct {
	image    *draw.Image
	gpuImage *gpuImage
	// The rest repeats the gpuImage, as the kernel wants it.
	surface *surface
	at      [2]geom.Vec2
	whole   geom.Rect
}

func newTextures() *textures {
	t := &textures{images: map[*draw.Image]*gpuImage{}, idle: map[weak.Pointer[draw.Image]]*gpuImage{}}
	t.addPage()
	return t
}

func newTexture(size image.Point) *ebiten.Image {
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}

func sizeOf(img *draw.Image) image.Point { return image.Pt(int(img.Size().X), int(img.Size().Y)) }

// use returns the copy of img, which it makes or brings up to date.
func (t *textures) use(img *draw.Image) *gpuImage {
	known := &t.cache[hashOf(img)>>(64-cacheBits)]
	if known.image != img {
		r := t.refresh(img)
		*known = cachedImage{img, r, r.surface, [2]geom.Vec2{vecOf(r.at), vecOf(r.at)}, img.Bounds()}
	}
	return known.gpuImage
}

// refresh is use without the cache.
func (t *textures) refresh(img *draw.Image) *gpuImage {
	r := t.images[img]
	if r != nil && r.lastUsed == t.frame {
		return r
	}
	if r == nil && img.IsTarget() { // it may be idle
		key := weak.Make(img)
		r = t.idle[key]
		delete(t.idle, key)
	}

	// An image that is new or resized is uploaded whole; another, only where it changed.
	size := sizeOf(img)
	if r != nil && r.size != size {
		t.free(r)
		r = nil
	}
	if r == nil {
		r = t.allocate(size, img.IsTarget())
		t.upload(r, img, image.Rectangle{Max: size})
	} else if r.revision != img.Revision() {
		t.upload(r, img, img.ChangedSince(r.revision))
	}
	r.revision = img.Revision()
	r.lastUsed = t.frame
	t.images[img] = r
	return r
}

func (t *textures) allocate(size image.Point, target bool) *gpuImage {
	r := &gpuImage{size: size, surface: new(surface)}
	switch side := max(size.X, size.Y); {
	case min(size.X, size.Y) == 0:
	case side > maxSide:
		r.surface.pieces = splitIntoPieces(size)
	case side > maxPacked || target:
		r.surface.texture = newTexture(size)
	default:
		r.surface, r.at = t.pack(size)
	}
	return r
}

// splitIntoPieces makes the textures of an image too large for one. Each has a border
// of one texel, for smooth filtering across its edges.
func splitIntoPieces(size image.Point) (pieces []piece) {
	const step = maxSide - 2
	for y := 0; y < size.Y; y += step {
		for x := 0; x < size.X; x += step {
			area := image.Rect(x, y, min(x+step, size.X), min(y+step, size.Y)).Inset(-1)
			corner := []float32{float32(area.Min.X), float32(area.Min.Y)}
			pieces = append(pieces, piece{newTexture(area.Size()), area, map[string]any{"Corner": corner}})
		}
	}
	return pieces
}

func (t *textures) addPage() {
	page := &surface{texture: newTexture(image.Pt(maxSide, 64)), packer: atlas.NewPacker(maxSide)}
	page.packer.Add(image.Pt(1, 1))
	write(page.texture, image.Rect(0, 0, 1, 1), []byte{0xff, 0xff, 0xff, 0xff})
	t.pages = append(t.pages, page)
}

// pack finds room on a page. A page's texture grows downwards as it fills.
func (t *textures) pack(size image.Point) (*surface, image.Point) {
	for _, page := range t.pages {
		at, ok := page.packer.Add(size)
		if !ok {
			continue
		}
		if old := page.texture; at.Y+size.Y > old.Bounds().Dy() {
			height := old.Bounds().Dy()
			for height < at.Y+size.Y {
				height *= 2
			}
			page.texture = newTexture(image.Pt(maxSide, min(height, maxSide)))
			page.texture.DrawImage(old, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
			old.Deallocate()
		}
		return page, at
	}
	t.addPage()
	return t.pack(size)
}

// upload copies an area of img to the GPU.
func (t *textures) upload(r *gpuImage, img *draw.Image, area image.Rectangle) {
	if img.IsTarget() || area.Empty() {
		return
	}
	if r.surface.pieces == nil {
		write(r.surface.texture, area.Add(r.at), t.bytesOf(img, area))
	}
	for _, p := range r.surface.pieces {
		if part := area.Intersect(p.area); !part.Empty() {
			write(p.texture, part.Sub(p.area.Min), t.bytesOf(img, part))
		}
	}
}

// bytesOf returns the pixels of an area, row after row with no gaps.
func (t *textures) bytesOf(img *draw.Image, area image.Rectangle) []byte {
	src := img.Pixels()
	size := 4 * area.Dx() * area.Dy()
	if area.Dx() == src.Rect.Dx() {
		return src.Pix[area.Min.Y*src.Stride:][:size]
	}
	if cap(t.scratch) < size {
		t.scratch = make([]byte, size)
	}
	packed := &image.RGBA{Pix: t.scratch[:size], Stride: 4 * area.Dx(), Rect: area}
	stddraw.Draw(packed, area, src, area.Min, stddraw.Src)
	return packed.Pix
}

func write(texture *ebiten.Image, area image.Rectangle, pixels []byte) {
	part := texture.RecyclableSubImage(area)
	part.WritePixels(pixels)
	part.Recycle()
}

func (t *textures) free(r *gpuImage) {
	switch s := r.surface; {
	case s.packer != nil:
		s.packer.Remove(r.at)
	case s.texture != nil:
		s.texture.Deallocate()
	}
	for _, p := range r.surface.pieces {
		p.texture.Deallocate()
	}
}

// endFrame frees the copies of images that are released or long idle.
func (t *textures) endFrame() {
	for img, r := range t.images {
		released := sizeOf(img) != r.size
		if !released && t.frame-r.lastUsed < idleFrames {
			continue
		}
		delete(t.images, img)
		if img.IsTarget() && !released {
			t.idle[weak.Make(img)] = r
		} else {
			t.free(r)
		}
	}
	for key, r := range t.idle {
		if img := key.Value(); img == nil || sizeOf(img) != r.size {
			t.free(r)
			delete(t.idle, key)
		}
	}
	if cap(t.scratch) > 1<<22 { // do not keep the buffer of one large upload
		t.scratch = nil
	}
	clear(t.cache[:])
	t.frame++
}
