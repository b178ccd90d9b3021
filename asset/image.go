package asset

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"

	"github.com/shoal/shoal/internal/sniff"
)

// The limits on an image, which are checked before it is decoded.
const (
	MaxImageSide   = 32768
	MaxImagePixels = 16384 * 16384
)

// ReadImage reads a PNG or JPEG image. It is a [Loader].
func ReadImage(fsys fs.FS, name string) (image.Image, error) {
	data, err := ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return DecodeImage(Clean(name), data)
}

// DecodeImage decodes a PNG or JPEG image, told apart by content. The name is
// for the error, which is an [*Error].
func DecodeImage(name string, data []byte) (image.Image, error) {
	kind, measure, decode := "PNG", png.DecodeConfig, png.Decode
	if bytes.HasPrefix(data, []byte("\xff\xd8")) {
		kind, measure, decode = "JPEG", jpeg.DecodeConfig, jpeg.Decode
	} else if !bytes.HasPrefix(data, []byte("\x89PNG")) {
		return nil, Errorf(name, 0, "is %s, not a PNG or JPEG image", sniff.Kind(data))
	}
	size, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, imageError(name, kind, err)
	}
	if max(size.Width, size.Height) > MaxImageSide || size.Width*size.Height > MaxImagePixels {
		return nil, Errorf(name, 0, "the image is %d x %d px; the limit is %d px a side and %d million pixels",
			size.Width, size.Height, MaxImageSide, MaxImagePixels/1_000_000)
	}
	img, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, imageError(name, kind, err)
	}
	return img, nil
}

func imageError(name, kind string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return Errorf(name, 0, "the %s image is cut short", kind)
	}
	return Errorf(name, 0, "the %s image is damaged or cut short: %w", kind, err)
}
