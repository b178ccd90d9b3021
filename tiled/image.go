package tiled

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io/fs"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/imagefile"
)

type imageKey struct {
	path     string
	colorKey color.NRGBA
}

// image reads the picture that e names or holds. It returns nil if there is none.
func (r *reader) image(e *element) *Image {
	if e == nil || r.err != nil {
		return nil
	}
	source := e.str("source", "")
	key := imageKey{colorKey: r.color(e, "trans", color.NRGBA{})}
	if source == "" {
		return r.embeddedImage(e, key)
	}
	key.path = asset.Resolve(e.file, source)
	if r.images[key] == nil {
		if _, data, ok := r.read(e, "image", source); ok {
			r.images[key] = r.decode(e, fmt.Sprintf("image %q", source), key, data)
		}
	}
	return r.images[key]
}

func (r *reader) embeddedImage(e *element, key imageKey) *Image {
	held := e.child("data")
	if held == nil {
		return nil
	}
	data, err := decodeBase64(held.text)
	if err != nil {
		r.fail(held, "an embedded image has bad base64 data")
		return nil
	}
	return r.decode(e, "an embedded image", key, data)
}

func (r *reader) decode(e *element, what string, key imageKey, data []byte) *Image {
	pixels, err := imagefile.Decode(data)
	if err != nil {
		r.fail(e, "%s: %w", what, err)
		return nil
	}
	if key.colorKey.A != 0 {
		pixels = applyColorKey(pixels, key.colorKey)
	}
	return &Image{Path: key.path, Pixels: pixels, colorKey: key.colorKey}
}

// Reread returns the picture that the image's file has now, with the same colour key.
func (img *Image) Reread(fsys fs.FS) (*Image, error) {
	return readNamedImage(fsys, storedImage{Path: img.Path, ColorKey: img.colorKey})
}

// applyColorKey returns a copy of src in which the colour key is transparent.
func applyColorKey(src image.Image, key color.NRGBA) image.Image {
	dst := image.NewNRGBA(image.Rectangle{Max: src.Bounds().Max})
	draw.Draw(dst, src.Bounds(), src, src.Bounds().Min, draw.Src)
	for pix := dst.Pix; len(pix) > 0; pix = pix[4:] {
		if [4]byte(pix) == [4]byte{key.R, key.G, key.B, key.A} {
			clear(pix[:4])
		}
	}
	return dst
}
