// Package imagefile decodes PNG, JPEG, WebP, GIF and BMP images and Aseprite documents, within limits.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/shoal/shoal/internal/asefile"
	"github.com/shoal/shoal/internal/linked"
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
	switch {
	case has(data, 0, "\x89PNG"):
		return format{"PNG", png.DecodeConfig, png.Decode}, nil
	case has(data, 0, "\xff\xd8"):
		return format{"JPEG", jpeg.DecodeConfig, jpeg.Decode}, nil
	}
	return rareFormatOf(data)
}

func has(data []byte, at int, magic string) bool {
	return len(data) > at && bytes.HasPrefix(data[at:], []byte(magic))
}

// Decode tells the kinds apart by content, and gives the first frame of an animation. The
// image's corner is at (0, 0). Its error reads well after a file's name.
func Decode(data []byte) (image.Image, error) {
	f, err := formatOf(data)
	if linked.Images && err != nil && asefile.Is(data) {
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
	case isUnsupportedBMP(err):
		return errors.New("the BMP image is compressed, or has 16 bits a pixel or an old header: save it as a PNG")
	}
	return fmt.Errorf("the %s image is damaged or cut short: %w", kind, err)
}
