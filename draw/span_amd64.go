package draw

import "math"

func (b *sampler) span(row []byte, u, v fixed) {
	const minKernelPixels = 3
	switch {
	case !b.useAVX2 || len(row) < 4*minKernelPixels || !b.suitsKernel():
		b.spanGo(row, u, v)
	case b.filter == Smooth:
		spanAVX2(b, &row[0], len(row)/4, u+smoothBias, v+smoothBias)
	default:
		spanAVX2(b, &row[0], len(row)/4, u+nearestBias, v+nearestBias)
	}
}

// suitsKernel reports whether offsets and positions fit in 32 bits, and the image
// has a texel before the sampler's last one, both across and down.
func (b *sampler) suitsKernel() bool {
	return len(b.pix) <= math.MaxInt32 && min(b.x1, b.y1) > 0 && max(b.x1, b.y1) < 1<<23
}

// spanAVX2 paints n pixels, eight at a time, and masks the last few so that it
// touches no others. It reads only texels within the sampler's limits, which
// sampler.load has found to be in the image, and those just before its last.
//
//go:noescape
func spanAVX2(b *sampler, row *byte, n int, u, v fixed)
