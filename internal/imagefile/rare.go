//go:build !noimages

package imagefile

import (
	"errors"
	"fmt"
	"image/gif"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/shoal/shoal/internal/sniff"
)

// rareFormatOf is formatOf for the formats that a build may leave out. A test of a constant
// would not do that, since each of their packages registers its decoder as it starts.
func rareFormatOf(data []byte) (format, error) {
	switch {
	case has(data, 0, "GIF8"):
		return format{"GIF", gif.DecodeConfig, gif.Decode}, nil
	case has(data, 0, "BM") && has(data, 16, "\x00\x00"): // the top of the size of its header
		return format{"BMP", bmp.DecodeConfig, bmp.Decode}, nil
	case has(data, 8, "WEBPVP8X") && len(data) > 20 && data[20]&webPAnimated != 0:
		return format{}, errors.New("is an animated WebP image, which is not supported: export its frames as a sheet")
	case has(data, 8, "WEBP"):
		return format{"WebP", webp.DecodeConfig, decodeWebP}, nil
	}
	return format{}, fmt.Errorf("is %s, not a PNG, JPEG, WebP, GIF, BMP or Aseprite image", sniff.Kind(data))
}

func isUnsupportedBMP(err error) bool { return errors.Is(err, bmp.ErrUnsupported) }
