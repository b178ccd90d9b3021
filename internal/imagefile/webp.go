//go:build !noimages

package imagefile

import (
	"image"
	"io"
	"math"

	"golang.org/x/image/webp"
)

// webPAnimated is a flag in the first byte of a WebP's extended header.
const webPAnimated = 2

// decodeWebP mends the colours of a lossy picture. That is in video's range, with black at
// 16 and white at 235, and package image takes it to be in JPEG's full one.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return img, err
}

func widenRange(img *image.YCbCr) {
	widen(img.Y, 16, 0, 219)
	widen(img.Cb, 128, 128, 224)
	widen(img.Cr, 128, 128, 224)
}

// widen moves a plane's zero from one value to another, and stretches a span to 255.
func widen(plane []byte, from, to, span float64) {
	var table [256]byte
	for v := range table {
		table[v] = byte(min(max(math.Round(to+(float64(v)-from)*255/span), 0), 255))
	}
	for i, v := range plane {
		plane[i] = table[v]
	}
}
