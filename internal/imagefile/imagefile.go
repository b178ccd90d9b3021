// Package imagefile decodes PNG and JPEG images, within limits.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/shoal/shoal/internal/sniff"
)

// The limits on an image, which are checked before it is decoded.
const (
	MaxSide   = 32768
	MaxPixels = 16384 * 16384
)

// Decode tells the two kinds apart by content. Its error reads well after a file's name.
func Decode(data []byte) (image.Image, error) {
	kind := "PNG"
	measure, decode := png.DecodeConfig, png.Decode
	if bytes.HasPrefix(data, []byte("\xff\xd8")) {
		kind = "JPEG"
		measure, decode = jpeg.DecodeConfig, jpeg.Decode
	} else if !bytes.HasPrefix(data, []byte("\x89PNG")) {
		return nil, fmt.Errorf("is %s, not a PNG or JPEG image", sniff.Kind(data))
	}
	size, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, explain(kind, err)
	}
	if max(size.Width, size.Height) > MaxSide || size.Width*size.Height > MaxPixels {
		return nil, fmt.Errorf("the image is %d x %d px; the limit is %d px a side and %d million pixels",
			size.Width, size.Height, MaxSide, MaxPixels/1_000_000)
	}
	img, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, explain(kind, err)
	}
	return img, nil
}

func explain(kind string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s image is cut short", kind)
	}
	return fmt.Errorf("the %s image is damaged or cut short: %w", kind, err)
}
