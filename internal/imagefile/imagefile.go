// Package imagefile decodes PNG, JPEG, WebP, GIF and BMP images and Aseprite documents, within limits.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/shoal/shoal/internal/asefile"
	"github.com/shoal/shoal/internal/sniff"
)

// The limits on an image, which are checked before it is decoded.
const (
	MaxSide   = 32768
	MaxPixels = 16384 * 16384
)

type format struct {
	name    string
	measure func(io.Reader) (image.Config, error)
	decode  func(io.Reader) (image.Image, error)
}

func formatOf(data []byte) (format, error) {
	has := func(at int, magic string) bool { return len(data) > at && bytes.HasPrefix(data[at:], []byte(magic)) }
	switch {
	case has(0, "\x89PNG"):
		return format{"PNG", png.DecodeConfig, png.Decode}, nil
	case has(0, "\xff\xd8"):
		return format{"JPEG", jpeg.DecodeConfig, jpeg.Decode}, nil
	case has(0, "GIF8"):
		return format{"GIF", gif.DecodeConfig, gif.Decode}, nil
	case has(0, "BM") && has(16, "\x00\x00"): // the top of the size of its header
		return format{"BMP", bmp.DecodeConfig, bmp.Decode}, nil
	case has(8, "WEBPVP8X") && len(data) > 20 && data[20]&webPAnimated != 0:
		return format{}, errors.New("is an animated WebP image, which is not supported: export its frames as a sheet")
	case has(8, "WEBP"):
		return format{"WebP", webp.DecodeConfig, decodeWebP}, nil
	}
	return format{}, fmt.Errorf("is %s, not a PNG, JPEG, WebP, GIF, BMP or Aseprite image", sniff.Kind(data))
}

// Decode tells the kinds apart by content, and gives the first frame of an animation. The
// image's corner is at (0, 0). Its error reads well after a file's name.
func Decode(data []byte) (image.Image, error) {
	f, err := formatOf(data)
	if err != nil && asefile.Is(data) {
		return decodeAseprite(data)
	}
	if err != nil {
		return nil, err
	}
	config, err := f.measure(bytes.NewReader(data))
	if err != nil {
		return nil, explain(f.name, err)
	}
	whole := image.Rect(0, 0, config.Width, config.Height)
	if err := CheckSize(whole.Max); err != nil {
		return nil, err
	}
	img, err := f.decode(bytes.NewReader(data))
	if err != nil {
		return nil, explain(f.name, err)
	}
	if img.Bounds() != whole { // a GIF's frame may cover only a part of it
		padded := image.NewNRGBA(whole)
		draw.Draw(padded, img.Bounds(), img, img.Bounds().Min, draw.Src)
		return padded, nil
	}
	return img, nil
}

// CheckSize refuses an image that is past the limits.
func CheckSize(size image.Point) error {
	if max(size.X, size.Y) > MaxSide || size.X*size.Y > MaxPixels {
		return fmt.Errorf("the image is %d x %d px; the limit is %d px a side and %d million pixels",
			size.X, size.Y, MaxSide, MaxPixels/1_000_000)
	}
	return nil
}

func decodeAseprite(data []byte) (image.Image, error) {
	file, err := asefile.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := CheckSize(file.Size); err != nil {
		return nil, err
	}
	img := image.NewNRGBA(image.Rectangle{Max: file.Size})
	if err := asefile.NewPainter(file).Paint(img, image.Point{}, 0); err != nil {
		return nil, err
	}
	return img, nil
}

func explain(kind string, err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return fmt.Errorf("the %s image is cut short", kind)
	case errors.Is(err, bmp.ErrUnsupported):
		return errors.New("the BMP image is compressed, or has 16 bits a pixel or an old header: save it as a PNG")
	}
	return fmt.Errorf("the %s image is damaged or cut short: %w", kind, err)
}
