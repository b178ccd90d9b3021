package draw

import "math"

func (b *brush) span(row []byte, u, v fixed) {
	const worthwhile = 3 // pixels
	switch {
	case !b.vector || len(row) < 4*worthwhile || len(b.pix) > math.MaxInt32:
		b.spanGo(row, u, v)
	case b.filter == Smooth:
		spanAVX2(b, &row[0], len(row)/4, u+smoothBias, v+smoothBias)
	default:
		spanAVX2(b, &row[0], len(row)/4, u+nearestBias, v+nearestBias)
	}
}

// spanAVX2 paints n pixels, eight at a time, and masks the last few so that it
// touches no others. It reads only texels within the brush's limits, which
// brush.load has found to be in the image, at offsets that fit in 32 bits.
//
//go:noescape
func spanAVX2(b *brush, row *byte, n int, u, v fixed)
